"""Tiles from Tiled. Each is what all the layers have in one cell."""

from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from ..._errors import BadInput
from ..._grid import AS_DRAWN, Orientation
from ..._model.tiles import Tile, TileMap
from ..flips import undoing
from ..image import Cell, Painter
from . import painting
from .geometry import Lattice
from .layout import H, Layout, Piece, Pieces, V, merged, with_others
from .objects import Group, labels_of
from .placing import Placed, drawn_furnishings, place


@dataclass(frozen=True)
class Stack(Painter):
    """A tile's source. The tile's orientation is still to be applied to it."""

    pieces: Pieces
    layout: Layout
    groups: tuple[Group, ...] = ()  # the objects of each cell that holds it in the sample. These are already turned.

    @property
    def name(self) -> str:
        """Empty layers on top are left out, so that samples need not have them all."""
        depth = max((depth for depth, piece in enumerate(self.pieces, 1) if piece), default=0)
        name = "+".join(self._name(piece) if piece else "" for piece in self.pieces[:depth])
        return name + labels_of(self.groups[0]) if self.groups else name

    @property
    def tags(self) -> frozenset[str]:
        of_pieces = [piece.sheet.tags(piece.number) for piece in self.pieces if piece]
        return frozenset[str]().union(*of_pieces, *(one.tags for group in self.groups[:1] for one in group))

    def turned(self, way: Orientation) -> Pieces:
        return tuple(piece and piece.turned(way) for piece in self.pieces)

    def paint(self, tilemap: TileMap) -> Image.Image:
        layout, stacks = contents(tilemap)
        return painting.paint(tilemap, layout, stacks, objects_of(tilemap, layout))

    @property
    def cell(self) -> Cell:
        header = self.layout.header
        return Cell(header.tilewidth, header.tileheight, header.orientation, header.hexsidelength)

    def _name(self, piece: Piece) -> str:
        name = piece.sheet.label(piece.number)[0]
        if self.layout.hexagonal:
            turn = "h" * bool(piece.flags & H) + "v" * bool(piece.flags & V) + str(piece.degrees or "")
        else:
            turn = str(_facing(piece).number or "")
        return f"{name}/{turn}" if turn else name


def _facing(piece: Piece) -> Orientation:
    return Orientation.numbered(piece.sheet.label(piece.number)[1]).then(piece.way)


def tile_of(pieces: Pieces, layout: Layout, groups: tuple[Group, ...] = ()) -> Tile:
    """Its orientation is that of its lowest piece, so that a flipped tile keeps its name."""
    lowest = next(filter(None, pieces), None)
    way = _facing(lowest) if lowest and not layout.hexagonal else AS_DRAWN
    stack = Stack(Stack(pieces, layout).turned(undoing(way)), layout, groups)
    names = frozenset(piece.sheet.label(piece.number)[0] for piece in pieces if piece)
    return Tile(stack.name, way.number, stack.tags, painting.art_of(pieces, layout), _source=stack, _pieces=names)


def groups_of(tile: Tile) -> tuple[Group, ...]:
    return tile._source.groups if isinstance(tile._source, Stack) else ()


def turned_pieces(tile: Tile, way: Orientation) -> Pieces:
    """What a cell holds once the whole sample is turned."""
    stack = tile._source
    assert isinstance(stack, Stack)
    header = stack.layout.header
    if header.orientation != "orthogonal":
        raise BadInput(f"{stack.layout.file}: {header.orientation} art cannot be turned. Use --symmetry 1.")
    if way.turns and header.tilewidth != header.tileheight:
        raise BadInput(f"{stack.layout.file}: its cells are not square, so they cannot turn. Use --symmetry 1 or 2.")
    return tuple(piece and _plainest(piece, way) for piece in stack.turned(Orientation.numbered(tile.orientation)))


def _plainest(piece: Piece, way: Orientation) -> Piece:
    """Flips that look alike must give one tile, or plain grass would become eight."""
    art = piece.sheet.art(piece.number)
    wanted = piece.turned(way).way.of_array(art, y_axis=0)
    choices = [piece, *(piece._replace(flags=0).turned(Orientation.numbered(number)) for number in range(8))]
    return next(choice for choice in choices if np.array_equal(choice.way.of_array(art, y_axis=0), wanted))


def contents(tilemap: TileMap) -> tuple[Layout, list[Pieces]]:
    """A result's layout, and the pieces of each of its tiles."""
    stacks = [tile._source if isinstance(tile._source, Stack) else None for tile in tilemap.tiles]
    ways = [Orientation.numbered(tile.orientation) for tile in tilemap.tiles]
    layout = merged(list(dict.fromkeys(stack.layout for stack in stacks if stack)))
    pieces = [stack.turned(way) if stack else () for stack, way in zip(stacks, ways, strict=True)]
    return with_drawn_layers(layout, tilemap), pieces


def with_drawn_layers(layout: Layout, tilemap: TileMap) -> Layout:
    """With the drawn map's object and image layers, and the tile sets of its tile objects."""
    if not (drawn := drawn_furnishings(tilemap)):
        return layout
    sheets = dict.fromkeys([*layout.sheets, *(one.piece.sheet for one in drawn.objects if one.piece)])
    return with_others(replace(layout, sheets=list(sheets)), [*drawn.layout.others, *layout.others])


def objects_of(tilemap: TileMap, layout: Layout) -> list[Placed]:
    """A result's objects, given its layout."""
    return place(tilemap, Lattice(layout.header, tilemap.stagger), [groups_of(tile) for tile in tilemap.tiles])
