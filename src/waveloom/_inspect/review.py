"""A line about a map that came out poor, or not at all."""

from .._api.model import Model
from .._errors import BadInput, listing
from .._model.likeness import likeness
from .._model.tiles import TileGrid

_WORDS = {
    "empty": "is much barer than the sample",
    "copies": "mostly copies the sample",
    "seam": "shows the seam where the sample's opposite edges meet",
    "heights": "does not keep the sample's ground below its sky",
}


def review(model: Model, grid: TileGrid | None) -> str | None:
    """It points to `auto` only after `auto` has done better in a trial."""
    rules, recipe = model._rules, model._recipe
    if not rules.learnt or model._given or recipe.drawn is not None or recipe.mask is not None:
        return None
    if grid is None:
        faults, fault = [], "No map was found"
    else:
        faults = [fault for fault in likeness(rules, grid).faults if fault in _WORDS]
        if recipe.constraints or recipe.preferences or recipe.zones:  # which may ask for a bare or a rigid map
            faults = [fault for fault in faults if fault == "seam"]
        if "periodic_input" in recipe.model_fields_set or recipe.ground:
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
