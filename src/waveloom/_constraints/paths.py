"""A route from some tiles to others, for a walker or for a player who jumps."""

import collections
import math
from collections.abc import Iterator
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from .._abi import recipe as abi
from .._errors import BadInput
from .._grid import Position
from .._model.check import Violation, positions
from .._model.rules import Flags, Rules
from .._model.tiles import TileGrid
from .._validation import Names
from .base import InWorld, Length, Rule, Tiles, Whole, bounds_text, within_bounds
from .board import Board
from .graphs import graph_of
from .lowering import Lowering, limit

MOVEMENT_KEYS = {"walker": ["through", "sockets"], "platformer": ["solid", "hazards", "jump_height", "jump_length"]}
_OPTIONAL = ("sockets", "hazards")


class Route(Rule):
    kind: Literal["path"]
    start: Tiles = Field(alias="from")
    goal: Tiles = Field(alias="to")
    movement: Literal["walker", "platformer"] = "walker"
    through: Names = ()
    sockets: Names = ()
    solid: Names = ()
    hazards: Names = ()
    jump_height: Whole = 0
    jump_length: Length = 1
    min_length: Whole = 0
    max_length: Whole | None = None

    @model_validator(mode="after")
    def _suits_its_movement(self) -> Self:
        for movement, keys in MOVEMENT_KEYS.items():
            for key in keys:
                if movement != self.movement and key in self.model_fields_set:
                    raise BadInput(f'{key} needs movement = "{movement}". Add that, or leave {key} out.')
        for key in MOVEMENT_KEYS[self.movement]:
            if key not in self.model_fields_set and key not in _OPTIONAL:
                raise BadInput(f"a {self.movement}'s path needs {key}. Add it.")
        return self

    def lower(self, out: Lowering) -> None:
        view = out.view_with_doors(self.passable(out.rules), self.sockets)
        starts, goals, solids = (out.view(out.tiles(names)) for names in (self.start, self.goal, self.solid))
        jump = {
            "jumps": self.movement == "platformer",
            "jump_height": self.jump_height,
            "jump_length": self.jump_length,
        }
        ends = {"starts": starts, "goals": goals, "shortest": self.min_length, "longest": limit(self.max_length)}
        out.add(abi.Path(view=view, has_doors=bool(self.sockets), solids=solids, **ends, **jump))
        out.count(starts, 1)
        out.count(goals, 1)

    def in_world(self, edges: tuple[str, ...]) -> InWorld:
        return InWorld("A route can be longer than any chunk. Use connected.")

    def check_fit(self, board: Board) -> None:
        if self.movement == "platformer" and not board.sites.is_plain_2d:
            raise BadInput("a platformer needs a square 2D grid that does not wrap. Use a walker here.")

    def passable(self, rules: Rules) -> Flags:
        """Of the tiles."""
        if self.movement == "walker":
            return rules.vocabulary.tiles(self.through + self.start + self.goal)
        return ~rules.vocabulary.tiles(self.solid + self.hazards)

    def steps(self, board: Board, grid: TileGrid) -> NDArray[np.float64]:
        """The fewest moves from a start to each site."""
        passable, starts = self.passable(board.rules)[grid] & board.inside, board.showing_any(grid, self.start)
        if self.movement == "walker":
            return graph_of(board, grid, passable, self.sockets).nearest(starts)[0].reshape(grid.shape)
        free, solid = set(positions(passable)), set(positions(board.showing_any(grid, self.solid)))
        steps, queue = np.where(starts, 0, math.inf).T, collections.deque(positions(starts))
        while queue:
            here = queue.popleft()
            for there in self._landings(*here, free=free, solid=solid):
                if steps[there] == math.inf:
                    steps[there] = steps[here] + 1
                    queue.append(there)
        return steps.T

    def shortest(self, board: Board, grid: TileGrid) -> list[Position]:
        """One route of a map that has one, from the goal back to the start."""
        steps, passable = self.steps(board, grid).ravel(), self.passable(board.rules)[grid] & board.inside
        goals = np.flatnonzero(board.showing_any(grid, self.goal))
        route, graph = [goals[steps[goals].argmin()]], graph_of(board, grid, passable, self.sockets)
        free, solid = set(positions(passable)), set(positions(board.showing_any(grid, self.solid)))
        while steps[here := route[-1]]:
            if self.movement == "walker":
                before = [*graph.firsts[graph.seconds == here], *graph.seconds[graph.firsts == here]]
            else:
                before = [
                    site
                    for site in np.flatnonzero(steps == steps[here] - 1)
                    if board.sites.position(here) in self._landings(*board.sites.position(site), free=free, solid=solid)
                ]
            route.append(min(before, key=steps.__getitem__))
        return list(map(board.sites.position, route))

    def _landings(
        self, x: int, y: int, *, free: set[tuple[int, ...]], solid: set[tuple[int, ...]]
    ) -> Iterator[Position]:
        for top in range(y, y - self.jump_height - 1, -1) if (x, y + 1) in solid else ():
            if (x, top) not in free:
                break
            for step in -1, 1:
                for across in range(x + step, x + step * (self.jump_length + 1), step):
                    if (across, top) not in free:
                        break
                    low = top
                    while (across, low + 1) in free:
                        low += 1
                    if (across, low + 1) in solid:
                        yield across, low

    def violations(self, board: Board, grid: TileGrid) -> Iterator[Violation]:
        self.check_fit(board)
        length = self.steps(board, grid)[board.showing_any(grid, self.goal)].min(initial=math.inf)
        start = next(positions(board.showing_any(grid, self.start)), None)
        if length == math.inf:
            yield Violation(start, "no route leads from a start to a goal")
        elif not within_bounds(length, self.min_length, self.max_length):
            wanted = bounds_text(self.min_length, self.max_length)
            yield Violation(start, f"the shortest route's length is {length:,.0f}, and must be {wanted}")
