"""MagicaVoxel's .vox. Its y runs away from the viewer and ours towards them, so y is flipped both ways."""

import itertools
import math
import struct
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._errors import BadInput, within
from .._model.limits import MAX_MAP_CELLS, MAX_SAMPLE_CELLS
from .._model.names import colour_name
from .._model.solids import Colours, Voxels, channels, has_solids
from .._model.tiles import Sample, Tile, TileMap
from .._render.blocks import block_shape, blocks, laid_out, plain_colours
from .files import checked
from .format import Format, Reading, by_name, one_file
from .image import colour_tile

_SIDE = 256  # of one model, at most
_MOST_COLOURS = 255
_MOST_VOXELS = 4 * MAX_MAP_CELLS  # written, counting empty ones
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
            self.palette = np.frombuffer(fields.take(4 * _MOST_COLOURS), ">u4").astype(np.uint32)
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


def check_has_depth(tilemap: TileMap) -> None:
    if tilemap.grid.ndim == 2 and not has_solids(tilemap.tiles):
        raise BadInput("the map is 2D, and its tiles are not 3D models. Save it as .png or .json.")


def write(tilemap: TileMap) -> bytes:
    check_has_depth(tilemap)
    if (count := tilemap.grid.size * math.prod(block_shape(tilemap.tiles))) > _MOST_VOXELS:
        raise BadInput(f"it would span {count:,} voxels; the limit is {_MOST_VOXELS:,}. Use a smaller --size, or .glb.")
    volume, palette = laid_out(tilemap.grid, blocks(tilemap.tiles))
    if len(palette) - 1 > _MOST_COLOURS:
        advice = "Give the tiles one palette, or save the map as .glb."
        raise BadInput(f"the map has {len(palette) - 1:,} colours, and a .vox holds {_MOST_COLOURS}. {advice}")
    volume, chunks, centres = volume[:, ::-1].T, [], []
    for corner in itertools.product(*(range(0, length, _SIDE) for length in volume.shape)):
        model = volume[tuple(slice(start, start + _SIDE) for start in corner)]
        voxels = np.stack([axis.astype(np.uint8) for axis in (*np.nonzero(model), model[model > 0])], axis=1)
        chunks += [_chunk(b"SIZE", *model.shape), _chunk(b"XYZI", len(voxels), voxels.tobytes())]
        centres.append(np.add(corner, np.array(model.shape) // 2))
    if len(centres) > 1:
        chunks += _nodes(centres)
    body = b"".join([*chunks, _chunk(b"RGBA", channels(palette[1:]).tobytes().ljust(1024, b"\0"))])
    return struct.pack("<4si4sii", b"VOX ", 150, b"MAIN", 0, len(body)) + body


def _nodes(centres: Sequence[Whole]) -> Iterator[bytes]:
    """A root, a group, and a transform and a shape for each model. A lone 0 is an empty table."""
    yield _chunk(b"nTRN", 0, 0, 1, -1, -1, 1, 0)
    yield _chunk(b"nGRP", 1, 0, len(centres), *range(2, 2 + 2 * len(centres), 2))
    for model, centre in enumerate(centres):
        number, shift = 2 + 2 * model, " ".join(map(str, centre)).encode()
        yield _chunk(b"nTRN", number, 0, number + 1, -1, 0, 1, 1, 2, b"_t", len(shift), shift)
        yield _chunk(b"nSHP", number + 1, 0, 1, model, 0)


def _chunk(tag: bytes, *fields: int | bytes) -> bytes:
    content = b"".join(field if isinstance(field, bytes) else struct.pack("<i", field) for field in fields)
    return struct.pack("<4sii", tag, len(content), 0) + content


def spell(tiles: Sequence[Tile]) -> list[str]:
    if has_solids(tiles):
        raise BadInput("its voxels do not say which tiles they came from. Use the map as .json.")
    names = [colour_name(colour) for colour in plain_colours(tiles).tolist()]
    firsts: dict[str, str] = {}
    for name, tile in zip(names, by_name(tiles), strict=True):
        if firsts.setdefault(name, tile) != tile:
            raise BadInput(f"{firsts[name]!r} and {tile!r} look alike. Use the map as .json.")
    return names


FORMATS = {".vox": Format(read, one_file(write), spell)}
