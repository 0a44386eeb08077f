"""A .vox file's scene as one box of colours."""

import itertools
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._errors import BadInput, within
from ..._model.limits import MAX_SAMPLE_CELLS
from ..._model.solids import Colours, Voxels
from ..._model.tiles import Sample
from ..files import checked
from ..format import Reading
from ..image import colour_tile

MOST_COLOURS = 255
_MOST_NODES = 1 << 16  # visited: groups that share their children multiply
_MOST_OVERLAP = 8  # placed voxels for each cell of the limit

Whole = NDArray[np.int64]


def _damaged(cause: str) -> BadInput:
    return BadInput(f"{cause}. The file is damaged: save it again from your editor.")


class _Fields:
    """Reads a chunk from front to back."""

    def __init__(self, content: memoryview) -> None:
        self.rest = content

    def take(self, count: int) -> memoryview:
        if not 0 <= count <= len(self.rest):
            raise _damaged("it ends too soon")
        taken, self.rest = self.rest[:count], self.rest[count:]
        return taken

    def number(self) -> int:
        return int.from_bytes(self.take(4), "little", signed=True)

    def text(self) -> bytes:
        return bytes(self.take(self.number()))

    def table(self) -> dict[bytes, bytes]:
        return {self.text(): self.text() for _ in range(self.number())}


class _Model(NamedTuple):
    size: Whole
    voxels: NDArray[np.uint8]  # [voxel, x y z colour]


class _Node(NamedTuple):
    hidden: bool
    children: Sequence[int] = ()
    model: int | None = None
    layer: int = -1
    turn: Whole = np.eye(3, dtype=np.int64)
    shift: Whole = np.zeros(3, np.int64)


