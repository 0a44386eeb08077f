"""A box of cells that may wrap.

Directions are numbered -x, +x, -y, +y, -z, +z, so `d ^ 1` is opposite to `d` and `d // 2` is its axis.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Position = tuple[int, ...]  # x, y[, z]


def side_names(dimensions: int) -> tuple[str, ...]:
    """Users' words for the directions."""
    return (
        ("left", "right", "top", "bottom") if dimensions == 2 else ("left", "right", "back", "front", "bottom", "top")
    )


@dataclass(frozen=True)
class Grid:
    shape: tuple[int, ...]  # [z,] y, x
    wraps: tuple[bool, ...]  # in the same order

    @classmethod
    def of_size(cls, size: tuple[int, ...], periodic: bool) -> "Grid":
        return cls(size[::-1], (periodic,) * len(size))

    @property
    def cells(self) -> int:
        return math.prod(self.shape)

    def __str__(self) -> str:
        return "x".join(map(str, self.shape[::-1]))

    def position(self, cell: int) -> Position:
        return tuple(int(index) for index in np.unravel_index(cell, self.shape))[::-1]

    def windows(self, n: int) -> "Grid":
        """The grid of places where an n-wide window can begin."""
        shape = (length if wraps else length - n + 1 for length, wraps in zip(self.shape, self.wraps, strict=True))
        return Grid(tuple(shape), self.wraps)

    def neighbours(self) -> NDArray[np.uint32]:
        """[cells, directions]. Past an edge that does not wrap, the neighbour is `self.cells`."""
        cells = np.arange(self.cells, dtype=np.uint32).reshape(self.shape)
        table = np.empty((*self.shape, 2 * len(self.shape)), np.uint32)
        for direction in range(table.shape[-1]):
            axis, step = -1 - direction // 2, 1 if direction % 2 else -1
            table[..., direction] = np.roll(cells, -step, axis)
            if not self.wraps[axis]:
                table[..., direction].swapaxes(0, axis)[min(0, -step)] = self.cells
        return table.reshape(self.cells, -1)
