"""From a recipe's `drawn`, `mask` and their companions to a canvas."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._constraints.board import FREE, Board, Canvas
from .._errors import BadInput, listing, unknown, within
from .._formats import read_map
from .._formats.image import greys
from .._grid import Grid, Stagger
from .._model.names import composed
from .._model.rules import Rules
from .._model.tiles import BLANK, Original, Tile, TileGrid
from .modelling import reading_of
from .schema import Recipe

_HOLES = ("?", "#00000000", "")  # unless the model has a tile of that name
_BLANKS = (" ", "#00000000", "")


class Drawing(NamedTuple):
    grid: TileGrid  # with its holes FREE
    source: object  # as in `Sample`


def read_drawing(recipe: Recipe, rules: Rules) -> tuple[Rules, Drawing | None]:
    """The drawn map, and the rules with any tiles that only it or the mask has."""
    if recipe.mask is not None and not any(tile.name in _BLANKS for tile in rules.tiles):
        rules = replace(rules, tiles=(*rules.tiles, BLANK))
    if recipe.drawn is None:
        for key in "hole", "reroll", "offset", "repair":
            if getattr(recipe, key):
                raise BadInput(f"{key} works on a map of your own. Give one with --drawn.")
        return rules, None
    grid, others, read = read_map(recipe.drawn, rules.tiles, 1, reading_of(recipe))
    source = read.source if read else None
    with within(recipe.drawn if isinstance(recipe.drawn, Path) else "drawn"):
        if grid.ndim != rules.dimensions:
            raise BadInput(f"it is {grid.ndim}D, but the model is {rules.dimensions}D. Give it as .json.")
        if isinstance(recipe.drawn, np.ndarray):
            check_indices(recipe.drawn, grid, rules)
        holes = holes_among(recipe.hole, rules.tiles, others)
    if recipe.scale > 1 and _is_enlarged(grid, recipe.scale):
        logging.getLogger("waveloom").warning("The drawn map looks enlarged, but is read at scale 1.")
    tiles = (*rules.tiles, *others)
    numbers = np.where(holes, FREE, np.arange(len(tiles)))
    kept = [number for number in range(len(rules.tiles), len(tiles)) if not holes[number]]
    if recipe.repair:  # which replaces the tiles that the model lacks
        return rules, Drawing(np.append(numbers, FREE).astype(np.int32)[grid], source)
    if strangers := [repr(str(tiles[number])) for number in kept if tiles[number].name not in _BLANKS]:
        logging.getLogger("waveloom").warning("The model lacks %s, so anything may touch it.", listing(strangers))
    numbers[kept] = len(rules.tiles) + np.arange(len(kept))
    rules = replace(rules, tiles=(*rules.tiles, *(tiles[number] for number in kept))) if kept else rules
    return rules, Drawing(np.append(numbers, FREE).astype(np.int32)[grid], source)


def check_indices(array: NDArray[Any], grid: TileGrid, rules: Rules) -> None:
    """Refuses one that is too high to mean a tile."""
    if (grid < 0).any() and (beyond := array[grid < 0].max(initial=0)):
        advice = "Give indices into the model's tiles with -1 for a hole, or give names as strings."
        raise BadInput(f"it holds {beyond}, but the model has {len(rules.tiles)} tiles. {advice}")


def holes_among(hole: str | None, known: Sequence[Tile], others: Sequence[Tile]) -> list[bool]:
    """Which tiles are to be filled in. The mask puts its own blanks back."""
    names = [tile.name for tile in (*known, *others)]
    if hole is not None and hole not in names:
        hole = hole.lower() if hole.startswith("#") else composed(hole)
        if others and hole not in names:
            raise unknown("hole", hole, [tile.name for tile in others])
    marks = _HOLES if hole is None else [hole]
    return [tile.name == hole or tile is BLANK for tile in known] + [tile.name in marks for tile in others]


def _is_enlarged(grid: TileGrid, scale: int) -> bool:
    small = grid[..., ::scale, ::scale]
    return bool(np.ptp(small)) and np.array_equal(small.repeat(scale, -1).repeat(scale, -2), grid)


def sites_of(recipe: Recipe, size: tuple[int, ...], stagger: Stagger | None) -> Grid:
    """A side view wraps only sideways."""
    sites = Grid.of_size(size, recipe.periodic, stagger)
    return replace(sites, wraps=(False, *sites.wraps[1:])) if recipe.side_view else sites


def board_of(recipe: Recipe, rules: Rules, sites: Grid, drawing: Drawing | None) -> Board:
    if drawing is None and recipe.mask is None:
        return Board(rules, sites)
    kept, guide = np.full(sites.shape, FREE, np.int32), None
    if drawing is not None:
        box = _offset(recipe, sites.shape, drawing) + drawing.grid.shape[::-1]
        with within("drawn"):
            kept[sites.box(box)] = drawing.grid.ravel()
    if recipe.reroll:
        with within("reroll"):
            kept[sites.box(recipe.reroll)] = FREE
    if recipe.repair:
        kept, guide = np.full_like(kept, FREE), kept
    with within("mask"):
        inside = np.ones(sites.shape, bool) if recipe.mask is None else greys(recipe.mask, sites.shape) >= 128
    if not inside.all():
        kept[~inside] = next(number for number, tile in enumerate(rules.tiles) if tile.name in _BLANKS)
    return Board(rules, sites, Canvas(kept, inside, guide))


def _offset(recipe: Recipe, shape: tuple[int, ...], drawing: Drawing) -> tuple[int, ...]:
    spare = [length - drawn for length, drawn in zip(shape, drawing.grid.shape, strict=True)][::-1]
    return recipe.offset or tuple(max(0, cells // 2) for cells in spare)


def original_of(recipe: Recipe, drawing: Drawing, canvas: Canvas, finished: TileGrid) -> Original:
    drawn = canvas.kept if canvas.guide is None else canvas.guide
    return Original(drawing.source, _offset(recipe, finished.shape, drawing), (drawn != finished) | ~canvas.inside)
