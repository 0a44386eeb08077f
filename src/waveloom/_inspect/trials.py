"""Measures a model by making small maps from it."""

from collections.abc import Callable, Iterator
from typing import Literal

import numpy as np
from pydantic import BaseModel

from .._errors import BadInput
from .._grid import Grid
from .._model.check import find_windows
from .._model.rules import Rules
from .._model.tiles import TileGrid
from .._model.windows import windows
from .._recipe.modelling import rules_of
from .._recipe.schema import Recipe
from .._solve.problem import Problem
from .._solve.search import Search
from .._solve.strategy import Strategy

Report = Callable[[float], object] | None

_RUNS = 8
_STYLE_RUNS = 4
_BUDGET = 0.02
_SMALL, _LARGE = 3, 8  # windows that tell noise, and copies
# Set on mxgmn's samples: n = 2 is mostly below the first, and n = 5 is mostly above the second.
_FAMILIAR, _COPIED = 0.7, 0.5


class Trials(BaseModel):
    """Of the model alone, without constraints."""

    size: tuple[int, ...]
    runs: int
    contradicted: int
    """Met a dead end, from which the solver may have recovered."""
    solved: int
    commonest: float
    """The share of the solved maps that their commonest tile takes."""


class Style(BaseModel):
    """How much of a result is found in the sample. Windows of one tile are not counted."""

    n: int
    symmetry: int
    familiar: float
    """The share of 3x3 windows."""
    copied: float
    """The share of 8x8 windows."""
    verdict: Literal["varied", "noise", "copies"]


def _size(rules: Rules) -> tuple[int, ...]:
    return (12, 12, 8) if rules.dimensions == 3 else (32, 32)


def _searches(rules: Rules, recipe: Recipe, runs: int, report: Report) -> Iterator[Search]:
    problem = Problem(rules, Grid.of_size(_size(rules), False, rules.stagger))
    strategy = Strategy(recipe.order, noise=recipe.noise, rarity=recipe.rarity, budget=_BUDGET)
    for seed in range(runs):
        search = Search(problem, strategy, seed)
        search.advance(report=report)
        yield search


def run_trials(rules: Rules, recipe: Recipe, report: Report) -> Trials:
    contradicted, grids = 0, []
    for search in _searches(rules, recipe, _RUNS, report):
        contradicted += bool(search.state.progress.conflicts)
        grids += [search.tiles()] if search.status == "solved" else []
    commonest = float(np.mean([np.bincount(grid.ravel()).max() / grid.size for grid in grids])) if grids else 0
    return Trials(
        size=_size(rules), runs=_RUNS, contradicted=contradicted, solved=len(grids), commonest=round(commonest, 3)
    )


def styles(rules: Rules, recipe: Recipe, report: Report) -> list[Style]:
    """That of the model first. If it is poor, those of other settings follow until one is better."""
    if not rules.learnt or rules.dimensions == 3 or rules.stagger:
        return []
    found = [_style(recipe, rules.n, rules.symmetry, report)]
    if not found[0]:
        return []
    if found[0].verdict == "noise":
        others = [(n, rules.symmetry) for n in range(max(2, rules.n + 1), _SMALL + 1)]
    elif found[0].verdict == "copies":
        others = [(n, rules.symmetry) for n in range(rules.n - 1, 1, -1)]
        others += [(rules.n, symmetry) for symmetry in (2, 8) if symmetry > rules.symmetry]
    else:
        others = []
    for n, symmetry in others:
        found.append(style := _style(recipe, n, symmetry, report))
        if style and style.verdict == "varied":
            break
    return list(filter(None, found))


def _style(recipe: Recipe, n: int, symmetry: int, report: Report) -> Style | None:
    """None if no trial ends, or the sample is too small or too large to compare with."""

    def learnt(n: int) -> Rules:
        model = "overlapping" if n > 1 else "adjacent"
        return rules_of(
            recipe.model_copy(
                update={"model": model, "n": max(2, n), "symmetry": symmetry, "periodic_input": recipe.periodic_input}
            )
        )

    try:
        rules, small, large = map(learnt, (n, _SMALL, _LARGE))
    except BadInput:
        return None
    grids = [search.tiles() for search in _searches(rules, recipe, _STYLE_RUNS, report) if search.status == "solved"]
    if not grids:
        return None
    familiar, copied = (float(np.mean([_found(known, grid) for grid in grids])) for known in (small, large))
    verdict: Literal["varied", "noise", "copies"] = (
        "copies" if copied > _COPIED else "noise" if familiar < _FAMILIAR else "varied"
    )
    return Style(n=n, symmetry=symmetry, familiar=round(familiar, 3), copied=round(copied, 3), verdict=verdict)


def _found(known: Rules, grid: TileGrid) -> float:
    view = windows(grid, known.n, (False, False))
    busy = view.min(axis=(2, 3)) != view.max(axis=(2, 3))
    return float((find_windows(known, view)[busy] >= 0).mean()) if busy.any() else 1.0
