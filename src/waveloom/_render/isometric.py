"""3D maps seen from above their front right corner.

The view runs along (-1, -1, -1), so the voxels with equal x - z and y - z hide each other exactly. Those two numbers
name a ray, and a picture needs only the highest voxel on each.
"""

import itertools
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .._model.limits import MAX_MAP_CELLS
from .._model.solids import Colours, channels
from .._model.tiles import Tile, TileGrid
from .blocks import block_shape, blocks, laid_out
from .picture import drawable

_LEAST_WIDTH = 512  # pixels
_PIXELS_AT_ONCE = 1 << 17
_SOLID, _SHADE, _SUN = 110, 200, 255  # how much light a voxel lends to the faces around it
_TINTS = np.array([[1.0, 1.0, 1.0], [0.92, 0.91, 0.9], [0.85, 0.86, 0.94]], np.float32)  # top, front, right

Indices = NDArray[np.int64]


def isometric_size(shape: tuple[int, ...], tiles: Sequence[Tile], scale: int = 1) -> tuple[int, int]:
    """Width and height. Refuses a picture that is past the limit."""
    return _measures(shape, block_shape(tiles), scale)[2]


def isometric(grid: TileGrid, tiles: Sequence[Tile], scale: int = 1, *, layers: int | None = None) -> Image.Image:
    """Cells of -1 are empty. With `layers`, only that many are drawn, in the place that they have in the whole."""
    step, half, (width, height) = _measures(grid.shape, block_shape(tiles), scale)
    art = _coarser(blocks(tiles), step)
    grid = grid.reshape(-1, *grid.shape[-2:])
    shown = np.where(grid < 0, len(tiles), grid).astype(np.int32)
    if layers is not None:
        shown[max(0, layers) :] = len(tiles)
    volume, palette = laid_out(shown, np.concatenate([art, np.zeros_like(art[:1])]))
    solid = volume > 0
    heights = _highest(solid)
    rays = np.nonzero(heights >= 0)
    z = heights[rays]
    voxels = np.stack([z, rays[0] + z - len(solid), rays[1] + z - len(solid)])
    numbers = np.zeros(heights.shape, np.int64)
    numbers[rays] = np.arange(len(z))
    colours, corners = channels(palette)[volume[tuple(voxels)], :3], _corner_light(solid, voxels)

    pixels = np.zeros((height, width, 4), np.uint8)
    across = (np.arange(width) + 0.5) / half - solid.shape[1]
    for rows in np.array_split(np.arange(height), 1 + width * height // _PIXELS_AT_ONCE):
        down = (rows[:, None] + 0.5) / half
        hit, face, ray, s, t = _faces_seen(heights, down - across / 2, down + across / 2)
        voxel = numbers.ravel()[ray]
        a, b, c, d = corners[face, voxel].T
        light = (a + (b - a) * t) * (1 - s) + (c + (d - c) * t) * s
        band = np.zeros((*hit.shape, 4), np.uint8)
        band[hit, :3], band[hit, 3] = np.rint(colours[voxel] * _TINTS[face] * light[:, None]), 255
        pixels[rows] = band
    return Image.fromarray(pixels)


def _measures(shape: tuple[int, ...], block: tuple[int, ...], scale: int) -> tuple[int, int, tuple[int, int]]:
    """How many voxels a side are drawn as one, half the width of that in pixels, and the picture's size."""
    for step in range(1, max(block) + 1):
        z, y, x = (cells * -(-side // step) for cells, side in zip((1, *shape)[-3:], block, strict=True))
        if x * y * z <= MAX_MAP_CELLS:
            break
    half = 2 * max(scale, math.ceil(_LEAST_WIDTH / (2 * (x + y))))
    return step, half, drawable(2 * (x + y), x + y + 2 * z, half // 2)


def _coarser(art: Colours, step: int) -> Colours:
    """A coarse voxel is filled if any part of it is, so that thin walls and floors stay."""
    for axis in 1, 2, 3:
        art = np.maximum.reduceat(art, np.arange(0, art.shape[axis], step), axis)
    return art


def _highest(solid: NDArray[np.bool_]) -> Indices:
    """The z of each ray's voxel, or -2. Rays are indexed [y - z + layers, x - z + layers], within an empty rim."""
    layers, depth, width = solid.shape
    heights = np.full((depth + layers + 1, width + layers + 1), -2)
    for z, layer in enumerate(solid):
        heights[layers - z :, layers - z :][:depth, :width][layer] = z
    return heights


def _corner_light(solid: NDArray[np.bool_], voxels: Indices) -> NDArray[np.float32]:
    """[face, voxel, corner]: the mean of the four voxels outside each corner, which softens creases and shadows."""
    light = np.full(np.add(solid.shape, 2), _SUN, np.uint8)
    for z in range(len(solid), 0, -1):  # the sun is to the left
        light[z, :, 1:][light[z + 1, :, :-1] < _SUN] = _SHADE
        light[z, 1:-1, 1:-1][solid[z - 1]] = _SOLID
    light[0] = light[1].clip(_SHADE)
    corners = np.zeros((3, voxels.shape[1], 2, 2), np.float32)
    for face in range(3):
        for s, t in itertools.product(range(3), repeat=2):
            outside = voxels + np.insert([s, t], face, 2)[:, None]
            corners[face, :, max(0, s - 1) : s + 1, max(0, t - 1) : t + 1] += light[tuple(outside)][:, None, None]
    return (corners / np.float32(4 * _SUN)).reshape(3, -1, 4)


def _faces_seen(
    heights: Indices, y: NDArray[np.float64], x: NDArray[np.float64]
) -> tuple[NDArray[np.bool_], Indices, Indices, NDArray[np.float64], NDArray[np.float64]]:
    """Which points of the plane of rays show a face. For those: its kind, its ray, and where on it the point is."""
    row, column = np.floor(y).astype(np.int64), np.floor(x).astype(np.int64)
    v, u = y - row, x - column
    rows = np.stack([row + 1, row, row + (v > u)])
    columns = np.stack([column + 1, column + (u > v), column])
    rays = rows.clip(0, heights.shape[0] - 1) * heights.shape[1] + columns.clip(0, heights.shape[1] - 1)
    inside = (rows < heights.shape[0]) & (columns < heights.shape[1])
    reach = np.where(inside, heights.ravel()[rays], -2) - np.stack([np.zeros_like(v), v, u])
    hit = reach.max(axis=0) > -1.5
    face, v, u = reach[:, hit].argmax(axis=0), v[hit], u[hit]
    s, t = np.choose(face, [v, 1 - v, 1 - u]), np.choose(face, [u, (u - v) % 1, (v - u) % 1])
    return hit, face, np.choose(face, rays[:, hit]), s, t
