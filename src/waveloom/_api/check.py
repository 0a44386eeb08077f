"""Judging any map."""

from pathlib import Path
from typing import Any

import numpy as np

from .._errors import BadInput
from .._formats import read_map
from .._model.check import Violation, positions, rule_violations
from .model import File, Model, Source, configured


def check(model: Model | Source, map: File, /, **options: Any) -> list[Violation]:
    """Every way in which a map breaks the model's rules; an empty list if there is none.

    The map is a file, an array of tile names, or an array of indices such as `Result.grid`. Give
    `periodic=True` to check that it wraps, and `scale` for a picture that was saved with one.
    """
    model = configured(model, options)
    rules, recipe = model._rules, model._recipe
    source = map if isinstance(map, np.ndarray) else Path(map)
    grid, name = (read_map(source, rules.tiles, recipe.scale), source if isinstance(source, Path) else "the array")
    if grid.ndim != rules.dimensions:
        raise BadInput(f"{name}: the map is {grid.ndim}D, but the model is {rules.dimensions}D. Check it as .json.")
    if min(grid.shape) < rules.n and not recipe.periodic:
        raise BadInput(f"{name}: the map is too small for a window {rules.n} wide. Use a smaller -n.")
    strangers = [Violation(position, "the model has no such tile") for position in positions(grid < 0)]
    return [*strangers, *rule_violations(rules, grid, (recipe.periodic,) * grid.ndim)]
