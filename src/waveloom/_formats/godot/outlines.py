"""Tiled's shapes as polygons."""

import itertools

import numpy as np

from ..tiled.schema import ObjectEntry
from ..tiled.sheets import Sheet
from .scene import Polygon, rotated

_ROUND_CORNERS = 16


def collision_polygons(sheet: Sheet, number: int) -> list[Polygon]:
    """From the top left corner of the tile's art."""
    group = sheet.entry(number).objectgroup
    grid, projection, corner = sheet.saved.grid, np.eye(2), np.zeros(2)
    if grid.orientation == "isometric":
        projection = isometric(grid.width, grid.height)
        corner = np.array([grid.width / 2, len(sheet.art(number)) - grid.height])
    return [
        rotated(polygon @ projection, shape.rotation) + (shape.x, shape.y) @ projection + corner
        for shape in (group.objects if group else [])
        for polygon in polygons(shape)
    ]


def isometric(width: int, height: int) -> Polygon:
    """The matrix from Tiled's isometric lengths, in which a cell is `height` along both axes, to pixels."""
    return np.array([(width / height / 2, 0.5), (-width / height / 2, 0.5)])


def corners(shape: ObjectEntry) -> Polygon:
    """From its position, before its rotation."""
    if points := shape.polygon or shape.polyline:
        return np.array([(point.x, point.y) for point in points])
    size = np.array([shape.width, shape.height])
    if not (shape.ellipse or shape.capsule):
        return np.array([(0, 0), (shape.width, 0), size, (0, shape.height)])
    angles = (np.arange(_ROUND_CORNERS) + 0.5) * 2 * np.pi / _ROUND_CORNERS
    circle, radii = np.column_stack([np.cos(angles), np.sin(angles)]), size / 2 if shape.ellipse else size.min() / 2
    return np.asarray(size / 2 + circle * radii + np.sign(circle) * (size / 2 - radii))


def polygons(shape: ObjectEntry) -> list[Polygon]:
    """Godot needs an area, so an open line becomes strips a pixel wide, and a point nothing."""
    points = corners(shape)
    if shape.polyline and (points[0] != points[-1]).any():
        return [_strip(start, end) for start, end in itertools.pairwise(points) if (start != end).any()]
    points = points[(points != np.roll(points, 1, axis=0)).any(axis=1)]
    return [points] if len(points) > 2 and np.linalg.matrix_rank(points - points[0]) == 2 else []


def _strip(start: Polygon, end: Polygon) -> Polygon:
    aside = rotated(end - start, 90) / np.linalg.norm(end - start) / 2
    return np.array([start - aside, end - aside, end + aside, start + aside])
