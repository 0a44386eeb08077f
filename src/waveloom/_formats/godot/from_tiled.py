"""A map that was learnt from Tiled as a scene."""

from dataclasses import replace

import numpy as np

from ..._model.tiles import Tile, TileMap
from ..._render.picture import check_atlas_size
from ..image import Cell
from ..tiled.layout import H, Layout, Nest, Piece, V
from ..tiled.painting import _sprite
from ..tiled.stacks import Stack, contents, tile_of
from . import from_plain
from .outlines import collision_polygons
from .scene import Layer, Part, Polygon, Scene, is_solid, outline, rotated, turned


def scene_of(tilemap: TileMap, cell: Cell) -> Scene:
    (layout, stacks), layers, pixels = contents(tilemap), [], 0
    for depth, nest in enumerate(layout.layers):
        pieces = [stack[depth] if depth < len(stack) else None for stack in stacks]
        made = {}
        for piece in dict.fromkeys(filter(None, pieces)):
            made[piece] = _part(piece, nest, layout, cell)
            check_atlas_size(pixels := pixels + made[piece].art[..., 0].size, 1)
        parts = [made[piece] if piece else None for piece in pieces]
        if depth == 0:
            parts = [part or _foreign(tile, cell) for part, tile in zip(parts, tilemap.tiles, strict=True)]
        offset = sum(look.offsetx for look in nest), sum(look.offsety for look in nest)
        properties = {one.name: one.value for look in nest for one in look.properties}
        visible = all(look.visible for look in nest)
        layers.append(Layer(nest[-1].name, tilemap.grid, parts, visible, offset, properties))
    return Scene(cell, layers, keeps_pitch=True)


def _foreign(tile: Tile, cell: Cell) -> Part | None:
    """A tile that is in no Tiled tile set."""
    if isinstance(tile._source, Stack) or from_plain.is_empty(tile):
        return None
    return Part(tile, np.zeros((cell.height, cell.width, 4), np.uint8) if tile.art is None else tile.art)


def _part(piece: Piece, nest: Nest, layout: Layout, cell: Cell) -> Part:
    """Its art has the layer's tint and opacity."""
    shown = tuple(look.model_copy(update={"visible": True}) for look in nest)
    tile = tile_of((piece,), replace(layout, layers=[shown], sheets=[]))
    assert tile.art is not None
    sprite = _sprite(piece, layout, nest)
    height, width, _ = sprite.pixels.shape
    centre = sprite.x + (width - cell.width) / 2, sprite.y + (height + cell.height) / 2
    shapes = [shape + centre for shape in _shapes(piece, layout)]
    if not shapes and is_solid(tile):
        shapes = [outline(cell, columns=layout.header.staggeraxis == "x")]
    return Part(tile, tile.art, (sprite.x, sprite.y + height), shapes)


def _shapes(piece: Piece, layout: Layout) -> list[Polygon]:
    """From the centre of its art, and stretched and turned as that is."""
    size = np.array(piece.sheet.art(piece.number).shape[1::-1])
    stretch = _sprite(piece._replace(flags=0), layout, ()).pixels.shape[1::-1] / size
    shapes = [(shape - size / 2) * stretch for shape in collision_polygons(piece.sheet, piece.number)]
    if layout.hexagonal:
        flips = -1 if piece.flags & H else 1, -1 if piece.flags & V else 1
        return [rotated(shape * flips, piece.degrees) for shape in shapes]
    return [turned(shape, piece.way) for shape in shapes]
