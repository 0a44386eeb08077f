"""Stamps as hexagons, and grids of them as pictures."""

import numpy as np
from PIL import Image

from .._grid import Stagger
from .._grid.hexagons import outline, tip_length
from .._model.tiles import Pixels, TileGrid
from .picture import drawable

_PLAIN_SIZE = (16, 14)  # from point to point and from side to side, for stamps that are only a colour


def cut(stamps: Pixels, stagger: Stagger) -> Pixels:
    """The hexagon that fills each stamp. Its size is even, since lines are shifted by half of it."""
    height, width = stamps.shape[1:3]
    if (height, width) == (1, 1):
        height, width = _PLAIN_SIZE[::-1] if stagger.columns else _PLAIN_SIZE
    height, width = height + height % 2, width + width % 2
    stretched = np.array([Image.fromarray(one).resize((width, height), Image.Resampling.NEAREST) for one in stamps])
    stretched[:, ~outline(height, width, stagger.columns)] = 0
    return stretched


def side_length(hexagons: Pixels, stagger: Stagger) -> int:
    """Of the two sides that run across a line."""
    thickness: int = hexagons.shape[2 if stagger.columns else 1]
    return thickness - 2 * tip_length(thickness)


def draw_hexagons(grid: TileGrid, hexagons: Pixels, stagger: Stagger, scale: int) -> Image.Image:
    if stagger.columns:  # they are drawn as rows, and the picture is transposed
        grid, hexagons = grid.T, hexagons.swapaxes(1, 2)
    (lines, places), (thickness, length) = grid.shape, hexagons.shape[1:3]
    pitch = thickness - tip_length(thickness)
    shifts = [length // 2 if line % 2 == stagger.odd else 0 for line in range(lines)]
    across, along = (lines - 1) * pitch + thickness, places * length + max(shifts)
    size = drawable(across, along, scale) if stagger.columns else drawable(along, across, scale)
    canvas = np.zeros((across, along, 4), np.uint8)
    for line, shift in enumerate(shifts):  # hexagons do not overlap, and their corners are zero
        canvas[line * pitch :, shift:][:thickness, : places * length] |= np.hstack(list(hexagons[grid[line]]))
    picture = Image.fromarray(canvas.swapaxes(0, 1) if stagger.columns else canvas)
    return picture.resize(size, Image.Resampling.NEAREST)
