"""Grids of stamps as pictures."""

import math
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from .._errors import BadInput
from .._grid import Position
from .._model.limits import MAX_PIXELS
from .._model.tiles import Pixels, TileGrid

_Item = TypeVar("_Item", bound=np.generic)

_MARK = (255, 0, 64, 255)


def drawable(width: int, height: int, scale: int = 1, hint: str = "") -> tuple[int, int]:
    """The size once it is enlarged. Refuses a picture that is past the limit."""
    width, height = width * scale, height * scale
    if not 0 < width * height <= MAX_PIXELS:
        smaller = "--size or --scale" if scale > 1 else "--size"
        raise BadInput(
            f"the picture would be {width}x{height}, and the limit is {MAX_PIXELS:,} pixels{hint}. "
            f"Use a smaller {smaller}, or save the map in a format that is not a picture."
        )
    return width, height


def picture_size(shape: tuple[int, ...], stamps: Pixels, scale: int) -> tuple[int, int]:
    """Width and height. Refuses a picture that is past the limit."""
    (across, down), (height, width) = _in_cells(shape), stamps.shape[1:3]
    side = math.isqrt(MAX_PIXELS // (width * height * scale**2))
    hint = f", which {side}x{side} of these tiles fit in" if side and len(shape) == 2 else ""
    return drawable(across * width, down * height, scale, hint)


def check_atlas_size(pixels: int, scale: int) -> None:
    if pixels > MAX_PIXELS:
        raise BadInput(f"its atlas would have over {MAX_PIXELS:,} pixels. {atlas_advice(scale)}")


def atlas_advice(scale: int) -> str:
    return "Use a smaller --scale." if scale > 1 else "Use fewer tiles or smaller art."


def draw(grid: TileGrid, stamps: Pixels, scale: int = 1) -> Image.Image:
    """A 3D map is drawn as its layers side by side, bottom first."""
    size = picture_size(grid.shape, stamps, scale)
    if grid.ndim == 3:
        gapped = np.pad(grid + 1, [(0, 0), (0, 1), (0, 1)])
        grid, stamps = atlas(gapped)[:-1, :-1], np.concatenate([np.zeros_like(stamps[:1]), stamps])
    return Image.fromarray(_joined(stamps[grid])).resize(size, Image.Resampling.NEAREST)


def atlas(parts: NDArray[_Item]) -> NDArray[_Item]:
    """Lays out [part, y, x, ...] in rows, as near to a square as they go. Spare places hold zeros."""
    across, down = _square(len(parts))
    spare = np.zeros_like(parts, shape=(across * down - len(parts), *parts.shape[1:]))
    return _joined(np.concatenate([parts, spare]).reshape(down, across, *parts.shape[1:]))


def blend(odds: NDArray[np.float64], stamps: Pixels) -> Pixels:
    """A stamp for each row of `odds[row, tile]`. A row of zeros, where no tile fits, gets the mark's colour."""
    blended: Pixels = np.rint(np.tensordot(odds, stamps, axes=1)).astype(np.uint8)
    blended[~odds.any(axis=1)] = _MARK
    return blended


def mark(picture: Image.Image, shape: tuple[int, ...], position: Position, n: int) -> None:
    """Frames the n-wide window that begins at a position."""
    across, down = _in_cells(shape)
    width, height = picture.width / across, picture.height / down
    row, column = divmod(position[2], _square(shape[0])[0]) if len(shape) == 3 else (0, 0)
    x, y = position[0] + column * (shape[-1] + 1), position[1] + row * (shape[-2] + 1)
    line = max(2, max(picture.size) // 256)
    box = x * width - line, y * height - line, (x + n) * width + line - 1, (y + n) * height + line - 1
    ImageDraw.Draw(picture).rectangle(box, outline=_MARK, width=line)


def _square(count: int) -> tuple[int, int]:
    """Places across and down."""
    across = math.isqrt(count - 1) + 1
    return across, -(-count // across)


def _in_cells(shape: tuple[int, ...]) -> tuple[int, int]:
    """Width and height of a map's layers side by side, a cell apart."""
    across, down = _square(math.prod(shape[:-2]))
    return across * (shape[-1] + 1) - 1, down * (shape[-2] + 1) - 1


def _joined(parts: NDArray[_Item]) -> NDArray[_Item]:
    """From [row, column, y, x, ...] to [y, x, ...]."""
    rows, columns, height, width, *rest = parts.shape
    return parts.swapaxes(1, 2).reshape(rows * height, columns * width, *rest)
