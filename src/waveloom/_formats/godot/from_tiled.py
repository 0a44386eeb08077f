"""A map that was learnt from Tiled as a scene."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..._errors import listing
from ..._model.tiles import Tile, TileMap
from ..._render.picture import check_atlas_size
from ..format import warn
from ..image import Cell
from ..tiled.layout import H, Layout, Nest, Piece, V, path_of
from ..tiled.objects import MapObject, alignment, size_of
from ..tiled.painting import piece_sprite
from ..tiled.references import NO_OBJECT, References
from ..tiled.schema import Layer as SavedLayer
from ..tiled.schema import Property
from ..tiled.stacks import Stack, contents, objects_of, tile_of
from . import from_plain
from .outlines import collision_polygons, corners, isometric, polygons
from .scene import Layer, Object, ObjectLayer, Part, Polygon, Scene, Sprite, is_solid, outline, rotated, turned


def scene_of(tilemap: TileMap, cell: Cell) -> Scene:
    (layout, stacks), layers, pixels = contents(tilemap), list[Layer | ObjectLayer](), 0
    objects = _objects(tilemap, layout)
    for nest, depth in layout.all_layers:
        offset = sum(look.offsetx for look in nest), sum(look.offsety for look in nest)
        properties = _values([one for look in nest for one in look.properties], lambda _name, _id: NO_OBJECT)
        name, visible = nest[-1].name, all(look.visible for look in nest)
        if depth is None:
            if path_of(nest) in objects:
                layers.append(ObjectLayer(name, objects[path_of(nest)], visible, offset, properties))
            continue
        pieces, made = [stack[depth] if depth < len(stack) else None for stack in stacks], dict[Piece, Part]()
        for piece in dict.fromkeys(filter(None, pieces)):
            made[piece] = _part(piece, nest, layout, cell)
            check_atlas_size(pixels := pixels + made[piece].art[..., 0].size, 1)
        parts = [made[piece] if piece else None for piece in pieces]
        if depth == 0:
            parts = [part or _foreign(tile) for part, tile in zip(parts, tilemap.tiles, strict=True)]
        layers.append(Layer(name, tilemap.grid, parts, visible, offset, properties))
    return Scene(cell, layers, keeps_pitch=True)


def _foreign(tile: Tile) -> Part | None:
    """A tile that is in no Tiled tile set."""
    if isinstance(tile._source, Stack) or tile.art is None or from_plain.is_empty(tile):
        return None
    return Part(tile, tile.art)


def _part(piece: Piece, nest: Nest, layout: Layout, cell: Cell) -> Part:
    """Its art has the layer's tint and opacity."""
    shown = tuple(look.model_copy(update={"visible": True}) for look in nest)
    tile = tile_of((piece,), replace(layout, layers=[shown], sheets=[]))
    assert tile.art is not None
    sprite = piece_sprite(piece, layout, nest)
    height, width, _ = sprite.pixels.shape
    centre = sprite.x + (width - cell.width) / 2, sprite.y + (height + cell.height) / 2
    shapes = [shape + centre for shape in _shapes(piece, layout)]
    if not shapes and is_solid(tile.tags):
        shapes = [outline(cell, columns=layout.header.staggeraxis == "x")]
    return Part(tile, tile.art, (sprite.x, sprite.y + height), shapes)


def _shapes(piece: Piece, layout: Layout) -> list[Polygon]:
    """From the centre of its art, and stretched and turned as that is."""
    size = np.array(piece.sheet.art(piece.number).shape[1::-1])
    stretch = piece_sprite(piece._replace(flags=0), layout, ()).pixels.shape[1::-1] / size
    shapes = [(shape - size / 2) * stretch for shape in collision_polygons(piece.sheet, piece.number)]
    if layout.hexagonal:
        flips = -1 if piece.flags & H else 1, -1 if piece.flags & V else 1
        return [rotated(shape * flips, piece.degrees) for shape in shapes]
    return [turned(shape, piece.way) for shape in shapes]


def _objects(tilemap: TileMap, layout: Layout) -> dict[tuple[str, ...], list[Object]]:
    """By the path of their layer, in the order of drawing."""
    header, placed = layout.header, objects_of(tilemap, layout)
    projection, corner = np.eye(2), np.zeros(2)
    if header.orientation == "isometric":
        projection, corner = isometric(header.tilewidth, header.tileheight), np.array([header.tilewidth / 2, 0])
    references, objects = References(placed), dict[tuple[str, ...], list[Object]]()
    for one in sorted(placed, key=lambda one: one.y if _is_top_down(one.source.nest) else 0):
        source, whole, (x, y) = one.source, one.source.whole, (one.x, one.y) @ projection + corner
        inherited = source.piece.sheet.entry(source.piece.number).properties if source.piece else []
        properties = _values([*inherited, *whole.properties], functools.partial(references.mended, one))
        metadata: dict[str, object] = {"id": one.id, "properties": properties}
        if whole.text:
            metadata["text"] = whole.text.text
        made = Object(whole.name, source.class_name, (x, y), metadata, whole.rotation, whole.visible)
        if source.piece:
            made = _with_tile(made, source, source.piece)
        elif whole.polyline:
            made = made._replace(path=corners(whole) @ projection)
        elif not whole.text:
            made = made._replace(areas=[polygon @ projection for polygon in polygons(whole)])
        objects.setdefault(path_of(source.nest), []).append(made)
    if references.dropped:
        message = "These properties refer to objects that the map lacks, so they are unset: %s."
        warn(message, listing(list(references.dropped)))
    return objects


def _is_top_down(nest: Nest) -> bool:
    return isinstance(nest[-1], SavedLayer) and nest[-1].draworder == "topdown"


def _with_tile(made: Object, source: MapObject, piece: Piece) -> Object:
    art, shift = piece.sheet.art(piece.number), piece.sheet.saved.tileoffset
    natural, size = np.array(art.shape[1::-1]), np.array(size_of(source.whole, piece))
    corner = ((shift.x, shift.y) / natural - alignment(piece, source.layout.header.orientation)) * size
    shares = [shape / natural - 0.5 for shape in collision_polygons(piece.sheet, piece.number)]
    solids = [(turned(shape, piece.way) + 0.5) * size + corner for shape in shares]
    if not solids and is_solid(piece.sheet.tags(piece.number)):
        solids = [(outline(Cell(1, 1)) + 0.5) * size + corner]
    sprite = Sprite(piece.way.of_array(art, y_axis=0), tuple(corner), tuple(size))
    return made._replace(sprite=sprite, solids=solids)


def _values(properties: Sequence[Property], refer: Callable[[str, int], int]) -> dict[str, object]:
    """`refer` gives the new id of an object that a property names."""
    values: dict[str, object] = {}
    for one in properties:
        if one.type == "class":
            values[one.name] = _values(one.properties, refer)
        else:
            values[one.name] = refer(one.name, one.value) if one.type == "object" else one.value
    return values
