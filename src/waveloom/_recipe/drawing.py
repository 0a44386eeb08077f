"""From a recipe's `drawn`, `mask` and their companions to a canvas."""

import logging
from dataclasses import replace
from pathlib import Path

import numpy as np

from .._constraints.board import FREE, Board, Canvas
from .._errors import BadInput, listing, within
from .._formats import read_map
from .._formats.format import Reading
from .._formats.image import greys
from .._grid import Grid
from .._model.rules import Rules
from .._model.tiles import Tile, TileGrid
from .schema import Recipe

_HOLES = ("?", "#00000000", "")  # unless the model has a tile of that name
_BLANKS = (" ", "#00000000", "")
_BLANK = Tile(" ", art=np.zeros((1, 1, 4), np.uint8))


def read_drawing(recipe: Recipe, rules: Rules) -> tuple[Rules, TileGrid | None]:
    """The drawn map with its holes FREE, and the rules with any tiles that only it has."""
    if recipe.drawn is None:
        for key in "hole", "reroll", "offset", "repair":
            if getattr(recipe, key):
                raise BadInput(f"{key} works on a map of your own. Give one with --drawn.")
        return rules, None
    grid, others = read_map(recipe.drawn, rules.tiles, 1, Reading(layers=recipe.layers))
    with within(recipe.drawn if isinstance(recipe.drawn, Path) else "drawn"):
        if grid.ndim != rules.dimensions:
            raise BadInput(f"it is {grid.ndim}D, but the model is {rules.dimensions}D. Give it as .json.")
    tiles = (*rules.tiles, *others)
    holes = [tile.name == recipe.hole for tile in rules.tiles]
    holes += [tile.name in (_HOLES if recipe.hole is None else [recipe.hole]) for tile in others]
    numbers = np.where(holes, FREE, np.arange(len(tiles)))
    kept = [number for number in range(len(rules.tiles), len(tiles)) if not holes[number]]
    if recipe.repair:  # which replaces the tiles that the model lacks
        return rules, np.append(numbers, FREE).astype(np.int32)[grid]
    if strangers := [repr(str(tiles[number])) for number in kept if tiles[number].name not in _BLANKS]:
        logging.getLogger("waveloom").warning("The model lacks %s, so anything may touch it.", listing(strangers))
    numbers[kept] = len(rules.tiles) + np.arange(len(kept))
    rules = replace(rules, tiles=(*rules.tiles, *(tiles[number] for number in kept))) if kept else rules
    return rules, np.append(numbers, FREE).astype(np.int32)[grid]


def board_of(recipe: Recipe, rules: Rules, sites: Grid, drawing: TileGrid | None) -> Board:
    if drawing is None and recipe.mask is None:
        return Board(rules, sites)
    kept, guide = np.full(sites.shape, FREE, np.int32), None
    if drawing is not None:
        spare = [length - drawn for length, drawn in zip(sites.shape, drawing.shape, strict=True)][::-1]
        offset = recipe.offset or tuple(max(0, cells // 2) for cells in spare)
        with within("drawn"):
            kept[sites.box(offset + drawing.shape[::-1])] = drawing.ravel()
    if recipe.reroll:
        with within("reroll"):
            kept[sites.box(recipe.reroll)] = FREE
    if recipe.repair:
        kept, guide = np.full_like(kept, FREE), kept
    with within("mask"):
        inside = np.ones(sites.shape, bool) if recipe.mask is None else greys(recipe.mask, sites.shape) >= 128
    if not inside.all():
        if not any(tile.name in _BLANKS for tile in rules.tiles):
            rules = replace(rules, tiles=(*rules.tiles, _BLANK))
        kept[~inside] = next(number for number, tile in enumerate(rules.tiles) if tile.name in _BLANKS)
    return Board(rules, sites, Canvas(kept, inside, guide))
