"""Reads a recipe's prefabs, and adds them to the rules."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from .._constraints.prefabs import Prefab
from .._constraints.spec import Constraints
from .._errors import BadInput, entry, unknown, within
from .._formats import read_map
from .._grid import Orientation
from .._model.fragments import HOLE, with_fragments
from .._model.rules import Rules
from .._model.tiles import TileGrid
from .drawing import check_indices, holes_among, read_drawing
from .modelling import reading_of
from .schema import Recipe

_LARGEST = 4096  # cells


def read_prefabs(recipe: Recipe, rules: Rules) -> tuple[Rules, Constraints]:
    """The rules with the tiles and windows that only prefabs have, and the constraints with each prefab's shapes."""
    grids = {}
    for number, prefab in enumerate(recipe.constraints):
        if isinstance(prefab, Prefab):
            with within(entry("constraints", number)):
                rules, grid = _read(recipe, rules, prefab)
            grids[number] = _turned(rules, grid) if prefab.turn else [grid]
    if not grids:
        return rules, recipe.constraints
    _check_declared(recipe, rules, [turned[0] for turned in grids.values()])
    rules, shapes = with_fragments(rules, [grid for turned in grids.values() for grid in turned])
    left = iter(shapes)
    return rules, tuple(
        rule.shaped(tuple(itertools.islice(left, len(grids[number])))) if isinstance(rule, Prefab) else rule
        for number, rule in enumerate(recipe.constraints)
    )


def with_every_tile(recipe: Recipe, rules: Rules) -> Rules:
    """As a job of the recipe has them, with what its drawn map and its prefabs add."""
    return read_prefabs(recipe, read_drawing(recipe, rules)[0])[0]


def _check_declared(recipe: Recipe, rules: Rules, grids: Sequence[TileGrid]) -> None:
    """Beside a prefab, `tiles` may name one that no sample has. It must then be in a prefab."""
    used = {
        rules.tiles[number].name
        for grid in (*grids, *(grid for grid, _ in rules.samples))
        for number in np.unique(grid[grid != HOLE])
    }
    for name in recipe.tiles if rules.learnt else ():
        if name not in used:
            raise unknown("tile", name, used)


def _read(recipe: Recipe, rules: Rules, prefab: Prefab) -> tuple[Rules, TileGrid]:
    if rules.stagger:
        raise BadInput("a prefab needs a square grid. On a hexagonal or staggered map, use --drawn.")
    grid, others, _ = read_map(prefab.map, rules.tiles, 1, reading_of(recipe))
    holes = np.array([*holes_among(None, rules.tiles, others), True])
    with within(prefab.map if isinstance(prefab.map, Path) else "map"):
        if grid.ndim != rules.dimensions:
            raise BadInput(f"it is {grid.ndim}D, but the model is {rules.dimensions}D. Give it as .json.")
        if isinstance(prefab.map, np.ndarray):
            check_indices(prefab.map, grid, rules)
        if grid.size > _LARGEST:
            raise BadInput(f"it has {grid.size:,} cells, and the limit for a prefab is {_LARGEST:,}. Use --drawn.")
        if holes[grid].all():
            raise BadInput("it has only holes. Draw something in it.")
    strangers = [tile for tile, is_hole in zip(others, holes[len(rules.tiles) :], strict=False) if not is_hole]
    numbers = np.arange(len(holes))
    numbers[len(rules.tiles) :] = len(rules.tiles) - 1 + np.cumsum(~holes[len(rules.tiles) :])
    return replace(rules, tiles=(*rules.tiles, *strangers)), np.where(holes, HOLE, numbers).astype(np.int32)[grid]


def _turned(rules: Rules, grid: TileGrid) -> list[TileGrid]:
    """Each quarter turn that looks different. Seen from the side, it can only face the other way."""
    ways = (
        [Orientation(0, False), Orientation(0, True)] if rules.is_upright else [Orientation(n, False) for n in range(4)]
    )
    turned = [np.append(rules.images(way), HOLE).astype(np.int32)[way.of_array(grid)] for way in ways]
    return list({(one.shape, one.tobytes()): one for one in turned}.values())
