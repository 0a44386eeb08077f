"""Loading a model."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Unpack

from numpy.typing import NDArray

from .._errors import BadInput, within
from .._formats import read_source
from .._grid import Grid
from .._model.limits import MAX_DEPTH
from .._model.rules import Rules
from .._model.tiles import Sample, Tile, TileGrid, number_tiles
from .._recipe.modelling import rules_of, sources_of
from .._recipe.options import File, Options
from .._recipe.reading import overridden, read_recipe, recipe_path
from .._recipe.schema import Learning, Recipe
from .auto import choose

Source = File | Sequence[File]

_LEARNING = frozenset(Learning.model_fields)
_CHOSEN = ("n", "periodic_input", "side_view", "whole", "resemble")


class Sketch(NamedTuple):
    """A coarse map that was drawn."""

    tiles: tuple[Tile, ...]
    grid: TileGrid


class Model:
    """The rules, learnt or declared, and the settings that came with them. `load` makes one."""

    def __init__(
        self,
        _rules: Rules,
        _recipe: Recipe,
        _origin: object,
        _coarse: "Model | Sketch | None",
        _given: Recipe | None = None,
        _complaint: str | None = None,
    ) -> None:
        self._rules, self._recipe, self._origin, self._coarse = _rules, _recipe, _origin, _coarse
        self._given, self._complaint = _given, _complaint  # the recipe before `auto` chose, and what it found wanting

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


def load(source: Source | None = None, **options: Unpack[Options]) -> Model:
    """Makes a model from a sample or several, a tile set, a recipe, or the name of a built-in example.

    The options are a recipe's keys, and override it. Those that concern a map, such as `size`, become
    the model's defaults. With `tiles`, no source is needed.
    """
    if path := recipe_path(source):
        recipe = overridden(read_recipe(path), options)
    else:
        recipe = overridden(Recipe(), {**options, "source": source})
    return model_of(recipe, path or "")


def model_of(recipe: Recipe, origin: object, depth: int = 0, quiet: bool = False) -> Model:
    with within(origin):
        sources, given, complaint = sources_of(recipe), None, None
        samples = [source for source in sources if isinstance(source, Sample)]
        if samples and len(samples) == len(sources) and _is_auto(recipe, samples):
            given = recipe
            recipe, rules, complaint = choose(given, samples)
        else:
            rules = rules_of(recipe, sources)
        if complaint and not quiet:
            logging.getLogger("waveloom").warning("%s", complaint)
        with within("coarse"):
            coarse = None if recipe.coarse is None else _coarse(recipe.coarse, depth + 1)
    return Model(rules, recipe, origin, coarse, given, complaint)


def _is_auto(recipe: Recipe, samples: Sequence[Sample]) -> bool:
    untuned = not recipe.model_fields_set & {"model", "n", "periodic_input"}
    return recipe.model == "auto" or (untuned and all(sample.is_scene for sample in samples))


def without_auto(model: Model) -> Model | None:
    """The model that its recipe gives with the defaults, if `auto` chose others. The tiles are the same."""
    if model._given is None or all(getattr(model._recipe, key) == getattr(model._given, key) for key in _CHOSEN):
        return None
    try:
        return Model(rules_of(model._given), model._given, model._origin, model._coarse)
    except BadInput:  # too many patterns
        return None


def wraps_upwards(model: Model) -> bool:
    return Grid.of_size((2,) * model._rules.dimensions, model._recipe.periodic).wraps[0]


def fit_to_wrap(model: Model) -> Model:
    """A side view has a top and a bottom. Unless the user asked for `auto`, it may not cost them a map without."""
    if model._given and not model._given.model and model._recipe.side_view and not model._given.side_view:
        return without_auto(model) or model
    return model


def _coarse(given: Recipe | Path | NDArray[Any], depth: int) -> Model | Sketch:
    if depth > MAX_DEPTH:
        raise BadInput(f"there are over {MAX_DEPTH} levels. Check that no recipe is its own coarse map.")
    if isinstance(given, Recipe):
        coarse: Model | Sketch = model_of(given, "coarse", depth)
    elif isinstance(given, Path) and given.suffix.lower() == ".toml":
        coarse = model_of(read_recipe(given), given, depth)
    elif isinstance(drawn := read_source(given), Sample):
        tiles, [grid] = number_tiles([drawn])
        coarse = Sketch(tiles, grid)
    else:
        raise BadInput("it is a tile set. Give a drawn map, or a recipe that has the tile set as its source.")
    if (coarse._rules.dimensions if isinstance(coarse, Model) else coarse.grid.ndim) != 2:
        raise BadInput("it is 3D. Give a 2D plan; its zones reach from the ground to the sky.")
    return coarse


def configured(model: Model | Source, options: Mapping[str, Any]) -> Model:
    """A model with these options as its settings."""
    if not isinstance(model, Model):
        return load(model, **options)
    for key in sorted(options.keys() & _LEARNING):
        raise BadInput(f"{key} changes the model itself. Give it to `load`.")
    recipe, given = overridden(model._recipe, options), model._given and overridden(model._given, options)
    return Model(model._rules, recipe, model._origin, model._coarse, given, model._complaint)
