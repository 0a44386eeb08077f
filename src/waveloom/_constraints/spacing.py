"""Constraints that keep tiles apart."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from .._abi import recipe as abi
from .._model.check import Violation
from .._model.tiles import TileGrid
from .base import InWorld, Length, Rule, Tiles
from .board import Board
from .graphs import graph_of
from .lowering import Lowering


class Spacing(Rule):
    kind: Literal["spacing"]
    tiles: Tiles
    distance: Length

    def lower(self, out: Lowering) -> None:
        out.add(abi.Spacing(view=out.view(out.tiles(self.tiles)), distance=self.distance))

    def in_world(self, edges: tuple[str, ...]) -> InWorld:
        return InWorld(reach=self.distance - 1)

    def violations(self, board: Board, grid: TileGrid) -> Iterator[Violation]:
        """The closest pairs are among those whose surroundings touch."""
        everywhere = graph_of(board, grid, np.ones(grid.shape, bool))
        steps, _, owners = everywhere.nearest(board.showing_any(grid, self.tiles))
        ends = np.stack([everywhere.firsts, everywhere.seconds], axis=1)
        close = (steps[ends].sum(axis=1) + 1 < self.distance) & (owners[ends[:, 0]] != owners[ends[:, 1]])
        for first, second in np.unique(np.sort(owners[ends[close]]), axis=0):
            message = f"the one at {board.sites.position(second)} is less than {self.distance} away"
            yield Violation(board.sites.position(first), message)


class MaxRun(Rule):
    kind: Literal["max_run"]
    tiles: Tiles
    length: Length

    def lower(self, out: Lowering) -> None:
        out.add(abi.Run(view=out.view(out.tiles(self.tiles)), longest=self.length))

    def in_world(self, edges: tuple[str, ...]) -> InWorld:
        return InWorld(reach=self.length)

    def violations(self, board: Board, grid: TileGrid) -> Iterator[Violation]:
        """A run that outgrows the longest line has gone round a wrapping map, and has no end."""
        members = np.append(board.showing_any(grid, self.tiles), False)
        for ahead in board.neighbours.T[1::2]:
            starts = ends = np.flatnonzero(members)
            for _ in range(min(self.length, board.sites.longest_line)):
                going_on = members[ahead[ends]]
                starts, ends = starts[going_on], ahead[ends[going_on]]
            for start in starts:
                yield Violation(board.sites.position(start), f"a run of more than {self.length} begins here")
