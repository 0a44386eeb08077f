"""Maps as .vox files."""

import itertools
import math
import struct
from collections.abc import Iterator, Sequence

import numpy as np

from ..._errors import BadInput
from ..._model.limits import MAX_MAP_CELLS
from ..._model.names import colour_name
from ..._model.solids import channels, has_solids
from ..._model.tiles import Tile, TileMap
from ..._render.blocks import block_shape, blocks, laid_out, plain_colours
from ..format import check_has_depth, numbered_looks
from .reading import MOST_COLOURS, Whole

_SIDE = 256  # of one model, at most
_MOST_VOXELS = 4 * MAX_MAP_CELLS  # written, counting empty ones


def write(tilemap: TileMap) -> bytes:
    check_has_depth(tilemap)
    if (count := tilemap.grid.size * math.prod(block_shape(tilemap.tiles))) > _MOST_VOXELS:
        raise BadInput(f"it would span {count:,} voxels; the limit is {_MOST_VOXELS:,}. Use a smaller --size, or .glb.")
    volume, palette = laid_out(tilemap.grid, blocks(tilemap.tiles))
    if len(palette) - 1 > MOST_COLOURS:
        advice = "Give the tiles one palette, or save the map as .glb."
        raise BadInput(f"the map has {len(palette) - 1:,} colours, and a .vox holds {MOST_COLOURS}. {advice}")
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
    numbered_looks(tiles, names)
    return names
