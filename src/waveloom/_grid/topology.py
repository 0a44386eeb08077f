"""A box of cells that may wrap.

Directions are numbered -x, +x, -y, +y, -z, +z, so `d // 2` is the axis of `d`.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._errors import BadInput
from .box import Box

Position = tuple[int, ...]  # x, y[, z]


def opposite(direction: int) -> int:
    return direction ^ 1


def side_names(dimensions: int) -> tuple[str, ...]:
    """Users' words for the directions."""
    return (
        ("left", "right", "top", "bottom") if dimensions == 2 else ("left", "right", "back", "front", "bottom", "top")
    )


class Stagger(NamedTuple):
    """Every second row lies half a cell to the right, or every second column half a cell down.

    A cell touches two in each line beside its own. Hexagons also touch along their own line.
    """

    columns: bool
    odd: bool  # whether the lines that are shifted are 1, 3, 5 and so on
    hexagonal: bool

    @property
    def side_names(self) -> tuple[str, ...]:
        rising = ("bottom left", "top right")[:: 1 if self.columns else -1]
        along = ("top", "bottom") if self.columns else ("left", "right")
        return ("top left", "bottom right", *rising, *along * self.hexagonal)


@dataclass(frozen=True)
class Grid:
    shape: tuple[int, ...]  # [z,] y, x
    wraps: tuple[bool, ...]  # in the same order
    stagger: Stagger | None = None
    corner: tuple[int, ...] | None = None  # where it lies, if it is part of an endless world

    @classmethod
    def of_size(cls, size: tuple[int, ...], periodic: bool | Sequence[str], stagger: Stagger | None = None) -> "Grid":
        """`periodic` may name the axes that wrap."""
        axes = "xyz"[: len(size)]
        if not isinstance(periodic, bool) and not set(periodic) <= set(axes):
            raise BadInput("periodic: a 2D map has no axis z. Give x or y.")
        wraps = tuple(periodic if isinstance(periodic, bool) else axis in periodic for axis in axes)
        if stagger and wraps[not stagger.columns] and size[not stagger.columns] % 2:
            lines = "columns" if stagger.columns else "rows"
            raise BadInput(f"a staggered map can wrap only with an even number of {lines}. Change the --size.")
        return cls(size[::-1], wraps[::-1], stagger)

    @property
    def cells(self) -> int:
        return math.prod(self.shape)

    @property
    def longest_line(self) -> int:
        return self.cells if self.stagger else max(self.shape)

    @property
    def is_plain_2d(self) -> bool:
        return self.wraps == (False, False) and not self.stagger

    def __str__(self) -> str:
        return "x".join(map(str, self.shape[::-1]))

    def position(self, cell: int | np.integer) -> Position:
        return tuple(np.add(np.unravel_index(cell, self.shape), self.corner or 0).tolist())[::-1]

    def box(self, box: Sequence[int]) -> NDArray[np.bool_]:
        """The cells of a corner and a size: x, y, w, h or x, y, z, w, h, d. Only in a world may it reach outside."""
        dimensions = len(self.shape)
        corner, size = tuple(box[:dimensions]), box[dimensions:]
        if len(size) != dimensions:
            keys = "[x, y] and a region [x, y, w, h]" if dimensions == 2 else "[x, y, z] and a region has six numbers"
            raise BadInput(f"the map is {dimensions}D, so a position is {keys}.")
        wanted, whole = Box.of_region(box), Box(self.corner or (0,) * dimensions, self.shape)
        if not (self.corner or whole.holds(wanted)):
            what = corner if set(size) == {1} else f"the region of {'x'.join(map(str, size))} at {corner}"
            raise BadInput(f"{what} is not within the {self} map. Count from 0, or use a larger --size.")
        cells = np.zeros(self.shape, bool)
        cells[wanted.part_in(whole)] = True
        return cells

    def windows(self, n: int) -> "Grid":
        """The grid of places where an n-wide window can begin."""
        shape = (length if wraps else length - n + 1 for length, wraps in zip(self.shape, self.wraps, strict=True))
        return replace(self, shape=tuple(shape))

    def neighbours(self) -> NDArray[np.uint32]:
        """[cells, directions]. Past an edge that does not wrap, the neighbour is `self.cells`."""
        cells = np.arange(self.cells, dtype=np.uint32).reshape(self.shape)
        table = np.empty((*self.shape, 2 * len(self.shape)), np.uint32)
        for axis, wraps in enumerate(self.wraps[::-1]):
            lines, behind, ahead = (
                part.swapaxes(0, -1 - axis) for part in (cells, table[..., 2 * axis], table[..., 2 * axis + 1])
            )
            behind[1:], ahead[:-1] = lines[:-1], lines[1:]
            behind[0], ahead[-1] = (lines[-1], lines[0]) if wraps else (self.cells, self.cells)
        square = table.reshape(self.cells, -1)
        return self._staggered(square, self.stagger) if self.stagger else square

    def _staggered(self, square: NDArray[np.uint32], stagger: Stagger) -> NDArray[np.uint32]:
        across, along = (0, 2) if stagger.columns else (2, 0)
        lines = np.indices(self.shape)[int(stagger.columns)].ravel()
        shifted, padded = lines % 2 == stagger.odd, np.vstack([square, np.full(4, self.cells, np.uint32)])
        before, after = square[:, across], square[:, across + 1]
        table = [
            np.where(shifted, before, padded[before, along]),
            np.where(shifted, padded[after, along + 1], after),
            np.where(shifted, padded[before, along + 1], before),
            np.where(shifted, after, padded[after, along]),
        ]
        return np.column_stack(table + [square[:, along : along + 2]] * stagger.hexagonal)
