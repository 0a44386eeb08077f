"""Grids of stamps as pictures."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from .._errors import BadInput
from .._grid import Position
from .._model.limits import MAX_PIXELS
from .._model.tiles import Pixels, TileGrid

_MARK = (255, 0, 64, 255)


def picture_size(shape: tuple[int, ...], stamps: Pixels, scale: int) -> tuple[int, int]:
    """Width and height. Refuses a picture that is past the limit."""
    across, down = _sheet(shape)
    width = (across * (shape[-1] + 1) - 1) * stamps.shape[2] * scale
    height = (down * (shape[-2] + 1) - 1) * stamps.shape[1] * scale
    if width * height > MAX_PIXELS:
        raise BadInput(
            f"the picture would be {width}x{height}, and the limit is {MAX_PIXELS:,} pixels. "
            "Use a smaller --size or --scale, or save the map as .json."
        )
    return width, height


def draw(grid: TileGrid, stamps: Pixels, scale: int = 1) -> Image.Image:
    """A 3D map is drawn as its layers side by side, bottom first."""
    size = picture_size(grid.shape, stamps, scale)
    if grid.ndim == 3:
        grid, stamps = _layers_side_by_side(grid), np.concatenate([stamps, np.zeros_like(stamps[:1])])
    pixels = stamps[grid].swapaxes(1, 2).reshape(size[1] // scale, size[0] // scale, 4)
    return Image.fromarray(pixels).resize(size, Image.Resampling.NEAREST)


def blend(odds: NDArray[np.float64], stamps: Pixels) -> Pixels:
    """A stamp for each row of `odds[row, tile]`. A row of zeros, where no tile fits, gets the mark's colour."""
    blended: Pixels = np.rint(np.tensordot(odds, stamps, axes=1)).astype(np.uint8)
    blended[~odds.any(axis=1)] = _MARK
    return blended


def mark(picture: Image.Image, shape: tuple[int, ...], position: Position, n: int) -> None:
    """Frames the n-wide window that begins at a position."""
    across, down = _sheet(shape)
    width, height = (picture.width / (across * (shape[-1] + 1) - 1), picture.height / (down * (shape[-2] + 1) - 1))
    row, column = divmod(position[2], across) if len(shape) == 3 else (0, 0)
    x, y = position[0] + column * (shape[-1] + 1), position[1] + row * (shape[-2] + 1)
    line = max(2, max(picture.size) // 256)
    box = x * width - line, y * height - line, (x + n) * width + line - 1, (y + n) * height + line - 1
    ImageDraw.Draw(picture).rectangle(box, outline=_MARK, width=line)


def _sheet(shape: tuple[int, ...]) -> tuple[int, int]:
    """Layers across and down."""
    layers = math.prod(shape[:-2])
    across = math.isqrt(layers - 1) + 1
    return across, -(-layers // across)


def _layers_side_by_side(grid: TileGrid) -> TileGrid:
    """With -1 in the gaps."""
    across, down = _sheet(grid.shape)
    padded = np.pad(grid, [(0, across * down - len(grid)), (0, 1), (0, 1)], constant_values=-1)
    _, height, width = padded.shape
    return padded.reshape(down, across, height, width).swapaxes(1, 2).reshape(down * height, -1)[:-1, :-1]
