"""A map that was learnt from LDtk as a scene, with the tiles that its auto-layers place."""

import functools
import itertools
from collections import defaultdict

import numpy as np
from PIL import Image

from ..._model.tiles import Tile, TileMap
from ..._render.picture import check_atlas_size
from ..image import Cell
from ..ldtk.level import Content, Stack, contents, faded
from .scene import Layer, Part, Scene, is_solid, outline

_Cut = tuple[int, int, float, int, int]  # a tile, its flips and alpha, and its x and y from a cell's corner


def scene_of(tilemap: TileMap, home: Stack) -> Scene:
    drawn = [content for content in contents(tilemap, home)[::-1] if content.placed or content.values.any()]
    return Scene(Cell(home.side, home.side), [_layer(content, home, tilemap.grid.shape) for content in drawn])


def _layer(content: Content, home: Stack, shape: tuple[int, ...]) -> Layer:
    layer, side = content.layer, home.side
    definition = home.project.definitions[layer.layer_def_uid]
    values = content.values if layer.side == side else np.zeros(shape, np.int32)
    meanings = {value.value: value for value in definition.int_grid_values}
    cuts, grid = _cuts(content, home, shape), np.zeros(shape, np.int32)
    numbers: dict[tuple[int, tuple[_Cut, ...]], int] = {(0, ()): 0}
    for y, x in sorted({*cuts, *map(tuple, np.argwhere(values).tolist())}):
        grid[y, x] = numbers.setdefault((int(values[y, x]), tuple(cuts.get((y, x), ()))), len(numbers))
    check_atlas_size(len(numbers) * side**2, 1)

    @functools.cache
    def picture(tile: int, flips: int, alpha: float) -> Image.Image:
        return faded(home.project.sheets[layer.tileset].cut(tile, flips), alpha)

    def part(value: int, stack: tuple[_Cut, ...]) -> Part:
        meaning, art = meanings.get(value), Image.new("RGBA", (side, side))
        if meaning and (layer.tileset is None or not definition.auto_rule_groups):
            art.paste(meaning.color, (0, 0, side, side))
        for number, flips, alpha, x, y in stack:
            art.alpha_composite(picture(number, flips, alpha), (x, y))
        words = [meaning.identifier] if meaning and meaning.identifier else []
        name = f"{layer.name}:{words[0] if words else value or stack[-1][0]}"
        tile = Tile(name, tags=frozenset([layer.name, *words]), art=np.array(faded(art, layer.opacity)))
        assert tile.art is not None
        solid = is_solid(tile) and (value or layer.kind == "Tiles")  # Auto-layers also draw outside the walls.
        return Part(tile, tile.art, shapes=[outline(Cell(side, side))] if solid else [])

    parts = [None, *itertools.starmap(part, list(numbers)[1:])]
    return Layer(layer.name, grid, parts, layer.visible, (definition.px_offset_x, definition.px_offset_y))


def _cuts(content: Content, home: Stack, shape: tuple[int, ...]) -> dict[tuple[int, int], list[_Cut]]:
    """What is drawn in each cell, bottom first. LDtk stacks tiles and shifts them off the grid, and Godot cannot."""
    cuts, side = defaultdict(list), home.side
    for one in content.placed:
        size = home.project.sheets[content.layer.tileset].tileset.tile_grid_size
        rows = range(max(one.y // side, 0), min((one.y + size - 1) // side + 1, shape[0]))
        columns = range(max(one.x // side, 0), min((one.x + size - 1) // side + 1, shape[1]))
        for y, x in itertools.product(rows, columns):
            cuts[y, x].append((one.tile, one.flips, one.alpha, one.x - x * side, one.y - y * side))
    return cuts
