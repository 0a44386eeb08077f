"""What a scene shows, whichever editor it came from. Lengths are in pixels, before any scale."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._grid import Orientation
from ..._model.tiles import Pixels, Tile, TileGrid
from ..image import Cell

Polygon = NDArray[np.float64]  # [corner, x or y]
_SOLID_TAGS = frozenset(["collides", "collision", "collisions", "solid"])


class Part(NamedTuple):
    """What one layer has in one cell, already turned."""

    tile: Tile  # which gives the custom data
    art: Pixels  # It stands on the cell's bottom left corner,
    offset: tuple[int, int] = (0, 0)  # and is then moved by this.
    shapes: Sequence[Polygon] = ()  # from the cell's centre


class Layer(NamedTuple):
    name: str
    grid: TileGrid  # of indices into the parts
    parts: Sequence[Part | None]
    visible: bool = True
    offset: tuple[float, float] = (0, 0)
    properties: Mapping[str, object] = {}

    @property
    def filled(self) -> NDArray[np.bool_]:
        return np.array([part is not None for part in self.parts])[self.grid]


class Sprite(NamedTuple):
    art: Pixels
    corner: tuple[float, float]  # top left
    size: tuple[float, float]  # that the art is stretched to


class Object(NamedTuple):
    """Its shapes and its sprite are measured from its position, and turn with it."""

    name: str
    class_name: str
    position: tuple[float, float]  # from the top left corner of the box around the first cell, unshifted
    metadata: Mapping[str, object]
    degrees: float = 0  # clockwise
    visible: bool = True
    areas: Sequence[Polygon] = ()
    solids: Sequence[Polygon] = ()
    path: Polygon | None = None
    sprite: Sprite | None = None


class ObjectLayer(NamedTuple):
    name: str
    objects: Sequence[Object]
    visible: bool = True
    offset: tuple[float, float] = (0, 0)
    properties: Mapping[str, object] = {}


class Scene(NamedTuple):
    cell: Cell
    layers: Sequence[Layer | ObjectLayer]  # bottom first
    keeps_pitch: bool = False  # Lines of hexagons must be as far apart as in Tiled.

    @property
    def tile_layers(self) -> list[Layer]:
        return [layer for layer in self.layers if isinstance(layer, Layer)]


def is_solid(tags: Iterable[str]) -> bool:
    return any(tag.lower() in _SOLID_TAGS for tag in tags)


def outline(cell: Cell, columns: bool = False) -> Polygon:
    """Of a whole cell, from its centre. Hexagons stand in rows unless `columns`."""
    x, y, side = cell.width / 2, cell.height / 2, cell.hex_side / 2
    if cell.orientation == "hexagonal" and side:
        if columns:
            return np.array([(-x, 0), (-side, -y), (side, -y), (x, 0), (side, y), (-side, y)])
        return np.array([(0, -y), (x, -side), (x, side), (0, y), (-x, side), (-x, -side)])
    if cell.orientation in ("hexagonal", "isometric", "staggered"):
        return np.array([(0, -y), (x, 0), (0, y), (-x, 0)])
    return np.array([(-x, -y), (x, -y), (x, y), (-x, y)])


def rotated(polygon: Polygon, degrees: float) -> Polygon:
    """Clockwise about the origin, with y running down."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.asarray(polygon @ [(cos, sin), (-sin, cos)])


def turned(polygon: Polygon, way: Orientation) -> Polygon:
    return np.asarray(rotated(polygon, -90 * way.turns) * (-1 if way.mirrored else 1, 1))
