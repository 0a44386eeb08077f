"""Rewrites one block of a world, so that every rule that held before holds after."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._constraints.base import Rule
from .._constraints.board import FREE, Board, Canvas
from .._constraints.placing import Pin
from .._grid import Box, Grid
from .._model.tiles import TileGrid
from .._solve.explain import Explanation, explain
from .._solve.problem import Problem
from .._solve.search import Search
from .chunks import Index
from .dice import derived
from .plan import Plan, meaning, repeated
from .stuck import Stuck

_FIRST_BUDGET = 1 / 16  # a block that needs more is cheaper to rewrite in patches
_LAST_TRIES = 2
_TRIALS = 3  # one alone often passes a poor order by luck
_UNCHANGED = 0.9  # of its cells, and a block that was rewritten in patches counts as having kept its background


class Block(NamedTuple):
    box: Box
    tiles: NDArray[np.uint16]
    kept: bool  # whether it still shows what was there before


def make_block(plan: Plan, background: TileGrid, index: Index, coarse: TileGrid | None, *earlier: Block) -> Block:
    """The same inputs give the same block on any worker."""
    box, frame = plan.chunks.block(index), plan.chunks.framed(index)
    old = repeated(background, frame)
    for block in earlier:
        old[block.box.part_in(frame)] = block.tiles[frame.part_in(block.box)]
    core = plan.chunks.core(index).part_in(frame)
    for search, in_patches in _searches(plan, index, old, coarse):
        search.advance()
        if search.ran_out_of in ("time", "memory"):  # which must not decide what the world looks like
            break
        if search.status == "solved" and not any(search.problem.violations(new := search.tiles())):
            same = float(np.mean(new[core] == old[core]))
            return Block(box, new[box.part_in(frame)].astype(np.uint16), same >= (_UNCHANGED if in_patches else 1))
    else:
        if not any(search.problem.violations(old)):
            return Block(box, old[box.part_in(frame)].astype(np.uint16), True)
    why = Explanation("What it must keep of them breaks its zones.") if search.status == "solved" else explain(search)
    message = f"The chunk at {plan.chunks.core(index).corner[::-1]} could not be fitted to its neighbours."
    raise Stuck.of(search, replace(why, message=f"{message}\n{why.message}"))


def easiest_start(plan: Plan, backgrounds: Iterable[TileGrid]) -> tuple[Plan, TileGrid]:
    """Chooses an order and a background by trial, since every block would pay again for a poor one."""
    orders = ("auto", "scanline") if plan.strategy.order == "auto" else (plan.strategy.order,)
    starts = []
    for background in backgrounds:
        for order in orders:
            ordered = replace(plan, strategy=plan.strategy._replace(order=order))
            trouble = _trouble(ordered.unseen(), background)
            if trouble == 0:
                return ordered, background
            starts.append((trouble, ordered, background))
    return min(starts, key=lambda start: start[0])[1:]


def _trouble(plan: Plan, background: TileGrid) -> float:
    """The work of the first trial block that needs a restart, or 0 if none does."""
    index = (0,) * background.ndim
    problem = _problem(plan, index, repeated(background, plan.chunks.framed(index)), None, Box(index, index))
    for number in range(_TRIALS):
        search = plan.search(problem, derived(plan.seed, "trial", number), _FIRST_BUDGET)
        search.timeout = None
        search.advance()
        if search.status != "solved":
            return math.inf
        if search.report.restarts:
            return search.report.work
    return 0


def _searches(plan: Plan, index: Index, old: TileGrid, coarse: TileGrid | None) -> Iterator[tuple[Search, bool]]:
    """Each is tried if those before it failed."""
    chunks, seeds = plan.chunks, (derived(plan.seed, index, number) for number in range(2 + _LAST_TRIES))
    # Pins and zones also hold in half of the margin, so that the next chunk can take them up.
    problem = _problem(plan, index, old, coarse, chunks.around(index, chunks.margin // 2, chunks.frame))
    yield plan.search(problem, next(seeds), _FIRST_BUDGET), False
    if not _obeys_pins(problem, old):
        yield plan.search(problem, next(seeds)), False
        problem = _problem(plan, index, old, coarse, chunks.around(index, 0, chunks.frame))
    if _obeys_pins(problem, old):
        yield plan.search(problem, next(seeds), initial=old), True
    else:
        yield from ((plan.search(problem, seed), False) for seed in seeds)


def _obeys_pins(problem: Problem, grid: TileGrid) -> bool:
    others = set(range(len(problem.constraints))) - {number for number, _ in problem.each(Pin)}
    return not any(replace(problem, waived=frozenset(others)).violations(grid))


def _problem(plan: Plan, index: Index, old: TileGrid, coarse: TileGrid | None, pinned: Box) -> Problem:
    frame = plan.chunks.framed(index)
    sites = Grid(frame.shape, (False,) * old.ndim, plan.rules.stagger, frame.corner)
    board = Board(plan.rules, sites)
    rim = ~sites.box(frame.grown([-endless for endless in plan.chunks.endless]).region)
    scopes, frozen = {}, ~sites.box(plan.chunks.block(index).region)
    for number, rule in enumerate(plan.constraints):
        if (scope := meaning(rule).scope) != "block":
            scopes[number] = sites.box((plan.chunks.core(index) if scope == "chunk" else pinned).region)
        elif isinstance(rule, Rule) and (left_alone := rule.left_alone(board, old, rim)) is not None:
            scopes[number], frozen = ~left_alone, frozen | left_alone
    zoning = None
    if plan.hierarchy and coarse is not None:
        zoning = plan.hierarchy.zoning(frame, coarse, plan.seed)
        zoning = zoning._replace(strict=zoning.strict & sites.box(pinned.region))
    canvas = Canvas(np.where(frozen, old, FREE), board.inside)
    return Problem(
        plan.rules, sites, canvas, plan.constraints, plan.preferences, plan.origin, scopes=scopes, zoning=zoning
    )
