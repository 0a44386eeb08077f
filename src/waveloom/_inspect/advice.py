"""Findings about a model, in its user's words."""

from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from pydantic import BaseModel

from .._errors import listing
from .._grid import opposite
from .._model.rules import Flags, Rules
from .remedies import Remedy
from .trials import Finding, Measured

_NEAR = 8  # of 255 in each channel
_MOST_PAIRS = 6


class Advice(BaseModel):
    kind: Literal[
        "never",
        "dead_end",
        "colors",
        "contradictions",
        "empty",
        "noise",
        "copies",
        "seam",
        "heights",
        "sample",
        "no_map",
    ]
    message: str
    tiles: list[int] = []
    """Those concerned, as indices."""


def _named(rules: Rules, tiles: Sequence[int]) -> str:
    return listing([repr(str(rules.tiles[tile])) for tile in tiles])


def _shown_by(rules: Rules, patterns: Flags) -> Flags:
    return np.isin(np.arange(len(rules.tiles)), rules.patterns[patterns])


def on_rules(rules: Rules) -> Iterator[Advice]:
    usable = rules.weights > 0
    if not rules.learnt:  # what lies on a sample's edge is a dead end too, and no fault
        yield from _dead_ends(rules)
    lost = np.flatnonzero(_shown_by(rules, usable) & ~_shown_by(rules, rules.endless())).tolist()
    if lost and rules.ground is None and rules.heights is None:
        message = f"{_named(rules, lost)} can never appear, except near an edge: every way on leads to a dead end."
        if rules.learnt:
            message += " To have them anywhere, draw them once more, away from the sample's edges."
        yield Advice(kind="never", message=message, tiles=lost)
    if placed := np.flatnonzero(_shown_by(rules, ~usable)).tolist():
        message = f"With weight 0, {_named(rules, placed)} can never appear unless placed."
        yield Advice(kind="never", message=message, tiles=placed)


def _dead_ends(rules: Rules) -> Iterator[Advice]:
    """The ground and the sky of a 3D map are meant to end, so they are left to `on_start`."""
    usable = rules.weights > 0
    for side in range(min(4, len(rules.sides)) if rules.dimensions == 3 else len(rules.sides)):
        if tiles := np.flatnonzero(usable & ~rules.allowed_beside(usable, opposite(side))).tolist():
            message = f"Nothing may lie on the {rules.sides[side]} side of {_named(rules, tiles)}, so only an edge of "
            yield Advice(kind="dead_end", message=f"{message}the map can. Check the sockets or pairs.", tiles=tiles)


def on_start(rules: Rules, possible: Flags, known: Sequence[Advice]) -> Iterator[Advice]:
    """Of a tile set. `possible` has the tiles that some cell may hold before any decision."""
    told = {tile for advice in known for tile in advice.tiles}
    if lost := [tile for tile in np.flatnonzero(~possible).tolist() if tile not in told]:
        message = f"{_named(rules, lost)} can never appear in this map: no cell has room for what must lie beside it."
        yield Advice(kind="never", message=f"{message} Check the sockets or pairs.", tiles=lost)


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


def on_trials(own: Measured, remedy: Remedy | None) -> Iterator[Advice]:
    if remedy:
        cure = f"{remedy} did better."
    elif own.rules.learnt:
        cure = "No other setting did better. Draw a larger sample, in which the same parts meet in more ways."
    else:
        cure = "No other setting did better. Add tiles or pairs, so that they can meet in more ways."
    for finding in own.findings:
        yield Advice(kind=finding, message=f"{_finding(own, finding)} {cure}")


def _finding(own: Measured, finding: Finding) -> str:
    trials, found = own.trials, own.likeness
    if finding == "contradictions":
        return f"{trials.runs - trials.solved} of {trials.runs} short trial runs found no map."
    if finding == "empty" or not found:
        return f"Results will be nearly empty: one tile takes {trials.commonest:.0%} of them."
    if finding == "seam":
        return "The sample's opposite edges do not match, and results will show that seam."
    if finding == "heights":
        return "The sample is a side view, and results will not keep its ground below its sky."
    if finding == "copies":
        return f"Results will be mere copies: {found.copied:.0%} of their 8x8 windows are in the sample."
    if found.familiar is None:
        return f"Results will look like noise: tiles clump only {found.clumping:.0%} as much as in the sample."
    return f"Results will look like noise: only {found.familiar:.0%} of their 3x3 windows are in the sample."
