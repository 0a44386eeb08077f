"""Constraints on the regions that some tiles form."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from .._abi import recipe as abi
from .._model.check import Violation
from .._model.rules import Flags
from .._model.tiles import TileGrid
from .._validation import Names
from .base import InWorld, Rule, Tiles, Whole, bounds_text, within_bounds
from .board import Board
from .graphs import graph_of
from .lowering import Lowering, limit


class Connected(Rule):
    kind: Literal["connected"]
    tiles: Tiles
    loops: bool = True
    sockets: Names = ()

    def lower(self, out: Lowering) -> None:
        view = out.view_with_doors(out.tiles(self.tiles), self.sockets)
        out.add(abi.Connection(view=view, has_doors=bool(self.sockets), loops_allowed=self.loops))
        out.count(view, 1)

    def in_world(self, edges: tuple[str, ...]) -> InWorld:
        return InWorld(None if self.loops else "A loop can be larger than any chunk. Leave out loops.")

    def left_alone(self, board: Board, old: TileGrid, rim: Flags) -> Flags:
        """All regions but the largest, which are joined to the world from outside the frame.

        The largest may change freely if it stays one region, since it then still links all of the frame that it did.
        """
        members = board.showing_any(old, self.tiles)
        if not members.any():  # anything new would be cut off
            return ~members
        labels = graph_of(board, old, members, self.sockets).labels().reshape(old.shape)
        return np.asarray(members & (labels != np.bincount(labels[members]).argmax()))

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

    def lower(self, out: Lowering) -> None:
        view, most_area, most_count = out.view(out.tiles(self.tiles)), limit(self.max_area), limit(self.max_count)
        least = {"least_area": self.min_area, "least_count": self.min_count}
        out.add(abi.Rooms(view=view, most_area=most_area, most_count=most_count, **least))
        out.count(view, self.min_count * max(1, self.min_area), most_count * most_area)

    def in_world(self, edges: tuple[str, ...]) -> InWorld:
        is_counted = self.min_count or self.max_count is not None
        return InWorld("There is no total. Leave out min_count and max_count." if is_counted else None)

    def left_alone(self, board: Board, old: TileGrid, rim: Flags) -> Flags:
        """Rooms that may go on beyond the frame. Their walls stay too, to keep them from growing."""
        members = board.showing_any(old, self.tiles)
        labels = graph_of(board, old, members).labels().reshape(old.shape)
        rooms = members & np.isin(labels, labels[members & rim])
        if self.max_area is None:
            return np.asarray(rooms & (np.bincount(labels.ravel())[labels] < self.min_area))
        return np.asarray(rooms | np.append(rooms, False)[board.neighbours].any(axis=1).reshape(old.shape))

    def violations(self, board: Board, grid: TileGrid) -> Iterator[Violation]:
        firsts, areas = graph_of(board, grid, board.showing_any(grid, self.tiles)).regions()
        for first, area in zip(firsts, areas, strict=True):
            if not within_bounds(area, self.min_area, self.max_area):
                wanted = bounds_text(self.min_area, self.max_area)
                yield Violation(board.sites.position(first), f"this room's area is {area:,}, and must be {wanted}")
        if not within_bounds(len(areas), self.min_count, self.max_count):
            wanted = bounds_text(self.min_count, self.max_count)
            yield Violation(None, f"the number of rooms is {len(areas):,}, and must be {wanted}")