class _Placed(NamedTuple):
    model: _Model
    turn: Whole
    shift: Whole

    def cells(self, points: Whole | NDArray[np.uint8]) -> Whole:
        """A model turns about the voxel corner at half its size, rounded down."""
        centres = 2 * (points - self.model.size // 2) + 1
        return np.asarray(centres @ self.turn.T // 2 + self.shift)


def _default_palette() -> Colours:
    """The web-safe cube without black, then ramps of red, green, blue and grey through the levels that it skips."""
    cube = list(itertools.product(range(255, -1, -51), repeat=3))[:-1]
    levels = [level for level in range(255, 0, -17) if level % 51]
    ramps = [np.multiply(hue, level) for hue in [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 1)] for level in levels]
    palette: Colours = (np.vstack([cube, ramps]) @ [1 << 24, 1 << 16, 1 << 8]).astype(np.uint32)
    return palette


class _Scene:
    def __init__(self, content: bytes) -> None:
        if content[:4] != b"VOX " or content[8:12] != b"MAIN":
            raise BadInput("it is not a MagicaVoxel file. Export it from your editor as MagicaVoxel .vox.")
        self.sizes: list[Whole] = []
        self.models: list[_Model] = []
        self.nodes: dict[int, _Node] = {}
        self.hidden_layers: set[int] = set()
        self.palette = _default_palette()
        main = _Fields(memoryview(content)[12:])
        own, children = main.number(), main.number()
        main.take(own)
        chunks = _Fields(main.take(children))
        while chunks.rest:
            with within(f"the chunk at byte {20 + own + children - len(chunks.rest):,}"):
                tag, length, nested = bytes(chunks.take(4)), chunks.number(), chunks.number()
                self._add(tag, _Fields(chunks.take(length)))
                chunks.take(nested)
        if not self.models:
            raise _damaged("it holds no model")

    def _add(self, tag: bytes, fields: _Fields) -> None:
        if tag == b"SIZE":
            size = [fields.number() for _ in "xyz"]
            if min(size) < 1:
                raise _damaged(f"a model has the size {size}")
            self.sizes.append(np.array(size))
        elif tag == b"XYZI":
            voxels = np.frombuffer(fields.take(4 * fields.number()), np.uint8).reshape(-1, 4)
            if len(self.sizes) <= len(self.models) or (voxels[:, :3] >= self.sizes[-1]).any():
                raise _damaged("voxels lie outside their model")
            self.models.append(_Model(self.sizes[-1], voxels))
        elif tag == b"RGBA":
            self.palette = np.frombuffer(fields.take(4 * MOST_COLOURS), ">u4").astype(np.uint32)
        elif tag in (b"LAYR", b"nTRN", b"nGRP", b"nSHP"):
            number, hidden = fields.number(), fields.table().get(b"_hidden") == b"1"
            if tag != b"LAYR":
                self.nodes[number] = _node(tag, fields, hidden)
            elif hidden:
                self.hidden_layers.add(number)

    def placed(self) -> Iterator[_Placed]:
        """The visible models. Those of a file without nodes are the frames of an animation."""
        nodes, root = self.nodes or {0: _Node(False, model=0)}, _Node(False)
        pending, visits = [(0, root.turn, root.shift)], 0
        while pending:
            number, turn, shift = pending.pop()
            if (node := nodes.get(number)) is None:
                raise _damaged(f"node {number} is missing")
            if node.hidden or node.layer in self.hidden_layers:
                continue
            if (visits := visits + len(node.children)) > _MOST_NODES:
                raise BadInput(f"its groups hold themselves, or over {_MOST_NODES:,} nodes. Merge its models.")
            turn, shift = turn @ node.turn, turn @ node.shift + shift
            pending += [(child, turn, shift) for child in reversed(node.children)]
            if node.model is not None:
                if not 0 <= node.model < len(self.models):
                    raise _damaged(f"model {node.model} is missing")
                yield _Placed(self.models[node.model], turn, shift)


def _node(tag: bytes, fields: _Fields, hidden: bool) -> _Node:
    """At the first frame, if it is animated."""
    if tag == b"nGRP":
        return _Node(hidden, [fields.number() for _ in range(fields.number())])
    if tag == b"nSHP":
        return _Node(hidden, model=fields.number() if fields.number() else None)
    child, _, layer, frames = (fields.number() for _ in range(4))
    frame = fields.table() if frames else {}
    try:
        shift = np.array([int(word) for word in frame.get(b"_t", b"0 0 0").split()], np.int32).reshape(3)
        bits = int(frame.get(b"_r", b"4"))
        [last] = {0, 1, 2} - {bits & 3, bits >> 2 & 3}
        rows = np.eye(3, dtype=np.int64)[[bits & 3, bits >> 2 & 3, last]]
    except (ValueError, OverflowError, IndexError):
        raise _damaged("a model's position or rotation makes no sense") from None
    signs = [[-1 if bits >> bit & 1 else 1] for bit in (4, 5, 6)]
    return _Node(hidden, [child], None, layer, rows * signs, shift.astype(np.int64))


def _colours(path: Path, most_cells: int) -> Colours:
    """The box around the visible models, with their empty parts: the air around a model is part of a sample."""
    scene = _Scene(checked(path).read_bytes())
    if not (placed := list(scene.placed())):
        raise BadInput("all its models are hidden. Show one, and save it again.")
    corners = np.concatenate([one.cells(np.outer([0, 1], one.model.size - 1)) for one in placed])
    low, size = corners.min(axis=0), (np.ptp(corners, axis=0) + 1).tolist()
    if math.prod(size) > most_cells:
        advice = "Crop it, or move its models closer together."
        raise BadInput(f"it spans {'x'.join(map(str, size))} voxels, and the limit is {most_cells:,}. {advice}")
    if sum(len(one.model.voxels) for one in placed) > _MOST_OVERLAP * most_cells:
        raise BadInput("too many of its models overlap. Merge them.")
    indices = np.zeros(size[::-1], np.uint8)
    for one in placed:
        voxels = one.model.voxels[one.model.voxels[:, 3] > 0]
        indices[tuple((one.cells(voxels[:, :3]) - low).T[::-1])] = voxels[:, 3]
    return np.insert(scene.palette | 255, 0, 0)[indices[:, ::-1]]


def read(path: Path, reading: Reading) -> Sample:
    return Sample(_colours(path, reading.most_cells), colour_tile)


def read_voxels(path: Path) -> Voxels:
    return Voxels(_colours(path, MAX_SAMPLE_CELLS))
