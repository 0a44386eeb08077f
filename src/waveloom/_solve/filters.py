"""Constraints as the kernel's filters."""

import itertools
from collections.abc import Sequence

import numpy as np

from .._constraints.amounts import Amount
from .._constraints.base import Rule
from .._constraints.paths import Route
from .._constraints.regions import Connected, Rooms
from .._constraints.spacing import MaxRun, Spacing
from .._kernel.filters.design import CONNECTED, COUNT, JUMP, ROOMS, RUN, SPACING, WALK
from .._kernel.filters.flood import NO_LIMIT
from .._model.rules import Flags
from .problem import Problem

_STEEP, _MILD = 12.0, 0.5  # bits for each tile, that an aim may lean


class Filters:
    def __init__(self, problem: Problem) -> None:
        self.views: list[tuple[Flags, Flags]] = []  # the tiles of each, and the sites that it covers
        self.rows: list[dict[str, int]] = []  # the fields of a Filter, and the constraint that is its `owner`
        self.aims: list[dict[str, float]] = []
        self._problem, self._owner, self._scope = problem, 0, problem.inside
        for number, rule in problem.each(Rule):
            self._owner, self._scope = number, problem.board_for(number).region(None)
            with problem.reading(number):
                self._lower(rule)
        self._share_out_maxima()
        self.rows.sort(key=lambda row: row["kind"])

    def _lower(self, rule: Rule) -> None:
        problem = self._problem
        match rule:
            case Amount():
                region = problem.region(rule.region) & self._scope
                self._count(self._view(problem.tiles(rule.tiles), region), *rule.bounds(int(region.sum())))
            case Spacing():
                distance = min(rule.distance, 2 * sum(problem.sites.shape))
                self._add(SPACING, self._view(problem.tiles(rule.tiles)), low=distance)
            case MaxRun():
                self._add(RUN, self._view(problem.tiles(rule.tiles)), high=rule.limit(problem))
            case Connected():
                view = self._view_with_doors(problem.tiles(rule.tiles), rule.sockets)
                self._add(CONNECTED, view, doors=bool(rule.sockets), high=NO_LIMIT * rule.loops)
                self._count(view, 1)
                self._keep_natural_share(view)
            case Rooms():
                view, high, most = self._view(problem.tiles(rule.tiles)), _limit(rule.max_area), _limit(rule.max_count)
                self._add(ROOMS, view, low=rule.min_area, high=high, fewest=rule.min_count, most=most)
                self._count(view, rule.min_count * max(1, rule.min_area), min(NO_LIMIT, most * high))
            case Route():
                self._route(rule)

    def _route(self, rule: Route) -> None:
        problem = self._problem
        view = self._view_with_doors(rule.passable(problem), rule.sockets)
        ends = self._new_views([problem.tiles(names) for names in (rule.start, rule.goal, rule.solid)])
        lengths = {"low": rule.min_length, "high": _limit(rule.max_length)}
        jump = {"rise": min(rule.jump_height, NO_LIMIT), "span": rule.jump_length}
        kind = WALK if rule.movement == "walker" else JUMP
        self._add(kind, view, doors=bool(rule.sockets), ends=ends, **lengths, **jump)
        for names in rule.start, rule.goal:
            self._count(self._view(problem.tiles(names)), 1)

    def _add(self, kind: int, view: int, **fields: int) -> None:
        self.rows.append({"kind": kind, "subject": view, "owner": self._owner, **fields})

    def _count(self, view: int, low: int, high: int = NO_LIMIT) -> None:
        """Bounds on one view are steered for together."""
        if low or high < self._problem.sites.cells:
            self._add(COUNT, view, low=low, high=high)
            aim = next((aim for aim in self.aims if (aim["subject"], aim["limit"]) == (view, _STEEP)), None)
            if aim is None:
                self.aims.append(aim := {"subject": view, "low": 0, "high": NO_LIMIT, "limit": _STEEP})
            aim.update(low=max(aim["low"], low), high=min(aim["high"], high), share=self._share(view))

    def _keep_natural_share(self, view: int) -> None:
        """The easiest way to stay connected is to stay empty."""
        share, sites = self._share(view), int(self.views[view][1].sum())
        self.aims.append(
            {"subject": view, "low": 0.8 * share * sites, "high": NO_LIMIT, "limit": _MILD, "share": share}
        )

    def _share_out_maxima(self) -> None:
        """What parts of a view must hold is not there for the rest of it to take."""
        counts = [row for row in self.rows if row["kind"] == COUNT]
        for whole in (row for row in counts if row["high"] < NO_LIMIT):
            tiles, rest = self.views[whole["subject"]]
            high = whole["high"]
            for part in counts:
                part_tiles, sites = self.views[part["subject"]]
                smaller = np.array_equal(part_tiles, tiles) and (sites <= rest).all() and (sites < rest).any()
                if part["low"] and smaller:
                    rest, high = rest & ~sites, high - part["low"]
            if high < whole["high"]:
                self._owner = whole["owner"]
                self._count(self._view(tiles, rest), 0, high)

    def _share(self, view: int) -> float:
        """Of the sites, by the weights alone. Whole numbers add up the same on every processor."""
        rules = self._problem.rules
        weights = np.ceil(rules.weights * (2**20 / (rules.weights.max() or 1))).astype(np.int64)
        shown = self.views[view][0][rules.shown].sum(axis=1)
        return int(weights @ shown) / (int(weights.sum()) * rules.shown.shape[1] or 1)

    def _view(self, tiles: Flags, sites: Flags | None = None) -> int:
        view = tiles, self._scope if sites is None else sites
        for number, known in enumerate(self.views):
            if all(itertools.starmap(np.array_equal, zip(known, view, strict=True))):
                return number
        self.views.append(view)
        return len(self.views) - 1

    def _new_views(self, tiles: Sequence[Flags]) -> int:
        self.views += [(some, self._scope) for some in tiles]
        return len(self.views) - len(tiles)

    def _view_with_doors(self, tiles: Flags, sockets: Sequence[str]) -> int:
        return self._new_views([tiles, *(tiles & self._problem.doors(sockets))]) if sockets else self._view(tiles)


def _limit(bound: int | None) -> int:
    return NO_LIMIT if bound is None else bound
