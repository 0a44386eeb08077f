"""Results as scenes."""

import math
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, PngImagePlugin

from ..._errors import BadInput
from ..._model.tiles import Pixels, TileMap
from ..._render.picture import atlas_advice
from ..format import warn
from ..image import png
from ..ldtk import level as ldtk
from ..tiled import stacks as tiled
from . import from_ldtk, from_plain, from_tiled
from .objects import ObjectNodes
from .scene import Layer, ObjectLayer, Part, Scene
from .syntax import Names, call, literal, node, quoted
from .tileset import TileSet

_LONGEST_SIDE = 32767  # cells are saved as int16
_MOST_CELLS = 4096 * 4096
_LONGEST_TEXTURE = 16384
_FARTHEST_Z = 4096
_MARK = b"Software\0Waveloom atlas"
_NO_ART = np.zeros((1, 1, 4), np.uint8)


def write(tilemap: TileMap, path: Path) -> dict[Path, bytes]:
    grid, scale = tilemap.grid, tilemap.scale
    if grid.ndim != 2:
        raise BadInput("a TileMapLayer is 2D, and this map is 3D. Save it as .glb, which Godot imports.")
    if max(grid.shape) > _LONGEST_SIDE or grid.size > _MOST_CELLS:
        limits = f"{_LONGEST_SIDE:,} cells a side and {_MOST_CELLS:,} in all"
        raise BadInput(f"a scene holds at most {limits}. Use a smaller --size.")
    atlas_path = path.with_name(f"{path.name}.png")
    if atlas_path.is_file():
        with atlas_path.open("rb") as file:
            if _MARK not in file.read(128):
                raise BadInput(f"its atlas would replace {atlas_path.name}, which is not one. Choose another name.")
    scene = _rooted(_scene_of(tilemap), tilemap)
    if sum(int(layer.filled.sum()) for layer in scene.tile_layers) > _MOST_CELLS:
        raise BadInput(f"its layers would have over {_MOST_CELLS:,} tiles in all. Use a smaller --size.")
    if scene.cell.orientation == "oblique":
        warn("%s: Godot has no oblique grid, so the cells are not skewed there.", path)
    tiles = TileSet(scene, tilemap.stagger, scale)
    objects, names, nodes = ObjectNodes(tiles, scale), Names(), list[str]()
    for layer in scene.layers:
        name, parent = (names.new(layer.name or "Layer"), ".") if nodes else ("Map", None)
        settings = _settings(layer, tiles.overhangs, scale)
        if isinstance(layer, Layer):
            settings |= {"tile_set": 'SubResource("tiles")', "tile_map_data": tiles.cells(layer)}
            if parent and layer.grid is tilemap.grid:  # for the add-on, which paints new maps on these layers
                settings["metadata/parts"] = tiles.parts(layer, tilemap.tiles)
            nodes.append(node(name, "TileMapLayer", parent, settings))
        else:
            nodes += [node(name, "Node2D", parent, settings), *objects.nodes(layer, name)]
    sections = [
        f"[gd_scene load_steps={4 + len(objects.curves)} format=3]\n",
        f'[ext_resource type="Texture2D" path={quoted(atlas_path.name)} id="atlas"]\n',
        *tiles.sections(),
        *objects.curves,
        *nodes,
    ]
    return {path: "\n".join(sections).encode(errors="replace"), atlas_path: _texture(objects.atlas(), scale)}


def _scene_of(tilemap: TileMap) -> Scene:
    for tile in tilemap.tiles:
        if isinstance(tile._source, tiled.Stack):
            return from_tiled.scene_of(tilemap, tile._source.cell)
        if isinstance(tile._source, ldtk.Stack):
            return from_ldtk.scene_of(tilemap, tile._source)
    return from_plain.scene_of(tilemap)


def _rooted(scene: Scene, tilemap: TileMap) -> Scene:
    """Puts the root first. It has a cell wherever the map has a tile, with the custom data of that whole tile.

    It is also the bottom layer, unless that would give it more cells, or would hide or move its children.
    """
    layers, empty = list(scene.layers), np.array([from_plain.is_empty(tile) for tile in tilemap.tiles])
    if layers and isinstance(bottom := layers[0], Layer) and _can_be_root(bottom, empty[tilemap.grid]):
        del layers[0]
    else:
        bottom = Layer("", tilemap.grid, [None] * len(tilemap.tiles))
    if bottom.grid is tilemap.grid:  # Tiles that this map lacks stay in the tile set, for scripts to place.
        pairs, grid = [(number, number) for number in range(len(tilemap.tiles))], tilemap.grid
    else:
        codes, which = np.unique(tilemap.grid.astype(np.int64) * len(bottom.parts) + bottom.grid, return_inverse=True)
        pairs = [divmod(code, len(bottom.parts)) for code in codes.tolist()]
        grid = which.reshape(tilemap.grid.shape).astype(np.int32)
    parts: list[Part | None] = []
    for number, below in pairs:
        tile = tilemap.tiles[number]
        parts.append(None if empty[number] else (bottom.parts[below] or Part(tile, _NO_ART))._replace(tile=tile))
    return scene._replace(layers=[bottom._replace(grid=grid, parts=parts), *layers])


def _can_be_root(layer: Layer, empty: NDArray[np.bool_]) -> bool:
    is_plain = layer.visible and not any(layer.offset) and "z_index" not in layer.properties
    return is_plain and not (layer.filled & empty).any()


def _settings(layer: Layer | ObjectLayer, overhangs: bool, scale: int) -> dict[str, str]:
    settings = {"texture_filter": "1"}  # nearest, or pixel art blurs
    if not layer.visible:
        settings["visible"] = "false"
    if any(layer.offset):
        settings["position"] = call("Vector2", np.multiply(layer.offset, scale))
    if overhangs:
        settings["y_sort_enabled"] = "true"
        if isinstance(layer, Layer) and layer.offset[1]:  # A raised layer is sorted with the cells under it.
            settings["y_sort_origin"] = str(math.ceil(-layer.offset[1] * scale))
    if type(z := layer.properties.get("z_index")) is int and abs(z) <= _FARTHEST_Z:
        settings["z_index"] = str(z)
    if layer.properties:
        settings["metadata/properties"] = literal(layer.properties)
    return settings


def _texture(sheet: Pixels, scale: int) -> bytes:
    height, width, _ = sheet.shape
    if max(height, width) > _LONGEST_TEXTURE:
        raise BadInput(f"its atlas would be {width}x{height} pixels, too large for a texture. {atlas_advice(scale)}")
    note = PngImagePlugin.PngInfo()
    note.add(b"tEXt", _MARK)
    return png(Image.fromarray(sheet), note)
