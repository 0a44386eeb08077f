"""A small wrapping map that obeys a world's rules when it is repeated for ever."""

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .._constraints.graphs import graph_of
from .._constraints.regions import Connected, Rooms
from .._constraints.spec import Spec
from .._grid import Grid
from .._model.tiles import TileGrid
from .._solve.explain import Explanation, explain
from .._solve.problem import Problem
from .._solve.search import Search
from .dice import derived
from .plan import Plan, meaning
from .stuck import Stuck

_BUDGET = 0.05  # for each try
_PROBE_BUDGET = 0.002
_TRIES = 4  # of the best size, and of each other
_SPARES = 2  # tries for more backgrounds, once one is found


def find_backgrounds(plan: Plan) -> Iterator[TileGrid]:
    """At least one. The others are of its size, and are looked for only when they are asked for."""
    best = tuple(
        length // 2 if endless else length
        for length, endless in zip(plan.chunks.shape, plan.chunks.endless, strict=True)
    )
    for number, shape in enumerate(itertools.chain([best] * _TRIES, _other_shapes(plan, best))):
        if (first := _background(plan, shape, number)) is not None:
            yield first
            spares = (_background(plan, shape, number + 1 + spare) for spare in range(_SPARES))
            yield from (spare for spare in spares if spare is not None)
            return
    raise _why_not(plan, best)


def _background(plan: Plan, shape: tuple[int, ...], number: int) -> TileGrid | None:
    search = _torus(plan, shape, number)
    if search.status == "solved" and _holds_when_repeated(plan, grid := search.tiles()[tuple(map(slice, shape))]):
        return grid
    return None


def _torus(plan: Plan, shape: tuple[int, ...], number: int) -> Search:
    """A region joins all of its copies if it joins those in a 2x2 repeat, so that is what `connected` is asked of."""
    joined = any(isinstance(rule, Connected) for rule in plan.constraints)
    doubled = tuple(axis for axis, endless in enumerate(plan.chunks.endless) if endless and joined)
    problem = _problem(plan, tuple(length * (1 + (axis in doubled)) for axis, length in enumerate(shape)))
    return _searched(plan, replace(problem, doubled=doubled), number, _BUDGET)


def _problem(plan: Plan, shape: tuple[int, ...], wraps: tuple[bool, ...] | None = None) -> Problem:
    """Without what belongs to one place."""
    sites = Grid(shape, wraps or plan.chunks.endless, plan.rules.stagger, (0,) * len(shape))
    scopes = {
        number: np.zeros(shape, bool) for number, rule in enumerate(plan.constraints) if meaning(rule).scope == "place"
    }
    preferences = tuple(preference for preference in plan.preferences if not preference.region)
    return Problem(plan.rules, sites, None, plan.constraints, preferences, plan.origin, scopes=scopes)


def _of_model_alone(plan: Plan, shape: tuple[int, ...], wraps: tuple[bool, ...]) -> Problem:
    """The constraints are waived and not dropped, since a border admits tiles of weight 0."""
    return replace(_problem(plan, shape, wraps), preferences=(), waived=frozenset(range(len(plan.constraints))))


def _searched(plan: Plan, problem: Problem, number: int, budget: float) -> Search:
    search = plan.search(problem, derived(plan.seed, "background", number), budget)
    search.advance()
    if search.ran_out_of in ("time", "memory"):  # which must not decide what the world looks like
        raise Stuck.of(search, explain(search))
    return search


def _other_shapes(plan: Plan, best: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """Some models wrap only at multiples of a period, which may differ between the axes. Each is probed alone."""

    def lengths(axis: int) -> Iterator[int]:
        wraps = tuple(other == axis for other in range(len(best)))
        for length in range(2 * best[axis], 1, -2 if plan.rules.stagger else -1):
            strip = _of_model_alone(plan, (*best[:axis], length, *best[axis + 1 :]), wraps)
            if _searched(plan.unseen(), strip, 0, _PROBE_BUDGET).status == "solved":
                yield length

    lines = [list(lengths(axis)) if endless else [best[axis]] for axis, endless in enumerate(plan.chunks.endless)]
    # Large maps give the constraints room, and small ones can be searched to the end.
    for rank in (*range(_TRIES), *range(-1, -1 - 2 * _TRIES, -1)) if all(lines) else ():
        yield tuple(line[rank % len(line)] for line in lines)


def _holds_when_repeated(plan: Plan, grid: TileGrid) -> bool:
    """A tile can be too close to its own copy, and a room that wraps round has no end."""
    rooms = _bounded_rooms(_problem(plan, grid.shape), grid)
    for copies in (2, 3) if plan.constraints else (1,):
        many = np.tile(grid, [copies if endless else 1 for endless in plan.chunks.endless])
        spec = _problem(plan, many.shape)
        if any(spec.violations(many)) or _bounded_rooms(spec, many) != rooms * many.size // grid.size:
            return False
    return True


def _bounded_rooms(spec: Spec, grid: TileGrid) -> int:
    limited = (rule for _, rule in spec.each(Rooms) if rule.max_area is not None)
    return sum(len(graph_of(spec, grid, spec.showing_any(grid, rule.tiles)).regions()[0]) for rule in limited)


def _why_not(plan: Plan, best: tuple[int, ...]) -> Stuck:
    patch = _searched(plan, _of_model_alone(plan, best, (False,) * len(best)), 0, _BUDGET)
    if patch.status == "impossible":
        why = explain(patch)
        message = f"This model has no endless world, since it cannot fill even a part of one.\n{why.message}"
        return Stuck.of(patch, replace(why, message=message), proved=True)
    torus = _torus(plan, best, 0)
    message = (
        f"A world is made over a background that wraps, and none was found with sides up to {plan.chunks.side}. "
        + "A sample that wraps (--periodic-input) always has one that obeys the model. " * (plan.rules.learnt)
        + "A larger --chunk or --budget looks further."
    )
    if torus.status == "solved":
        return Stuck.of(torus, Explanation(f"{message}\nEach wrapping map broke a constraint once it was repeated."))
    why = explain(torus)
    return Stuck.of(torus, replace(why, message=f"{message}\n{why.message}"))
