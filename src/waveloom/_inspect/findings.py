"""The whole report on a model."""

import numpy as np
from pydantic import BaseModel

from .._api.failures import GaveUp, Impossible
from .._api.job import Job, strategy_of
from .._api.model import Model
from .._api.run import Run
from .._api.trial import Report
from .._constraints.placing import Forbid
from .._model.rules import Indices, Rules
from .._solve.search import bytes_needed
from .._solve.snapshot import possible_tiles
from .advice import Advice, on_colours, on_rules, on_start, on_trials
from .remedies import find_remedy
from .trials import Measured, Style, Trials, measure

_LARGEST_TRIED = 256 * 256  # cells
_BUDGET = 0.1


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
    unmeasured: list[str]
    """What could not be judged."""


def inspect(model: Model, report: Report = None) -> Findings:
    rules, job, own = model._rules, Job(model), measure(model, report)
    remedy = find_remedy(model, own, report) if own.findings else None
    advice, unmeasured = [*on_rules(rules), *on_colours(rules), *on_trials(own, remedy)], _unmeasured(own)
    if model._complaint:
        advice.insert(0, Advice(kind="sample", message=model._complaint))
    if job.problem.sites.cells > _LARGEST_TRIED:
        unmeasured.append("whether the recipe has a map of its size, which is too large to try")
    else:
        try:
            advice += _on_recipe(model, advice, report)
        except GaveUp:
            unmeasured.append("whether the recipe has a map, since a short run neither found one nor ruled it out")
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
        size=job.problem.sites.shape[::-1],
        memory=bytes_needed(job.problem, strategy_of(job.recipe)),
        trials=own.trials,
        styles=[style for style in (own.style, remedy.measured.style if remedy else None) if own.style and style],
        advice=advice,
        unmeasured=unmeasured,
    )


def _unmeasured(own: Measured) -> list[str]:
    if not own.trials.solved:
        return ["how results look, since no trial gave one"]
    if own.rules.learnt and not own.style:
        return ["whether results copy the sample, which is measured only on square 2D grids"]
    return []


def _on_recipe(model: Model, known: list[Advice], report: Report) -> list[Advice]:
    """From one short run of the whole recipe."""
    recipe = model._recipe
    run = Run(model, seed=recipe.seed or 0, budget=_BUDGET, resemble=strategy_of(recipe).first_pass().resemble, count=1)
    run.step(0)
    possible = possible_tiles(run._search)
    try:
        run.finish(report)
    except Impossible as failure:
        return [Advice(kind="no_map", message=f"The recipe has no map. {failure._with_flags}")]
    if model._rules.learnt or recipe.zones or recipe.drawn is not None:
        return []
    meant = [run._job.problem.tiles(rule.tiles) for rule in recipe.constraints if isinstance(rule, Forbid)]
    return list(on_start(model._rules, np.any([possible, *meant], axis=0)[: len(model.tiles)], known))


def _neighbour_counts(rules: Rules, direction: int) -> Indices:
    near, far, pairs = rules.joins[direction // 2].towards(direction)
    counts: Indices = np.bincount(pairs[:, 0], np.bincount(far)[pairs[:, 1]], near.max() + 1).astype(np.intp)[near]
    return counts
