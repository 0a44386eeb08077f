"""Judging any map."""

import logging
import os
from pathlib import Path
from typing import Any

import numpy as np

from .._constraints.brief import Brief
from .._errors import BadInput, within
from .._formats import read_map
from .._formats.format import Reading
from .._grid import Grid
from .._model.check import Violation
from .._recipe.drawing import board_of, read_drawing
from .coarse import zoning_of
from .model import File, Model, Source, configured


def check(model: Model | Source, map: File, /, **options: Any) -> list[Violation]:
    """Every way in which a map breaks the model's rules or constraints; an empty list if there is none.

    The map is a file, an array of tile names, or an array of indices such as `Result.grid`. Give
    `periodic=True` to check that it wraps, and `scale` for a picture that was saved with one.
    """
    model = configured(model, options)
    recipe = model._recipe
    rules, drawing = read_drawing(recipe, model._rules)
    if not isinstance(map, str | os.PathLike | np.ndarray):
        raise BadInput(f"a {type(map).__name__} cannot be checked. Give a path or a NumPy array, such as Result.grid.")
    source = map if isinstance(map, np.ndarray) else Path(map)
    grid, _, stagger = read_map(source, rules.tiles, recipe.scale, Reading(layers=recipe.layers))
    with within(source if isinstance(source, Path) else "the array"):
        if grid.ndim != rules.dimensions:
            raise BadInput(f"the map is {grid.ndim}D, but the model is {rules.dimensions}D. Check it as .json.")
        if min(grid.shape) < rules.n and not recipe.periodic:
            raise BadInput(f"the map is too small for a window {rules.n} wide. Use a smaller -n.")
    stagger = rules.stagger._replace(odd=stagger.odd) if rules.stagger and stagger else rules.stagger
    board = board_of(recipe, rules, Grid.of_size(grid.shape[::-1], recipe.periodic, stagger), drawing)
    zoning = None
    if recipe.zones and recipe.seed is None:
        logging.getLogger("waveloom").warning("The zones depend on the seed, so they are not checked. Give --seed.")
    elif recipe.zones and recipe.seed is not None:
        from .run import make_coarse  # which loads the solver

        zoning = zoning_of(model, board, recipe.seed, make_coarse)
    brief = Brief(board.rules, board.sites, board.canvas, recipe.constraints, origin=model._origin, zoning=zoning)
    return list(brief.violations(np.where(grid < len(rules.tiles), grid, -1)))
