"""`model = "auto"`: settings that are chosen by measuring the samples."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._errors import BadInput
from .._model.likeness import has_seam, likeness
from .._model.objects import cut_by_edges
from .._model.rules import Rules
from .._model.side_view import is_seen_from_the_side
from .._model.tiles import Sample
from .._recipe.modelling import rules_of
from .._recipe.schema import Recipe
from .._solve.strategy import Strategy
from .trial import trial

_GLANCE = Strategy(budget=0.005)
# A window size suits a sample if most of its windows recur, and can lie far from any edge. Where there are few kinds of
# tile, their pairs say little, so windows are worth more copying.
_ONCE, _ONCE_OF_FEW_TILES, _FEW_TILES = 0.3, 0.45, 32
_ENDLESS = 0.85
_SPARSE = 0.75  # of a sample is plain ground, and its things stand apart
_LEAST_CELLS = 25
_TOO_UNIFORM = (
    "The sample is too uniform to learn from: all or nearly all of it is one tile. Draw some things on that ground."
)
_TOO_SMALL = (
    "The sample is too small to learn from: its tiles seldom recur, so a map can only copy it. Draw about 20x20 cells, "
    "with each thing two or three times, and plain ground all round each."
)


class Choice(NamedTuple):
    recipe: Recipe
    rules: Rules
    complaint: str | None  # about the samples themselves


def choose(given: Recipe, samples: Sequence[Sample]) -> Choice:
    """What the user gave is kept. The choice depends on neither the seed nor the size of the map."""

    def settled(model: str, **keys: Any) -> Recipe:
        unset = {key: value for key, value in keys.items() if key not in given.model_fields_set}
        return given.model_copy(update={"model": model, **unset})

    drawn = rules_of(given.model_copy(update={"model": "adjacent", "symmetry": 1, "periodic_input": False}), samples)
    side_view = not drawn.stagger and is_seen_from_the_side([grid for grid, _ in drawn.samples])
    wraps, complaint = not (side_view or has_seam(drawn.samples)), _complaint(drawn)
    usual = settled("adjacent" if drawn.stagger else "overlapping")
    if wraps and (rules := _learned(usual, samples)) and _needs_no_help(rules):
        return Choice(usual, rules, complaint)
    apart = wraps and drawn.weights.max() >= _SPARSE * drawn.weights.sum()
    glance = _GLANCE._replace(resemble=1).first_pass()
    for model, keys in _candidates(given, drawn):
        recipe = settled(model, periodic_input=wraps, side_view=side_view, resemble=1.0, **keys)
        rules = _learned(recipe, samples)
        if rules and (given.n or _generalises(rules, apart)) and trial(rules, glance).status == "solved":
            return Choice(recipe, rules, complaint)
    return Choice(usual, rules_of(usual, samples), complaint or _TOO_SMALL)


def _learned(recipe: Recipe, samples: Sequence[Sample]) -> Rules | None:
    try:
        return rules_of(recipe, samples)
    except BadInput:  # too many patterns, or a sample that is smaller than the window
        return None


def _candidates(given: Recipe, drawn: Rules) -> Iterator[tuple[str, dict[str, Any]]]:
    """The strictest first."""
    if given.n:
        yield from (("overlapping", {"whole": whole}) for whole in (True, False))
        return
    if not drawn.stagger:
        yield from (("overlapping", {"n": n, "whole": True}) for n in ((3, 2) if drawn.dimensions == 2 else (2,)))
    yield from (("adjacent", {"whole": whole}) for whole in (True, False))


def _needs_no_help(rules: Rules) -> bool:
    """Whether a plain map has the sample's amounts of things, and cuts none of them."""
    search = trial(rules, _GLANCE)
    if search.status != "solved":
        return False
    grid, cut = search.tiles(), cut_by_edges(rules.samples, len(rules.tiles))
    if any(tiles[grid[search.problem.edge(direction)]].any() for direction, tiles in enumerate(cut)):
        return False
    found = likeness(rules, grid)
    return not found.faults and 0.8 < found.things < 1.25 and len(np.unique(grid)) >= 0.9 * len(rules.tiles)


def _generalises(rules: Rules, apart: bool) -> bool:
    """Whether the patterns can be put together in new ways. Things that stand `apart` always can.

    The commonest pattern is plain ground, and tells nothing.
    """
    endless = rules.endless()
    if rules.n == 1:
        return bool(endless.any())
    counts = np.where(np.arange(len(rules.weights)) == rules.weights.argmax(), 0, rules.weights)
    once = _ONCE_OF_FEW_TILES if len(rules.tiles) <= _FEW_TILES else _ONCE
    recurs = apart or (counts == 1).sum() <= once * counts.sum()
    return bool(recurs and counts[endless].sum() >= _ENDLESS * counts.sum())


def _complaint(drawn: Rules) -> str | None:
    counts = drawn.weights
    if counts.sum() - counts.max() < min(2, counts.sum() / _LEAST_CELLS):
        return _TOO_UNIFORM
    things = np.arange(len(counts)) != counts.argmax()
    return _TOO_SMALL if counts.sum() < _LEAST_CELLS or not drawn.endless()[things].any() else None
