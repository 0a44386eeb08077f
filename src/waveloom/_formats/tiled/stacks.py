"""Tiles from Tiled. Each is what all the layers have in one cell."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from ..._errors import BadInput
from ..._grid import AS_DRAWN, Orientation
from ..._model.tiles import Tile, TileMap
from ..flips import undoing
from ..image import Cell, Painter
from . import painting
from .layout import H, Layout, Piece, Pieces, V, merged


@dataclass(frozen=True)
class Stack(Painter):
    """A tile's source. The tile's orientation is still to be applied to it."""

    pieces: Pieces
    layout: Layout

    @property
    def name(self) -> str:
        """Empty layers on top are left out, so that samples need not have them all."""
        depth = max((depth for depth, piece in enumerate(self.pieces, 1) if piece), default=0)
        return "+".join(self._name(piece) if piece else "" for piece in self.pieces[:depth])

    @property
    def tags(self) -> frozenset[str]:
        return frozenset(tag for piece in self.pieces if piece for tag in piece.sheet.tags(piece.number))

    def turned(self, way: Orientation) -> Pieces:
        return tuple(piece and piece.turned(way) for piece in self.pieces)

    def paint(self, tilemap: TileMap) -> Image.Image:
        return painting.paint(tilemap, *contents(tilemap))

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


def tile_of(pieces: Pieces, layout: Layout) -> Tile:
    """Its orientation is that of its lowest piece, so that a flipped tile keeps its name."""
    lowest = next(filter(None, pieces), None)
    way = _facing(lowest) if lowest and not layout.hexagonal else AS_DRAWN
    stack = Stack(Stack(pieces, layout).turned(undoing(way)), layout)
    return Tile(stack.name, way.number, stack.tags, painting.art_of(pieces, layout), _source=stack)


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
    return layout, [stack.turned(way) if stack else () for stack, way in zip(stacks, ways, strict=True)]
