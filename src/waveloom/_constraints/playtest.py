"""A finished map, played by the definition of each move. It shares no code with the kernel's table."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from .._grid import opposite
from .._model.rules import Flags
from .._model.tiles import TileGrid
from .board import Board
from .player import Player

Sites = set[int]
State = tuple[int, frozenset[int]]  # a site, and the locks whose keys are held
Step = tuple[str, list[int]]  # a move's name, and the sites that it passes


def _sites(flags: Flags) -> Sites:
    return set(np.flatnonzero(flags).tolist())


class Exploration(NamedTuple):
    following: dict[State, set[State]]  # in order of distance from the starts
    arrivals: dict[State, tuple[State, Step]]  # the first move to each
    touched: Sites

    def route_to(self, goals: Sites) -> list[Step]:
        """A shortest one, or none. Its first step is the start."""
        state = next((state for state in self.following if state[0] in goals), None)
        return [] if state is None else self._route(state)

    def route_past(self, pickups: Sites) -> list[Step]:
        """A shortest one to the last of them that a first arrival passes."""
        left, last = set(pickups), next(iter(self.following), None)
        for state, (_, (_, passed)) in self.arrivals.items():
            if not left.isdisjoint(passed):
                left, last = left.difference(passed), state
        return [] if last is None else self._route(last)

    def _route(self, state: State) -> list[Step]:
        steps = []
        while state in self.arrivals:
            state, step = self.arrivals[state]
            steps.append(step)
        return [("start", [state[0]]), *reversed(steps)]

    def trapped(self, goals: Sites) -> Sites:
        """Where the player can be, and not get to a goal."""
        before: dict[State, list[State]] = {state: [] for state in self.following}
        for state, afterwards in self.following.items():
            for after in afterwards:
                before[after].append(state)
        winning = [state for state in self.following if state[0] in goals]
        known = set(winning)
        for state in winning:
            winning += (new := set(before[state]) - known)
            known |= new
        return {site for site, _ in self.following.keys() - known}


class Playtest:
    def __init__(self, player: Player, board: Board, grid: TileGrid) -> None:
        rules, self.player, self.board, self._grid = board.rules, player, board, grid
        self._beside: list[list[int]] = [*board.neighbours.tolist(), [grid.size] * len(rules.sides)]
        self._down, self._up = player.down(rules), opposite(player.down(rules))
        self._free = self._having(player.passable(rules))
        self._ladders, self._platforms, self._stairs, self.pickups = map(
            self._named, (player.ladders, player.platforms, player.stairs, player.collect)
        )
        self._held = self._free
        if (floors := player.floor_tiles(rules)) is not None:
            above = {self._beside[site][self._up] for site in self._having(floors)}
            self._held = above | self._ladders | self._named(player.ropes)
        self._sockets = [self._having(tiles) for tiles in rules.doors(player.sockets)] if player.sockets else None
        self._own = [(move, [self._named(need.tiles) for need in move.needs]) for move in player.own_moves(rules)]
        self._inside = _sites(board.inside)
        self.locks = [(self._having(keys), self._having(doors)) for keys, doors in player.lock_tiles(rules)]
        starts, self.goals = map(_sites, player.ends(board, grid))
        self.starts = ((starts & self._free & self._held) - self._shut(())) | (
            starts & self.goals if player.is_plain else set()
        )

    def _having(self, tiles: Flags) -> Sites:
        return _sites(tiles[self._grid] & self.board.inside)

    def _named(self, names: Sequence[str]) -> Sites:
        return self._having(self.board.tiles(names))

    def _shut(self, keys: Iterable[int]) -> Sites:
        return set().union(*(doors for number, (_, doors) in enumerate(self.locks) if number not in keys))

    def explore(self, denied: int | None = None) -> Exploration:
        """A breadth-first search, in which the key of one lock may be denied."""
        queue: list[State] = [(site, frozenset()) for site in sorted(self.starts)]
        found = Exploration({state: set() for state in queue}, {}, set(self.starts))
        keys_at = {
            site: {number for number, (keys, _) in enumerate(self.locks) if site in keys} - {denied}
            for site in set().union(*(keys for keys, _ in self.locks))
        }
        open_with: dict[frozenset[int], Sites] = {}
        for state in queue:
            site, keys = state
            if keys not in open_with:
                open_with[keys] = self._free - self._shut(keys)
            for name, passed in self._moves(site, open_with[keys]):
                found.touched.update(passed)
                after = passed[-1], keys.union(*(keys_at[one] for one in passed if one in keys_at)) if keys_at else keys
                found.following[state].add(after)
                if after not in found.following:
                    found.following[after], found.arrivals[after] = set(), (state, (name, passed))
                    queue.append(after)
        return found

    def _moves(self, site: int, free: Sites) -> Iterator[Step]:
        """Those that can be made, each with its fall."""
        if site not in self._held:
            return
        usual = self._jumps(site, free) if self.player.jumps else self._steps(site, free)
        for name, passed in itertools.chain(usual, self._own_moves(site, free)):
            while self.player.jumps and passed[-1] in free and passed[-1] not in self._held:
                passed.append(self._beside[passed[-1]][self._down])
            if passed[-1] in free and passed[-1] in self._held:
                yield name, passed

    def _steps(self, site: int, free: Sites) -> Iterator[Step]:
        beside, up, down = self._beside, self._up, self._down
        for direction, ahead in enumerate(beside[site][: 4 if self.player.floors or self.player.stairs else None]):
            if not self._sockets or (site in self._sockets[direction] and ahead in self._sockets[opposite(direction)]):
                yield "walk", [ahead]
            if ahead in self._stairs and beside[site][up] in free:
                yield "climb", [beside[site][up], beside[ahead][up]]
            if beside[site][down] in self._stairs and ahead in free:
                yield "climb", [ahead, beside[ahead][down]]

    def _jumps(self, site: int, free: Sites) -> Iterator[Step]:
        if site in self._ladders:
            yield "climb", [self._beside[site][self._up]]
        if (under := self._beside[site][self._down]) not in self._platforms:
            yield "climb" if under in self._ladders else "drop", [under]
        for rise in self._lines([site], self._up, self.player.jump_height, free) if site in free else ():
            for sideways in range(len(self._beside[site]) - 2):
                for passed in self._lines(rise, sideways, self.player.jump_length, free):
                    yield "walk" if len(rise) == 1 and self._held.issuperset(passed[:-1]) else "jump", passed

    def _lines(self, passed: list[int], direction: int, most: int, free: Sites) -> Iterator[list[int]]:
        """Copies of a move so far, continued by up to so many steps. One that has gone round the map need not go on."""
        yield passed.copy()
        for _ in range(min(most, max(self._grid.shape))):
            if (site := self._beside[passed[-1]][direction]) not in free:
                return
            passed = [*passed, site]
            yield passed.copy()

    def _own_moves(self, site: int, free: Sites) -> Iterator[Step]:
        for move, needed in self._own:
            passed = [self._offset(site, at) for at in move.via]
            shut = self._free - free
            is_clear = all(
                one in free or (move.breaks_through(step) and one not in shut) for step, one in enumerate(passed)
            )
            if is_clear and all(
                self._offset(site, need.at) in sites for need, sites in zip(move.needs, needed, strict=True)
            ):
                yield move.name, passed

    def _offset(self, site: int, offset: Sequence[int]) -> int:
        for axis, along in enumerate(offset):
            for _ in range(abs(along)):
                site = self._beside[site][2 * axis + (along > 0)]
        return site
