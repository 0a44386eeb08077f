"""The n-wide windows of a grid, compared as integers."""

import functools
import math
from collections.abc import Iterable, Iterator
from typing import TypeVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from .tiles import TileGrid

Item = TypeVar("Item", bound=np.generic)


def unwrapped(grid: NDArray[Item], n: int, wraps: tuple[bool, ...]) -> NDArray[Item]:
    """Continued along the axes that wrap, so that each window lies within it."""
    for axis, wrapping in enumerate(wraps):
        if wrapping:
            grid = grid.take(np.arange(grid.shape[axis] + n - 1), axis, mode="wrap")
    return grid


def windows(grid: NDArray[Item], n: int, wraps: tuple[bool, ...]) -> NDArray[Item]:
    """A view indexed first by where a window begins, then by place in the window."""
    return sliding_window_view(unwrapped(grid, n, wraps), (n,) * grid.ndim)


def _shifts(grid: NDArray[Item], n: int, axis: int) -> list[NDArray[Item]]:
    """Views of the first, second and so on of each n cells in line along an axis."""
    before, lines = (slice(None),) * axis, grid.shape[axis] - n + 1
    return [grid[(*before, slice(shift, shift + lines))] for shift in range(n)]


def any_in_windows(flags: NDArray[np.bool_], n: int, wraps: tuple[bool, ...]) -> NDArray[np.bool_]:
    flags = unwrapped(flags, n, wraps)
    for axis in range(flags.ndim):
        flags = functools.reduce(np.logical_or, _shifts(flags, n, axis))
    return flags


def window_numbers(grid: TileGrid, n: int, dimensions: int, base: int) -> NDArray[np.int64]:
    """Each window of the last axes, read as the digits of a number, which must fit in 63 bits."""
    numbers = grid.astype(np.int64)
    for axis in reversed(range(grid.ndim - dimensions, grid.ndim)):
        numbers, *digits = _shifts(numbers, n, axis)
        for digit in digits:
            numbers = numbers * base
            numbers += digit
        base **= n
    return numbers


def keys(*groups: TileGrid, dimensions: int, tiles: int) -> NDArray[np.int64]:
    """One number for each window of each group in turn, equal exactly where the windows are."""

    def columns() -> Iterator[TileGrid]:
        for place in np.ndindex(groups[0].shape[-dimensions:]):
            yield np.concatenate([group[(..., *place)].ravel() for group in groups])

    return _pack(columns(), tiles, sum(math.prod(group.shape[:-dimensions]) for group in groups))


def _pack(columns: Iterable[TileGrid], base: int, length: int) -> NDArray[np.int64]:
    """Reads each row as the digits of a number, renumbering whenever the next digit would overflow."""
    packed, span = np.zeros(length, np.int64), 1
    for column in columns:
        if span * base >= 1 << 63:
            distinct, packed = np.unique(packed, return_inverse=True)
            span = len(distinct)
        packed *= base
        packed += column
        span *= base
    return packed


def heights(shape: tuple[int, ...], n: int, wraps: bool) -> NDArray[np.intp]:
    """For each row or layer where windows begin, an index into `Rules.ground`.

    Windows that hold the bottom row get its distance from their own first row; all others get n.
    """
    begins = np.arange(shape[0] if wraps else shape[0] - n + 1)
    bottom = shape[0] - 1 if len(shape) == 2 else 0
    return np.minimum((bottom - begins) % shape[0], n)
