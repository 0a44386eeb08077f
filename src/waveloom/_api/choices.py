"""Settings in the words of the command line."""

from collections.abc import Mapping
from typing import Any

from .model import Model


def settings_of(model: Model) -> dict[str, Any]:
    """The value that is in force for each key that `auto` chooses, and for the others that advice may name."""
    rules, recipe = model._rules, model._recipe
    keys: dict[str, Any] = {"model": "overlapping", "n": rules.n} if rules.n > 1 else {"model": "adjacent"}
    return keys | {key: getattr(recipe, key) for key in ("periodic_input", "side_view", "whole", "resemble")}


def chosen_flags(model: Model) -> list[str]:
    """With these in place of `auto`, a seed gives the same map."""
    keys = settings_of(model)
    return flags_of({key: value for key, value in keys.items() if value or key == "periodic_input"})


def flags_of(keys: Mapping[str, Any]) -> list[str]:
    words = []
    for key, value in keys.items():
        name = key.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{name}" if value else f"--no-{name}")
        else:
            words += [f"-{name}" if len(name) == 1 else f"--{name}", value if isinstance(value, str) else f"{value:g}"]
    return words
