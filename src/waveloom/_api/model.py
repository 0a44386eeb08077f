"""Loading a model."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

from .._errors import BadInput, within
from .._model.rules import Rules
from .._model.tiles import Tile
from .._recipe.modelling import rules_of
from .._recipe.reading import overridden, read_recipe, recipe_path
from .._recipe.schema import Learning, Recipe

File = str | os.PathLike[str] | NDArray[Any]
Source = File | Sequence[File]


class Model:
    """The rules, learnt or declared, and the settings that came with them. `load` makes one."""

    def __init__(self, _rules: Rules, _recipe: Recipe, _origin: object) -> None:
        self._rules, self._recipe, self._origin = _rules, _recipe, _origin

    @property
    def tiles(self) -> tuple[Tile, ...]:
        """What a map's grid indexes."""
        return self._rules.tiles

    @property
    def patterns(self) -> int:
        """How many things the solver chooses between."""
        return len(self._rules.patterns)

    def __repr__(self) -> str:
        return f"<Model of {len(self.tiles)} tiles and {self.patterns} patterns>"


def load(source: Source | None = None, **options: Any) -> Model:
    """Makes a model from a sample or several, a tile set, a recipe, or the name of a built-in example.

    The options are a recipe's keys, and override it. Those that concern a map, such as `size`, become
    the model's defaults. With `tiles`, no source is needed.
    """
    if path := recipe_path(source):
        recipe = overridden(read_recipe(path), options)
    else:
        recipe = overridden(Recipe(), {**options, "source": source})
    with within(path or ""):
        return Model(rules_of(recipe), recipe, path or "")


def configured(model: Model | Source, options: Mapping[str, Any]) -> Model:
    """A model with these options as its settings."""
    if not isinstance(model, Model):
        return load(model, **options)
    for key in sorted(options.keys() & Learning.model_fields):
        raise BadInput(f"{key} changes the model itself. Give it to `load`.")
    return Model(model._rules, overridden(model._recipe, options), model._origin)
