"""Other settings, each tried before it is advised."""

import contextlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from .._api.choices import flags_of, settings_of
from .._api.model import Model, model_of
from .._api.trial import Report
from .._errors import BadInput
from .._recipe.reading import overridden
from .._recipe.schema import Recipe
from .trials import Measured, measure

_RUNS = 3


class Remedy(NamedTuple):
    keys: dict[str, Any]  # none of which is in force already
    measured: Measured

    def __str__(self) -> str:
        return " ".join(flags_of(self.keys))


def find_remedy(model: Model, own: Measured, report: Report = None) -> Remedy | None:
    """The first that leaves no fault. Curing only some would send the user from one fault to the next."""
    for keys in _candidates(model, own):
        with contextlib.suppress(BadInput):  # too many patterns, or a sample that is smaller than the window
            measured = measure(_with(model, keys), report, _RUNS)
            if not measured.findings:
                return Remedy(keys, measured)
    return None


def with_auto(model: Model) -> Model:
    """As if `--model auto` were added to the command."""
    return _with(model, {"model": "auto"})


def _with(model: Model, keys: dict[str, Any]) -> Model:
    """As the user would get it, by adding flags to those that they gave."""
    return model_of(overridden(model._given or model._recipe, keys), model._origin, quiet=True)


def _candidates(model: Model, own: Measured) -> Iterator[dict[str, Any]]:
    """The smallest changes first."""
    rules, recipe, findings = model._rules, model._recipe, own.findings
    in_force = settings_of(model) | {"symmetry": rules.symmetry, "rarity": recipe.rarity}
    changes: list[dict[str, Any]] = []
    if "seam" in findings:
        changes.append({"periodic_input": False})
    if "heights" in findings:
        changes.append({"side_view": True})
    if rules.learnt and not rules.stagger:
        if "noise" in findings:
            changes += [{"model": "overlapping", "n": n} for n in range(max(2, rules.n + 1), 5)]
        if "copies" in findings or "contradictions" in findings:
            changes += [{"n": n} for n in range(rules.n - 1, 1, -1)] + [{"symmetry": 2}, {"symmetry": 8}]
    changes.append({"resemble": 1})
    if rules.learnt:
        unset = {key: getattr(recipe, key) for key in recipe.model_fields_set - {"n", *settings_of(model)}}
        changes.append(settings_of(model_of(Recipe.model_construct(**unset, model="auto"), "", quiet=True)))
    else:
        changes.append({"rarity": 0.5})
    for keys in changes:
        if new := {key: value for key, value in keys.items() if in_force.get(key) != value}:
            yield new
