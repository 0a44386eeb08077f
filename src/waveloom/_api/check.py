"""Judging any map."""

import contextlib
import logging
import os
from pathlib import Path
from typing import Unpack

import numpy as np

from .._constraints.spec import Spec
from .._errors import BadInput, within
from .._formats import read_map
from .._model.check import Violation
from .._recipe.drawing import board_of, read_drawing, sites_of
from .._recipe.modelling import reading_of
from .._recipe.options import File, Options
from .._recipe.prefabs import read_prefabs
from .coarse import zoning_of
from .model import Model, Source, configured, fit_to_wrap, without_auto, wraps_upwards
from .run import make_coarse


def check(model: Model | Source, map: File, /, **options: Unpack[Options]) -> list[Violation]:
    """Every way in which a map breaks the model's rules or constraints; an empty list if there is none.

    The map is a file, an array of tile names, or an array of indices such as `Result.grid`. Give
    `periodic=True` to check that it wraps, and `scale` for a picture that was saved with one. Under `auto`, a
    map may obey either the chosen settings or the defaults.
    """
    model = configured(model, options)
    model = fit_to_wrap(model) if wraps_upwards(model) else model
    violations = _violations(model, map)
    if violations and (usual := without_auto(model)):
        with contextlib.suppress(BadInput):  # the map may be too small for its windows
            return violations if _violations(usual, map) else []
    return violations


def _violations(model: Model, map: File) -> list[Violation]:
    recipe = model._recipe
    rules, drawing = read_drawing(recipe, model._rules)
    with within(model._origin):
        rules, constraints = read_prefabs(recipe, rules)
    if not isinstance(map, str | os.PathLike | np.ndarray):
        raise BadInput(f"a {type(map).__name__} cannot be checked. Give a path or a NumPy array, such as Result.grid.")
    source = map if isinstance(map, np.ndarray) else Path(map)
    grid, _, read = read_map(source, rules.tiles, recipe.scale, reading_of(recipe))
    with within(source if isinstance(source, Path) else "the array"):
        if grid.ndim != rules.dimensions:
            raise BadInput(f"the map is {grid.ndim}D, but the model is {rules.dimensions}D. Check it as .json.")
        if min(sites_of(recipe, grid.shape[::-1], None).windows(rules.n).shape) < 1:
            raise BadInput(f"the map is too small for a window {rules.n} wide. Use a smaller -n.")
    stagger = rules.stagger._replace(odd=read.stagger.odd) if rules.stagger and read and read.stagger else rules.stagger
    board = board_of(recipe, rules, sites_of(recipe, grid.shape[::-1], stagger), drawing)
    zoning = None
    if recipe.zones and recipe.seed is None:
        logging.getLogger("waveloom").warning("The zones depend on the seed, so they are not checked. Give --seed.")
    elif recipe.zones and recipe.seed is not None:
        zoning = zoning_of(model, board, recipe.seed, make_coarse)
    spec = Spec(board.rules, board.sites, board.canvas, constraints, origin=model._origin, zoning=zoning)
    return list(spec.violations(np.where(grid < len(rules.tiles), grid, -1)))
