"""Measures a model by making small maps from it."""

from typing import Literal, NamedTuple

import numpy as np
from pydantic import BaseModel

from .._api.job import strategy_of
from .._api.model import Model
from .._api.trial import Report, trial, trial_size
from .._model.likeness import Fault, Likeness, likeness
from .._model.rules import Rules
from .._model.tiles import TileGrid

Finding = Fault | Literal["contradictions"]

_RUNS = 8
_STYLE_RUNS = 3
_BUDGET = 0.02
_EMPTY = 0.85  # of a 2D map, for one tile of a tile set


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
    """How much of a result is found in the sample. Windows of nearly one tile are not counted."""

    n: int
    symmetry: int
    familiar: float
    """The share of 3x3 windows."""
    copied: float
    """The share of 8x8 windows."""
    verdict: Literal["varied", "noise", "copies"]


class Measured(NamedTuple):
    rules: Rules
    trials: Trials
    likeness: Likeness | None  # of a learnt model's middling map

    @property
    def findings(self) -> list[Finding]:
        found: list[Finding] = ["contradictions"] if self.trials.solved < self.trials.runs else []
        if self.likeness:
            return [*found, *self.likeness.faults]
        if self.trials.commonest > _EMPTY and len(self.rules.tiles) > 1 and self.rules.dimensions == 2:
            found.append("empty")
        return found

    @property
    def style(self) -> Style | None:
        found = self.likeness
        if not found or found.familiar is None or found.copied is None:
            return None
        verdict: Literal["varied", "noise", "copies"] = "varied"
        if "copies" in found.faults:
            verdict = "copies"
        elif "noise" in found.faults:
            verdict = "noise"
        shares = {"familiar": round(found.familiar, 3), "copied": round(found.copied, 3)}
        return Style(n=self.rules.n, symmetry=self.rules.symmetry, verdict=verdict, **shares)


def measure(model: Model, report: Report = None, runs: int = _RUNS) -> Measured:
    rules, effort = model._rules, min(model._recipe.resemble, 2)
    strategy = strategy_of(model._recipe)._replace(recovery="auto", budget=_BUDGET, resemble=effort)
    contradicted, grids = 0, list[TileGrid]()
    for seed in range(runs):
        # Later runs only count dead ends.
        search = trial(rules, strategy if len(grids) < _STYLE_RUNS else strategy.first_pass(), seed, report)
        contradicted += bool(search.report.conflicts)
        if search.status == "solved":
            grids.append(search.tiles())
    styled = grids[:_STYLE_RUNS]
    commonest = float(np.mean([np.bincount(grid.ravel()).max() / grid.size for grid in styled])) if grids else 0
    trials = Trials(
        size=trial_size(rules), runs=runs, contradicted=contradicted, solved=len(grids), commonest=round(commonest, 3)
    )
    found = sorted((likeness(rules, grid) for grid in styled if rules.learnt), key=lambda one: len(one.faults))
    return Measured(rules, trials, found[len(found) // 2] if found else None)
