"""Tiled's shapes as polygons."""

import itertools
from typing import Annotated, Any
from xml.etree.ElementTree import Element

import numpy as np
from pydantic import BaseModel, BeforeValidator, Field

from ..._errors import within
from ..._validation import validated
from ..documents import Json, Many
from ..tiled.sheets import Sheet
from .scene import Polygon, rotated

_Length = Annotated[float, Field(ge=-(1 << 24), le=1 << 24)]
_ROUND_CORNERS = 16


def _points(given: Any) -> Any:
    """XML has them as "x,y x,y"."""
    if isinstance(given, str):
        return [dict(zip("xy", point.split(","), strict=False)) for point in given.split()]
    return given


class _Point(BaseModel, defer_build=True, allow_inf_nan=False):
    x: _Length = 0
    y: _Length = 0


class Shape(_Point):
    width: _Length = 0
    height: _Length = 0
    rotation: _Length = 0
    ellipse: bool = False
    capsule: bool = False
    polygon: Annotated[Many[_Point], BeforeValidator(_points)] = []
    polyline: Annotated[Many[_Point], BeforeValidator(_points)] = []


class _Group(BaseModel, defer_build=True):
    objects: Many[Shape] = []


def collision_polygons(sheet: Sheet, number: int) -> list[Polygon]:
    """From the top left corner of the tile's art."""
    with within(sheet.file), within(f"the collision shapes of tile {number}"):
        shapes = validated(_Group, _group(sheet, number)).objects
    grid, projection, corner = sheet.saved.grid, np.eye(2), np.zeros(2)
    if grid.orientation == "isometric":
        projection = isometric(grid.width, grid.height)
        corner = np.array([grid.width / 2, len(sheet.art(number)) - grid.height])
    return [
        rotated(polygon @ projection, shape.rotation) + (shape.x, shape.y) @ projection + corner
        for shape in shapes
        for polygon in _solids(corners(shape), is_line=bool(shape.polyline))
    ]


def isometric(width: int, height: int) -> Polygon:
    """The matrix from Tiled's isometric lengths, in which a cell is `height` along both axes, to pixels."""
    return np.array([(width / height, 1), (-width / height, 1)]) / 2


def corners(shape: Shape) -> Polygon:
    """From its position, before its rotation."""
    if points := shape.polygon or shape.polyline:
        return np.array([(point.x, point.y) for point in points])
    size = np.array([shape.width, shape.height])
    if not (shape.ellipse or shape.capsule):
        return np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size
    angles = (np.arange(_ROUND_CORNERS) + 0.5) * 2 * np.pi / _ROUND_CORNERS
    circle, radii = np.column_stack([np.cos(angles), np.sin(angles)]), size / 2 if shape.ellipse else size.min() / 2
    return np.asarray(size / 2 + circle * radii + np.sign(circle) * (size / 2 - radii))


def _solids(points: Polygon, is_line: bool) -> list[Polygon]:
    """Godot needs an area, so an open line becomes strips a pixel wide."""
    if is_line and (points[0] != points[-1]).any():
        return [_strip(start, end) for start, end in itertools.pairwise(points) if (start != end).any()]
    points = points[(points != np.roll(points, 1, axis=0)).any(axis=1)]
    return [points] if len(points) > 2 and np.linalg.matrix_rank(points - points[0]) == 2 else []


def _strip(start: Polygon, end: Polygon) -> Polygon:
    aside = rotated(end - start, 90) / np.linalg.norm(end - start) / 2
    return np.array([start - aside, end - aside, end + aside, start + aside])


def _group(sheet: Sheet, number: int) -> Any:
    if "element" in sheet.node:
        return {
            "objects": list(map(_object, sheet.node["element"].findall(f"tile[@id='{number}']/objectgroup/object")))
        }
    tiles = sheet.node.get("tiles", [])
    entries = tiles.values() if isinstance(tiles, dict) else tiles
    pairs = zip(sheet.saved.tiles, entries, strict=True)
    return next((node.get("objectgroup") or {} for entry, node in pairs if entry.id == number), {})


def _object(element: Element) -> Json:
    return element.attrib | {child.tag: child.get("points", True) for child in element}
