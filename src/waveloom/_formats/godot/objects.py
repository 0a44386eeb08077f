"""Objects as nodes."""

import math
from collections.abc import Iterator

import numpy as np

from ..._model.tiles import Pixels
from ..._render.picture import check_atlas_size
from .scene import Object, ObjectLayer, Polygon, Sprite
from .syntax import Names, call, literal, node, section
from .tileset import TileSet

_SHELF_WIDTH = 1024


class ObjectNodes:
    """Their sprites go into the atlas, on shelves below the tiles."""

    def __init__(self, tiles: TileSet, scale: int) -> None:
        self.curves: list[str] = []  # sections that must come before the nodes
        self._tiles, self._scale = tiles, scale
        self._shelved: dict[tuple[int, bytes], tuple[int, int, Pixels]] = {}
        self._height, self._width, _ = tiles.atlas.shape
        self._x, self._y = 0, self._height

    def nodes(self, layer: ObjectLayer, parent: str) -> Iterator[str]:
        names = Names()
        for one in layer.objects:
            name = names.new(one.name or one.class_name or "Object")
            yield node(name, _node_type(one), parent, self._settings(one), group=one.class_name)
            if one.sprite:
                yield node("Sprite", "Sprite2D", f"{parent}/{name}", self._sprite(one.sprite))
            shapes = Names()
            for polygon in *one.areas, *one.solids:
                points = call("PackedVector2Array", polygon.ravel() * self._scale)
                yield node(shapes.new("Shape"), "CollisionPolygon2D", f"{parent}/{name}", {"polygon": points})

    def atlas(self) -> Pixels:
        atlas, tiles = np.zeros((self._height, self._width, 4), np.uint8), self._tiles.atlas
        for x, y, art in (0, 0, tiles), *self._shelved.values():
            atlas[y : y + art.shape[0], x : x + art.shape[1]] = art
        return atlas

    def _settings(self, one: Object) -> dict[str, str]:
        settings = {"position": call("Vector2", np.multiply(one.position, self._scale) + self._tiles.shift)}
        if one.degrees:
            settings["rotation"] = repr(math.radians(one.degrees))
        if not one.visible:
            settings["visible"] = "false"
        if one.path is not None:
            settings["curve"] = self._curve(one.path)
        metadata = {"name": one.name, "class": one.class_name, **one.metadata}
        return settings | {f"metadata/{key}": literal(value) for key, value in metadata.items()}

    def _curve(self, path: Polygon) -> str:
        """Each point comes after its two handles, which are zero."""
        name, points = f"curve{len(self.curves)}", np.pad(path * self._scale, [(0, 0), (4, 0)])
        data = f'{{"points": {call("PackedVector2Array", points.ravel())}}}'
        self.curves.append(section(f'sub_resource type="Curve2D" id="{name}"', {"_data": data}))
        return f'SubResource("{name}")'

    def _sprite(self, sprite: Sprite) -> dict[str, str]:
        height, width, _ = sprite.art.shape
        return {
            "position": call("Vector2", np.multiply(sprite.corner, self._scale)),
            "scale": call("Vector2", np.divide(sprite.size, (width, height)) * self._scale),
            "texture": 'ExtResource("atlas")',
            "centered": "false",
            "region_enabled": "true",
            "region_rect": call("Rect2", (*self._shelve(sprite.art), width, height)),
            "region_filter_clip_enabled": "true",
        }

    def _shelve(self, art: Pixels) -> tuple[int, int]:
        """Its corner in the atlas."""
        (height, width, _), key = art.shape, (len(art), art.tobytes())
        if key not in self._shelved:
            if self._x + width > max(self._width, _SHELF_WIDTH):
                self._x, self._y = 0, self._height
            self._shelved[key] = self._x, self._y, art
            self._x += width
            self._width, self._height = max(self._width, self._x), max(self._height, self._y + height)
            check_atlas_size(self._width * self._height, self._scale)
        return self._shelved[key][:2]


def _node_type(one: Object) -> str:
    if one.solids:
        return "StaticBody2D"
    if one.areas:
        return "Area2D"
    if one.path is not None:
        return "Path2D"
    return "Node2D" if one.sprite else "Marker2D"
