"""A map that was learnt from LDtk as a scene, with the tiles that its auto-layers place."""

import functools
import itertools
import math
from collections import defaultdict

import numpy as np
from PIL import Image

from ..._model.tiles import Tile, TileMap
from ..._render.picture import check_atlas_size
from ..documents import Json
from ..image import Cell
from ..ldtk.entities import Entity
from ..ldtk.instances import add_entities
from ..ldtk.level import Content, Stack, contents, entities_in, faded, obstacle
from ..ldtk.sprites import draw_entity
from . import from_plain
from .scene import Layer, Object, ObjectLayer, Part, Scene, Sprite, is_solid, outline

_Cut = tuple[int, int, float, int, int]  # a tile, its flips and alpha, and its x and y from a cell's corner
_LONGEST_SPRITE = 1024  # A longer entity marks a region.


def scene_of(tilemap: TileMap, home: Stack) -> Scene:
    """Tiles that LDtk itself could not hold, such as those turned by a quarter, stay as one layer."""
    entities = _entities(tilemap, home)
    if obstacle(tilemap):
        flat = from_plain.scene_of(tilemap)
        return flat._replace(layers=[*flat.layers, *entities.values()])
    layers = list[Layer | ObjectLayer]()
    for content in contents(tilemap, home)[::-1]:
        if content.layer.name in entities:
            layers.append(entities[content.layer.name])
        elif content.placed or content.values.any():
            layers.append(_layer(content, home, tilemap.grid.shape))
    return Scene(Cell(home.side, home.side), layers)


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
        solid = is_solid(tile.tags) and (value or layer.kind == "Tiles")  # Auto-layers also draw outside the walls.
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


def _entities(tilemap: TileMap, home: Stack) -> dict[str, ObjectLayer]:
    """By name, bottom first. They are added to a bare level, which mends their points and references."""
    project, cast, (height, width) = home.project, entities_in(tilemap, home), tilemap.grid.shape
    layers = [layer for layer in project.layers[::-1] if layer.kind == "Entities"]
    filled: list[Json] = [
        {
            "__identifier": layer.name,
            "__gridSize": layer.side,
            "__cWid": -(-width * home.side // layer.side),
            "__cHei": -(-height * home.side // layer.side),
            "iid": layer.iid,
            "entityInstances": [],
        }
        for layer in layers
    ]
    level = {"identifier": "The scene", "iid": str(tilemap.seed), "worldX": 0, "worldY": 0, "layerInstances": filled}
    add_entities(level, cast, project)
    examples = {_look(one.entity.raw): one.entity for one in cast.placements}
    sprites = {look: _sprite(entity) for look, entity in examples.items()}
    found = {}
    for layer, node in zip(layers, filled, strict=True):
        definition = project.definitions[layer.layer_def_uid]
        if objects := [_object(raw, examples[_look(raw)], sprites[_look(raw)]) for raw in node["entityInstances"]]:
            offset = definition.px_offset_x, definition.px_offset_y
            found[layer.name] = ObjectLayer(layer.name, objects, layer.visible, offset)
    return found


def _look(raw: Json) -> str:
    return repr([raw.get(key) for key in ("defUid", "width", "height", "__pivot", "__tile")])


def _object(raw: Json, like: Entity, sprite: Sprite | None) -> Object:
    fields = {field["__identifier"]: field.get("__value") for field in raw["fieldInstances"]}
    area = (outline(Cell(1, 1)) + 0.5 - like.instance.pivot) * like.instance.size
    name, metadata = like.definition.identifier, {"id": raw["iid"], "properties": fields}
    return Object(name, name, tuple(raw["px"]), metadata, areas=[area], sprite=sprite)


def _sprite(entity: Entity) -> Sprite | None:
    """An entity with no tile is only a mark in the editor."""
    (width, height), (across, down) = entity.instance.size, entity.instance.pivot
    if entity.instance.tile is None or max(width, height) > _LONGEST_SPRITE:
        return None
    picture, (x, y) = Image.new("RGBA", (width, height)), (math.ceil(across * width), math.ceil(down * height))
    draw_entity(picture, entity, (x, y))
    return Sprite(np.array(picture), (-x, -y), (width, height))
