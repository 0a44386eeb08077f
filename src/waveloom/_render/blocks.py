"""What each tile of a 3D map looks like, as a block of voxels."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .._grid import Orientation
from .._model.solids import (
    Cell,
    Colours,
    Floats,
    Mesh,
    Part,
    Solid,
    Texture,
    Voxels,
    Wrap,
    cell_of,
    channels,
    from_linear,
    has_solids,
    opaque,
    to_linear,
)
from .._model.tiles import Pixels, Tile, TileGrid
from .stamps import stamps

_MESH_SIDE = 24  # voxels across a mesh's cell
_AIR = ("", " ", ".", "0", "air", "empty")  # unless it has art
_SAMPLES_AT_ONCE = 1 << 18
_MOST_SAMPLES = 1 << 23  # of a mesh: some 600 for each voxel of its cell


def plain_colours(tiles: Sequence[Tile]) -> Colours:
    """One colour for each tile, for those that have no body."""
    art = stamps(tiles)
    weights = art[..., 3:].astype(np.uint16)
    means = (art * weights).sum(axis=(1, 2)) // np.maximum(weights.sum(axis=(1, 2)), 1)
    among_solids = has_solids(tiles)
    means[[tile.art is None and (among_solids or tile.name in _AIR) for tile in tiles]] = 0
    return opaque(means.astype(np.uint8))


def block_shape(tiles: Sequence[Tile]) -> tuple[int, ...]:
    if meshes := [tile._source for tile in tiles if isinstance(tile._source, Mesh)]:
        return _shape_of(cell_of(meshes))
    return next((tile._source.colours.shape for tile in tiles if isinstance(tile._source, Voxels)), (1, 1, 1))


def blocks(tiles: Sequence[Tile]) -> Colours:
    """[tile, z, y, x], already turned."""
    result = np.empty((len(tiles), *block_shape(tiles)), np.uint32)
    result[:] = plain_colours(tiles)[:, None, None, None]
    solids = list(dict.fromkeys(tile._source for tile in tiles if isinstance(tile._source, Solid)))
    drawn = dict(zip(solids, voxels_of(solids), strict=True))
    for number, tile in enumerate(tiles):
        if isinstance(tile._source, Solid):
            result[number] = Orientation.numbered(tile.orientation).of_array(drawn[tile._source])
    return result


def laid_out(grid: TileGrid, blocks: Colours) -> tuple[NDArray[np.unsignedinteger], Colours]:
    """A map's voxels as indices into the colours that it uses, which come with it. Index 0 is empty."""
    used = np.flatnonzero(np.bincount(grid.ravel(), minlength=len(blocks)))
    palette = np.union1d(blocks[used], np.zeros(1, np.uint32))
    indices = np.searchsorted(palette, blocks).astype(np.min_scalar_type(len(palette)))
    layers = grid.reshape(-1, *grid.shape[-2:])
    return indices[layers].transpose(0, 3, 1, 4, 2, 5).reshape(np.multiply(layers.shape, blocks.shape[1:])), palette


def voxels_of(solids: Sequence[Solid]) -> list[Colours]:
    cell = cell_of([solid for solid in solids if isinstance(solid, Mesh)])
    return [solid.colours if isinstance(solid, Voxels) else _voxelised(solid, cell) for solid in solids]


def from_above(block: Colours) -> Pixels:
    highest = len(block) - 1 - (block[::-1] > 0).argmax(axis=0)
    return channels(np.take_along_axis(block, highest[None], axis=0)[0])


def _shape_of(cell: Cell) -> tuple[int, ...]:
    return max(1, round(_MESH_SIDE * min(4, cell.size[2] / cell.size[0]))), _MESH_SIDE, _MESH_SIDE


def _voxelised(mesh: Mesh, cell: Cell) -> Colours:
    """Samples each triangle more finely than a voxel. The highest sample in a voxel colours it, as it is seen most."""
    shape = _shape_of(cell)
    size, best = np.array(shape[::-1]), np.zeros(math.prod(shape), np.int64)
    triangles = [((part.points - cell.corner) / cell.size * size)[part.triangles] for part in mesh.parts]
    wanted = [_steps(corners) for corners in triangles]
    fineness = math.sqrt(_MOST_SAMPLES / max(_MOST_SAMPLES, sum((steps**2).sum() / 2 for steps in wanted)))
    for part, corners, fine in zip(mesh.parts, triangles, wanted, strict=True):
        steps = np.ceil(fine * fineness).astype(np.int64)
        for count in np.unique(steps):
            a, b = np.triu_indices(count)
            shares = (np.stack([a, b - a, count - 1 - b], axis=1) + 1 / 3) / count
            chosen = np.flatnonzero(steps == count)
            for some in np.array_split(chosen, 1 + len(chosen) * len(shares) // _SAMPLES_AT_ONCE):
                points = (shares @ corners[some]).reshape(-1, 3).clip(0, size - 1e-6)
                colours = _colours_at(part, part.triangles[some], shares).ravel()
                ranks = ((points[:, 2] * 256).astype(np.int64) << 32 | colours) * (colours > 0)
                np.maximum.at(best, np.ravel_multi_index(tuple(points.astype(np.int64).T[::-1]), shape), ranks)
    return best.astype(np.uint32).reshape(shape)


def _steps(corners: Floats) -> Floats:
    """Samples along each triangle's side."""
    longest = np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max(axis=1)
    return np.asarray(np.ceil(2 * longest).clip(1, 8 * _MESH_SIDE))


def _colours_at(part: Part, triangles: NDArray[np.int64], shares: Floats) -> Colours:
    light = np.ones((len(triangles), len(shares), 4)) * part.material.colour
    if (colours := part.attributes.get("COLOR_0")) is not None:
        light[..., : colours.shape[1]] *= shares @ colours[triangles]
    if (texture := part.material.texture) is not None and texture.coordinates in part.attributes:
        texels = _texels(texture, shares @ part.attributes[texture.coordinates][triangles]) / 255
        light[..., :3] *= to_linear(texels[..., :3])
        light[..., 3] *= texels[..., 3]
    light = light.clip(0, 1)
    light[..., 3] = light[..., 3] >= part.material.cutoff
    return opaque(np.rint(255 * from_linear(light)).astype(np.uint8))


def _texels(texture: Texture, uv: Floats) -> Pixels:
    u, v = np.moveaxis(uv @ texture.matrix.T + texture.offset, -1, 0)
    height, width = texture.pixels.shape[:2]
    return texture.pixels[_texel_at(v, height, texture.wraps[1]), _texel_at(u, width, texture.wraps[0])]


def _texel_at(coordinate: Floats, length: int, wrap: Wrap) -> NDArray[np.int64]:
    if wrap == "repeat":
        coordinate = coordinate % 1
    elif wrap == "mirror":
        coordinate = 1 - abs(coordinate % 2 - 1)
    return (coordinate * length).clip(0, length - 1).astype(np.int64)
