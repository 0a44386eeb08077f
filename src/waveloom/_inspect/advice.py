"""Findings about a model, in its user's words."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from pydantic import BaseModel

from .._errors import listing
from .._model.rules import Flags, Rules
from .trials import Style, Trials

_NEAR = 8  # of 255 in each channel
_MOST_PAIRS = 6
_EMPTY = 0.85


class Advice(BaseModel):
    kind: Literal["never", "dead_end", "colors", "contradictions", "empty", "noise", "copies"]
    message: str
    tiles: list[int] = []
    """Those concerned, as indices."""


def _named(rules: Rules, tiles: Sequence[int]) -> str:
    return listing([repr(str(rules.tiles[tile])) for tile in tiles])


def _shown_by(rules: Rules, patterns: Flags) -> Flags:
    return np.isin(np.arange(len(rules.tiles)), rules.patterns[patterns])


def on_rules(rules: Rules) -> Iterator[Advice]:
    usable = rules.weights > 0
    # A side that ends on the ground or the sky of a 3D map is meant to have dead ends.
    sides = range(min(4, len(rules.sides)) if rules.dimensions == 3 else len(rules.sides))
    for side in sides:
        dead = usable & ~rules.allowed_beside(usable, side ^ 1)
        if not dead.any() or (rules.ground is not None and rules.sides[side] == "bottom"):
            continue
        tiles = np.flatnonzero(_shown_by(rules, dead)).tolist() if rules.n == 1 else []
        what = _named(rules, tiles) or f"{dead.sum():,} of the patterns"
        remedy = "Show more of the sample there, or let it wrap." if rules.learnt else "Check the sockets or pairs."
        message = f"Nothing may lie on the {rules.sides[side]} side of {what}, so only an edge of the map can. {remedy}"
        yield Advice(kind="dead_end", message=message, tiles=tiles)
    alive = usable
    while (
        left := np.logical_and.reduce([alive, *(rules.allowed_beside(alive, side) for side in sides)])
    ).sum() < alive.sum():
        alive = left
    if rules.ground is None and (lost := np.flatnonzero(_shown_by(rules, usable) & ~_shown_by(rules, alive)).tolist()):
        message = f"{_named(rules, lost)} can never appear, except near an edge: every way on leads to a dead end."
        yield Advice(kind="never", message=message, tiles=lost)
    if placed := np.flatnonzero(_shown_by(rules, ~usable)).tolist():
        message = f"With weight 0, {_named(rules, placed)} can never appear unless placed."
        yield Advice(kind="never", message=message, tiles=placed)


def on_colours(rules: Rules) -> Iterator[Advice]:
    from scipy.spatial import KDTree

    colours = {
        number: tile.art.ravel()
        for number, tile in enumerate(rules.tiles)
        if tile.art is not None and tile.art.size == 4 and len(tile.name) > 1 and tile.name.startswith("#")
    }
    if len(colours) < 2:
        return
    points, numbers = np.array(list(colours.values())), np.array(list(colours))
    distances, nearest = KDTree(points).query(points, k=2, p=np.inf)
    pairs = np.unique(np.sort(numbers[nearest[distances[:, 1] <= _NEAR]]), axis=0)
    if len(pairs):
        twins = listing([f"{rules.tiles[one]} is like {rules.tiles[other]}" for one, other in pairs], _MOST_PAIRS)
        message = f"Some colours look the same but are different tiles: {twins}. Repaint them, or use --colors."
        yield Advice(kind="colors", message=message, tiles=np.unique(pairs).tolist())


def on_trials(rules: Rules, trials: Trials) -> Iterator[Advice]:
    remedy = "Use a smaller -n or a richer sample." if rules.n > 2 else "Add tiles or pairs for the cases that fail."
    if trials.solved < trials.runs:
        message = f"{trials.runs - trials.solved} of {trials.runs} short trial runs found no map. {remedy}"
        yield Advice(kind="contradictions", message=message)
    if trials.commonest > _EMPTY and len(rules.tiles) > 1 and rules.dimensions == 2:
        message = f"Results will be nearly empty: one tile takes {trials.commonest:.0%} of them. Try --rarity 0.5."
        yield Advice(kind="empty", message=message)


def on_styles(styles: Sequence[Style]) -> Iterator[Advice]:
    if not styles or styles[0].verdict == "varied":
        return
    own, best = styles[0], styles[-1]
    if own.verdict == "noise":
        finding = f"Results will look like noise: only {own.familiar:.0%} of their 3x3 windows are in the sample."
    else:
        finding = f"Results will be mere copies: {own.copied:.0%} of their 8x8 windows are in the sample."
    if best.verdict == "varied":
        shares = f"{best.familiar:.0%} familiar and {best.copied:.0%} copied"
        remedy = f"-n {best.n} --symmetry {best.symmetry} did better, with {shares}."
    else:
        remedy = "No other n or symmetry did better. Draw a sample in which the same parts meet in more ways."
    yield Advice(kind="noise" if own.verdict == "noise" else "copies", message=f"{finding} {remedy}")
