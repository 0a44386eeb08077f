"""A small map that occurs whole."""

import itertools
from collections.abc import Iterator
from typing import Literal

import numpy as np

from .._abi import recipe as abi
from .._model.check import Violation, positions
from .._model.fragments import HOLE, Shape
from .._model.rules import Flags
from .._model.tiles import TileGrid
from .._model.windows import unwrapped
from .._validation import FileOrArray
from .base import InWorld, Region, Rule, Whole, bounds_text, within_bounds
from .board import Board
from .lowering import Lowering, box_of, limit


class Prefab(Rule):
    kind: Literal["prefab"]
    map: FileOrArray
    min: Whole = 0
    max: Whole | None = None
    region: Region | None = None
    turn: bool = False
    _shapes: tuple[Shape, ...] = ()  # once the map is read

    def shaped(self, shapes: tuple[Shape, ...]) -> "Prefab":
        read = self.model_copy()
        read._shapes = shapes
        return read

    def lower(self, out: Lowering) -> None:
        """A waived one still has its shapes, which say where its fragments may lie."""
        first = out.extend("shapes", [self._lower_shape(out, shape) for shape in self._shapes])
        if not out.is_waived:
            out.add(abi.Prefab(first_shape=first, shapes=len(self._shapes), least=self.min, most=limit(self.max)))

    def _lower_shape(self, out: Lowering, shape: Shape) -> abi.Shape:
        numbers = np.arange(len(out.rules.tiles) + 1)
        parts = [
            abi.Part(view=out.view(numbers == shape.grid[at[::-1]]), **dict(zip("xyz", at, strict=False)))
            for at in positions(shape.grid != HOLE)
        ]
        fragments = [
            abi.Fragment(pattern=pattern, **dict(zip("xyz", at, strict=False))) for pattern, at in shape.fragments
        ]
        return abi.Shape(
            box=box_of((0,) * shape.grid.ndim + shape.grid.shape[::-1]),
            region=box_of(self.region),
            first_part=out.extend("parts", parts),
            parts=len(parts),
            first_fragment=out.extend("fragments", fragments),
            fragments=len(fragments),
            witness=shape.witness,
        )

    def in_world(self, edges: tuple[str, ...]) -> InWorld:
        return InWorld("There is no total. Use place.")

    def corners(self, board: Board, grid: TileGrid) -> Iterator[tuple[Shape, Flags]]:
        """Each shape, and the sites where a copy of it begins. Only without a region may one cross a seam."""
        wraps = board.sites.wraps if self.region is None else (False,) * grid.ndim
        for shape in self._shapes:
            side = max(shape.grid.shape)
            beyond = [(0, 0 if wrapping else side - 1) for wrapping in wraps]
            tiles, allowed = (
                np.pad(unwrapped(array, side, wraps), beyond, constant_values=outside)
                for array, outside in (
                    (np.where(board.inside, grid, HOLE), HOLE),
                    (board.sites.box(self.region) if self.region else np.ones(grid.shape, bool), False),
                )
            )
            found = np.ones(grid.shape, bool)
            for index, tile in np.ndenumerate(shape.grid):
                part = tuple(map(slice, index, np.add(index, grid.shape)))
                found &= allowed[part] if tile == HOLE else allowed[part] & (tiles[part] == tile)
            yield shape, found

    def covered(self, board: Board, grid: TileGrid) -> Flags:
        """The sites that its copies set."""
        covered = np.zeros(grid.shape, bool)
        for shape, corners in self.corners(board, grid):
            for index in np.argwhere(shape.grid != HOLE).tolist() if corners.any() else ():
                covered |= np.roll(corners, index, tuple(range(grid.ndim)))
        return covered

    def violations(self, board: Board, grid: TileGrid) -> Iterator[Violation]:
        found = list(itertools.chain.from_iterable(positions(corners) for _, corners in self.corners(board, grid)))
        if not within_bounds(len(found), self.min, self.max):
            message = f"the number of whole copies is {len(found):,}, and must be {bounds_text(self.min, self.max)}"
            yield Violation(found[-1] if len(found) > self.min else None, message)
