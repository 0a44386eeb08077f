"""A map with no layers as a scene."""

import numpy as np
from numpy.typing import NDArray

from ..._grid import Stagger
from ..._grid.hexagons import tip_length
from ..._model.tiles import BLANK, Tile, TileMap
from ..._render.stamps import stamps
from ..image import Cell
from .scene import Layer, Part, Polygon, Scene, is_solid, outline

_COLOUR_SIDE = 16  # One pixel cannot have the shape of a staggered cell.


def is_empty(tile: Tile) -> bool:
    return tile is BLANK or (tile.name in ("", "#00000000") and (tile.art is None or not tile.art[..., 3].any()))


def scene_of(tilemap: TileMap) -> Scene:
    arts, stagger = stamps(tilemap.tiles), tilemap.stagger
    hexagonal = stagger is not None and stagger.hexagonal
    if stagger and arts.shape[1:3] == (1, 1):
        arts = np.tile(arts, (1, _COLOUR_SIDE, _COLOUR_SIDE, 1))
    cell = _cell(arts.shape[2], arts.shape[1], stagger)
    whole = outline(cell, columns=stagger is not None and stagger.columns)
    outside, parts = ~_inside(whole, cell), list[Part | None]()
    for tile, art in zip(tilemap.tiles, arts, strict=True):
        if hexagonal or tile.art is None:  # Its corners must not cover its neighbours.
            art[outside] = 0
        parts.append(None if is_empty(tile) else Part(tile, art, shapes=[whole] if is_solid(tile.tags) else []))
    return Scene(cell, [Layer("Tiles", tilemap.grid, parts)])


def _cell(width: int, height: int, stagger: Stagger | None) -> Cell:
    if stagger is None:
        return Cell(width, height)
    if stagger.hexagonal:
        thickness = width if stagger.columns else height
        return Cell(width, height, "hexagonal", thickness - 2 * tip_length(thickness))
    return Cell(width, height, "staggered")


def _inside(clockwise: Polygon, cell: Cell) -> NDArray[np.bool_]:
    """The pixels whose centres are in a convex polygon."""
    y, x = np.indices((cell.height, cell.width))[..., None] + 0.5
    (xs, ys), (dx, dy) = clockwise.T, (np.roll(clockwise, -1, axis=0) - clockwise).T
    return np.asarray((dx * (y - cell.height / 2 - ys) >= dy * (x - cell.width / 2 - xs)).all(axis=-1))
