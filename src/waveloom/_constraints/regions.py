"""Constraints on the regions that some tiles form."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from .._model.check import Violation
from .._model.tiles import TileGrid
from .._validation import Names
from .base import Rule, Tiles, Whole, bounds_text, within_bounds
from .board import Board
from .graphs import graph_of


class Connected(Rule):
    kind: Literal["connected"]
    tiles: Tiles
    loops: bool = True
    sockets: Names = ()

    def violations(self, board: Board, grid: TileGrid) -> Iterator[Violation]:
        graph = graph_of(board, grid, board.showing_any(grid, self.tiles), self.sockets)
        firsts, areas = graph.regions()
        if not len(areas):
            if board.region(None).any():  # a world's block that has none is frozen whole
                yield Violation(None, "the map has none of the tiles")
            return
        for first, area in np.delete([firsts, areas], areas.argmax(), axis=1).T:
            yield Violation(board.sites.position(first), f"a region with an area of {area:,} is cut off from the rest")
        for site in () if self.loops else graph.loops():
            yield Violation(board.sites.position(site), "a loop passes here")


class Rooms(Rule):
    kind: Literal["rooms"]
    tiles: Tiles
    min_area: Whole = 0
    max_area: Whole | None = None
    min_count: Whole = 0
    max_count: Whole | None = None

    def violations(self, board: Board, grid: TileGrid) -> Iterator[Violation]:
        firsts, areas = graph_of(board, grid, board.showing_any(grid, self.tiles)).regions()
        for first, area in zip(firsts, areas, strict=True):
            if not within_bounds(area, self.min_area, self.max_area):
                wanted = bounds_text(self.min_area, self.max_area)
                yield Violation(board.sites.position(first), f"this room's area is {area:,}, and must be {wanted}")
        if not within_bounds(len(areas), self.min_count, self.max_count):
            wanted = bounds_text(self.min_count, self.max_count)
            yield Violation(None, f"the number of rooms is {len(areas):,}, and must be {wanted}")
