"""What a level asks of its player: a route, pickups, and keys before their doors."""

from collections.abc import Iterator
from typing import Literal, Self

from pydantic import model_validator

from .._abi import recipe as abi
from .._errors import BadInput
from .._model.check import Violation, positions
from .._model.rules import Flags
from .._model.tiles import TileGrid
from .base import InWorld, Point, Whole, bounds_text, within_bounds
from .board import Board
from .graphs import graph_of
from .lowering import Lowering, limit
from .moves import lower_moves
from .player import Player
from .playtest import Exploration, Playtest, Step


class Route(Player):
    kind: Literal["path"]
    ordered: bool = False
    traps: bool = True
    min_length: Whole = 0
    max_length: Whole | None = None

    @model_validator(mode="after")
    def _has_its_ends(self) -> Self:
        if bool(self.start) == (self.from_at is not None):
            raise BadInput("it needs one start. Give either from or from_at.")
        if self.goal and self.to_at:
            raise BadInput("it needs one goal. Give either to or to_at.")
        if not (self.has_goal or self.collect):
            raise BadInput("it needs a goal. Give to, to_at or collect.")
        for key, is_asked in (
            ("traps", not self.traps),
            ("min_length", self.min_length),
            ("max_length", self.max_length),
        ):
            if is_asked and not self.has_goal:
                raise BadInput(f"{key} needs a goal. Give to or to_at, or leave {key} out.")
        if self.ordered and not self.locks:
            raise BadInput("ordered needs locks. Add them, or leave ordered out.")
        return self

    def lower(self, out: Lowering) -> None:
        passable, floors, holds = self.passable(out.rules), self.floor_tiles(out.rules), self.ladders + self.ropes
        locks = [abi.Lock(keys=out.view(keys), doors=out.view(doors)) for keys, doors in self.lock_tiles(out.rules)]
        moves = lower_moves(self, out)
        path = abi.Path(
            passable=out.view(passable),
            starts=self._end(out, self.start, self.from_at),
            goals=self._end(out, self.goal, self.to_at),
            pickups=out.view(out.tiles(self.collect)) if self.collect else abi.NONE,
            floors=abi.NONE if floors is None else out.view(floors),
            holds=out.view(out.tiles(holds)) if holds else abi.NONE,
            down=self.down(out.rules),
            falls=self.jumps,
            first_move=out.extend("moves", moves),
            moves=len(moves),
            first_lock=out.extend("locks", locks),
            locks=len(locks),
            is_ordered=self.ordered,
            traps_allowed=self.traps,
            is_reversible=self.is_plain and not self.jumps,
            may_start_at_goal=self.is_plain,
            shortest=self.min_length,
            longest=limit(self.max_length),
        )
        out.add(path)
        for lock in locks if self.ordered and self.has_goal else ():
            out.count(lock.keys, 1)
            out.count(lock.doors, 1)

    def _end(self, out: Lowering, tiles: tuple[str, ...], at: Point | None) -> int:
        """The view of the starts or the goals, of which there must be one."""
        if tiles:
            out.count(view := out.view(out.tiles(tiles)), 1)
            return view
        if not at:
            return abi.NONE
        passable, floors, size = self.passable(out.rules), self.floor_tiles(out.rules), (1,) * len(at)
        out.pin(passable, places=False, region=at + size)
        if floors is not None and not (self.ladders or self.ropes):
            under = (*at[:-1], at[-1] + (1 if len(at) == 2 else -1))
            out.pin(floors, places=False, region=under + size)
        return out.view(passable, at + size)

    def in_world(self, edges: tuple[str, ...]) -> InWorld:
        return InWorld("A route can be longer than any chunk. Use connected.")

    def route(self, board: Board, grid: TileGrid) -> list[Step]:
        """A shortest one to a goal, or with no goal to the pickup that is furthest away."""
        if self.is_plain and not self.jumps:
            return self._walk(board, grid)
        level = Playtest(self, board, grid)
        found = level.explore()
        return found.route_to(level.goals) if self.has_goal else found.route_past(level.pickups)

    def _walk(self, board: Board, grid: TileGrid) -> list[Step]:
        """A plain walker's route, which SciPy finds many times as fast as a playtest would."""
        graph = graph_of(board, grid, self.passable(board.rules)[grid] & board.inside, self.sockets)
        sites = graph.shortest(*self.ends(board, grid))
        return [("walk" if number else "start", [site]) for number, site in enumerate(sites)]

    def violations(self, board: Board, grid: TileGrid) -> Iterator[Violation]:
        self.check_fit(board)
        if self.is_plain and not self.jumps:
            yield from self._of_length(self.ends(board, grid)[0], self._walk(board, grid))
            return
        level = Playtest(self, board, grid)
        found = level.explore()
        if not found.following:
            yield Violation(next(positions(self.ends(board, grid)[0]), None), "there is no start to stand on")
            return
        route = found.route_to(level.goals)
        if self.has_goal:
            yield from self._of_length(self.ends(board, grid)[0], route)
        missed = sorted(level.pickups - found.touched)
        yield from (Violation(board.sites.position(site), "this pickup cannot be reached") for site in missed)
        if missed or (self.has_goal and not route):
            for keys, _ in level.locks:
                if keys and not keys & found.touched:
                    yield Violation(board.sites.position(min(keys)), "this key cannot be reached")
        yield from self._traps(level, found) if route and not self.traps else ()
        yield from self._skipped_locks(level) if self.ordered else ()

    def _of_length(self, starts: Flags, route: list[Step]) -> Iterator[Violation]:
        start, length = next(positions(starts), None), len(route) - 1
        if not route:
            yield Violation(start, "no route leads from a start to a goal")
        elif not within_bounds(length, self.min_length, self.max_length):
            wanted = bounds_text(self.min_length, self.max_length)
            yield Violation(start, f"the shortest route's length is {length:,}, and must be {wanted}")

    def _traps(self, level: Playtest, found: Exploration) -> Iterator[Violation]:
        if trapped := found.trapped(level.goals):
            message = "a player who gets here can no longer reach a goal"
            yield Violation(level.board.sites.position(max(trapped)), message)

    def _skipped_locks(self, level: Playtest) -> Iterator[Violation]:
        for number, guarded in enumerate([*(keys for keys, _ in level.locks[1:]), level.goals]):
            if reached := guarded & level.explore(denied=number).touched:
                message = f"this can be reached without the key of lock {number + 1}"
                yield Violation(level.board.sites.position(min(reached)), message)
