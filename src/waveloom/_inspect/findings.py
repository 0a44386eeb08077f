"""The whole report on a model."""

import numpy as np
from pydantic import BaseModel

from .._api.job import Job
from .._api.model import Model
from .._model.rules import Indices, Rules
from .._solve.layout import lay_out
from .._solve.memory import bytes_needed
from .advice import Advice, on_colours, on_rules, on_styles, on_trials
from .trials import Report, Style, Trials, run_trials, styles


class FoundTile(BaseModel):
    name: str
    orientation: int
    tags: list[str]
    share: float
    """Of the sample, or of the weights."""


class Pattern(BaseModel):
    grid: list[int]
    """Indices into the tiles, with x fastest."""
    count: float
    """In the samples with their turns and mirrors; for a declared tile, its weight."""
    neighbors: list[int]
    """How many patterns may lie on each of the sides."""


class Findings(BaseModel):
    n: int
    sides: list[str]
    tiles: list[FoundTile]
    patterns: list[Pattern]
    size: tuple[int, ...]
    memory: int
    """Bytes that the search needs for a map of that size."""
    trials: Trials
    styles: list[Style]
    advice: list[Advice]


def inspect(model: Model, report: Report = None) -> Findings:
    rules, recipe, problem = model._rules, model._recipe, Job(model).problem
    trials, tried = run_trials(rules, recipe, report), styles(rules, recipe, report)
    amounts = np.bincount(rules.shown.ravel(), rules.weights.repeat(rules.shown.shape[1]), len(rules.tiles))
    counts = np.column_stack([_neighbour_counts(rules, side) for side in range(len(rules.sides))])
    return Findings(
        n=rules.n,
        sides=list(rules.sides),
        tiles=[
            FoundTile(name=tile.name, orientation=tile.orientation, tags=sorted(tile.tags), share=share)
            for tile, share in zip(rules.tiles, amounts / (amounts.sum() or 1), strict=True)
        ],
        patterns=[
            Pattern(grid=grid, count=count, neighbors=neighbours)
            for grid, count, neighbours in zip(rules.shown.tolist(), rules.weights, counts.tolist(), strict=True)
        ],
        size=problem.sites.shape[::-1],
        memory=bytes_needed(problem, lay_out(rules)),
        trials=trials,
        styles=tried,
        advice=[*on_rules(rules), *on_colours(rules), *on_trials(rules, trials), *on_styles(tried)],
    )


def _neighbour_counts(rules: Rules, direction: int) -> Indices:
    near, far, pairs = rules.joins[direction // 2].towards(direction)
    counts: Indices = np.bincount(pairs[:, 0], np.bincount(far)[pairs[:, 1]], near.max() + 1).astype(np.intp)[near]
    return counts
