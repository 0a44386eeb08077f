"""Constraints on the regions that some tiles form."""

import itertools
from collections.abc import Iterator
from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from .._abi import recipe as abi
from .._errors import BadInput
from .._model.check import Violation, positions
from .._model.rules import Flags
from .._model.tiles import TileGrid
from .._validation import Names
from .base import InWorld, Length, Rule, Tiles, Whole, bounds_text, within_bounds
from .board import Board
from .graphs import graph_of, ways_round
from .lowering import Lowering, limit


class Connected(Rule):
    kind: Literal["connected"]
    tiles: Tiles
    loops: bool = True
    min_loops: Whole = 0
    sockets: Names = ()

    @model_validator(mode="after")
    def _may_have_its_loops(self) -> Self:
        if self.min_loops and not self.loops:
            raise BadInput("min_loops asks for loops, but loops is false. Leave one of them out.")
        return self

    def check_fit(self, board: Board) -> None:
        if self.min_loops and len(board.sites.shape) == 3:
            raise BadInput("min_loops is for a 2D map. Leave it out.")

    def lower(self, out: Lowering) -> None:
        view = out.view_with_doors(out.tiles(self.tiles), self.sockets)
        out.add(abi.Connection(view=view, has_doors=bool(self.sockets), loops_allowed=self.loops))
        if self.min_loops:
            out.add(abi.Loops(view=view, has_doors=bool(self.sockets), least=self.min_loops))
        out.count(view, 1)

    def in_world(self, edges: tuple[str, ...]) -> InWorld:
        if self.min_loops:
            return InWorld("There is no total. Leave out min_loops.")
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
        if self.min_loops and (loops := ways_round(board, graph)) < self.min_loops:
            yield Violation(None, f"the number of loops is {loops:,}, and must be at least {self.min_loops:,}")


class Rooms(Rule):
    kind: Literal["rooms"]
    tiles: Tiles
    min_area: Whole = 0
    max_area: Whole | None = None
    min_count: Whole = 0
    max_count: Whole | None = None
    min_width: Length = 1

    def check_fit(self, board: Board) -> None:
        if self.min_width > 1 and board.sites.stagger:
            raise BadInput("min_width needs a square grid. Use min_area here.")

    def lower(self, out: Lowering) -> None:
        view, most_area, most_count = out.view(out.tiles(self.tiles)), limit(self.max_area), limit(self.max_count)
        least = {"least_area": self.min_area, "least_count": self.min_count}
        out.add(abi.Rooms(view=view, most_area=most_area, most_count=most_count, **least))
        if self.min_width > 1:
            out.add(abi.Width(view=view, side=self.min_width))
        out.count(view, self.min_count * max(1, self.min_area), most_count * most_area)

    def in_world(self, edges: tuple[str, ...]) -> InWorld:
        is_counted = self.min_count or self.max_count is not None
        return InWorld("There is no total. Leave out min_count and max_count." if is_counted else None)

    def left_alone(self, board: Board, old: TileGrid, rim: Flags) -> Flags:
        """Rooms that may go on beyond the frame. Their walls stay too, to keep them from growing."""
        members = board.showing_any(old, self.tiles)
        labels = graph_of(board, old, members).labels().reshape(old.shape)
        rooms = members & np.isin(labels, labels[members & rim])
        if self.max_area is None and self.min_width == 1:
            return np.asarray(rooms & (np.bincount(labels.ravel())[labels] < self.min_area))
        return np.asarray(rooms | np.append(rooms, False)[board.neighbours].any(axis=1).reshape(old.shape))

    def violations(self, board: Board, grid: TileGrid) -> Iterator[Violation]:
        members = board.showing_any(grid, self.tiles)
        for position in positions(members & ~_in_squares(board, members, self.min_width)):
            yield Violation(position, f"the room is less than {self.min_width:,} wide here")
        firsts, areas = graph_of(board, grid, members).regions()
        for first, area in zip(firsts, areas, strict=True):
            if not within_bounds(area, self.min_area, self.max_area):
                wanted = bounds_text(self.min_area, self.max_area)
                yield Violation(board.sites.position(first), f"this room's area is {area:,}, and must be {wanted}")
        if not within_bounds(len(areas), self.min_count, self.max_count):
            wanted = bounds_text(self.min_count, self.max_count)
            yield Violation(None, f"the number of rooms is {len(areas):,}, and must be {wanted}")


def _in_squares(board: Board, members: Flags, side: int) -> Flags:
    """The members that lie in a level square of members: an erosion, and then a dilation."""
    found, steps = np.append(members, False), range(min(side - 1, max(members.shape)))
    for combine, directions in (np.logical_and, (1, 3)), (np.logical_or, (0, 2)):
        for direction, _ in itertools.product(directions, steps):
            found[:-1] = combine(found[:-1], found[board.neighbours[:, direction]])
    return found[:-1].reshape(members.shape)
