"""Constraints that keep tiles apart."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from .._model.check import Violation
from .._model.tiles import TileGrid
from .base import Length, Rule, Tiles
from .board import Board
from .graphs import graph_of


class Spacing(Rule):
    kind: Literal["spacing"]
    tiles: Tiles
    distance: Length

    def violations(self, board: Board, grid: TileGrid) -> Iterator[Violation]:
        """The closest pairs are among those whose surroundings touch."""
        everywhere = graph_of(board, grid, np.ones(grid.shape, bool))
        steps, owners = everywhere.nearest(board.showing_any(grid, self.tiles))
        ends = np.stack([everywhere.firsts, everywhere.seconds], axis=1)
        close = (steps[ends].sum(axis=1) + 1 < self.distance) & (owners[ends[:, 0]] != owners[ends[:, 1]])
        for first, second in np.unique(np.sort(owners[ends[close]]), axis=0):
            message = f"the one at {board.sites.position(second)} is less than {self.distance} away"
            yield Violation(board.sites.position(first), message)


class MaxRun(Rule):
    kind: Literal["max_run"]
    tiles: Tiles
    length: Length

    def limit(self, board: Board) -> int:
        """A run that outgrows the longest line has gone round a wrapping map, and has no end."""
        return min(self.length, board.sites.longest_line)

    def violations(self, board: Board, grid: TileGrid) -> Iterator[Violation]:
        members = np.append(board.showing_any(grid, self.tiles), False)
        for ahead in board.neighbours.T[1::2]:
            starts = ends = np.flatnonzero(members)
            for _ in range(self.limit(board)):
                going_on = members[ahead[ends]]
                starts, ends = starts[going_on], ahead[ends[going_on]]
            for start in starts:
                yield Violation(board.sites.position(start), f"a run of more than {self.length} begins here")
