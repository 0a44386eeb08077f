"""A line about a map that came out poor, or not at all."""

import numpy as np

from .._api.model import Model
from .._constraints.prefabs import Prefab
from .._errors import BadInput, listing
from .._model.likeness import likeness
from .._model.rules import Rules
from .._model.tiles import TileGrid
from .._model.tolerance import families

_WORDS = {
    "empty": "is much barer than the sample",
    "copies": "mostly copies the sample",
    "seam": "shows the seam where the sample's opposite edges meet",
    "heights": "does not keep the sample's ground below its sky",
}


def review(model: Model, grid: TileGrid | None) -> str | None:
    """It points to `auto` only after `auto` has done better in a trial."""
    rules, recipe = model._rules, model._recipe
    if not rules.learnt:
        return None if grid is None else _unused_tiles(rules, grid)
    if model._given or recipe.drawn is not None or recipe.mask is not None:
        return None
    if grid is None:
        faults, fault = [], "No map was found"
    else:
        faults = [fault for fault in likeness(rules, grid).faults if fault in _WORDS]
        if recipe.constraints or recipe.preferences or recipe.zones:  # which may ask for a bare or a rigid map
            faults = [fault for fault in faults if fault == "seam"]
        has_prefab = any(isinstance(rule, Prefab) for rule in recipe.constraints)  # whose pairs would pass for a seam
        if "periodic_input" in recipe.model_fields_set or recipe.ground or has_prefab:
            faults = [fault for fault in faults if fault != "seam"]
        if not faults and len(rules.tiles) > 1:
            return None
        fault = f"The map {listing([_WORDS[fault] for fault in faults])}"
    from .remedies import with_auto  # only a poor map pays for importing the trials
    from .trials import measure

    try:
        auto = with_auto(model)
    except BadInput:
        return None
    if auto._complaint:
        return auto._complaint
    if grid is None and not measure(model, runs=1).findings:  # so the model is not what failed
        return None
    left = set(measure(auto, runs=1).findings)
    return None if left & {"contradictions", *_WORDS} else f"{fault}. --model auto did better in a trial."


def _unused_tiles(rules: Rules, grid: TileGrid) -> str | None:
    """If most of a tile set leads to dead ends, or never joins the tiles that this map shows."""
    names = [tile.name for tile in rules.tiles]
    wanted = dict.fromkeys(name for name, weight in zip(names, rules.weights, strict=True) if weight > 0)
    shown = set(np.flatnonzero(np.isin(np.arange(len(names)), grid)).tolist())
    if 2 * len(wanted.keys() & {names[tile] for tile in shown}) >= len(wanted):
        return None
    usable = {names[tile] for tile in shown.union(*(one for one in families(rules) if not shown.isdisjoint(one)))}
    lost = [repr(name) for name in wanted if name not in usable]
    if 2 * len(lost) <= len(wanted):
        return None
    return (
        f"{len(lost)} of the {len(wanted)} tiles can never appear beside the others, except near an edge: "
        f"{listing(lost)}. Check their edges or sockets. A higher --symmetry may help, or for art a higher --tolerance."
    )
