"""A tile set is hexagonal if its recipe names a slanted side."""

from collections.abc import Sequence, Set
from dataclasses import replace

from .._errors import BadInput
from .._formats.image.hexagons import Hexagon
from .._grid import FLAT_TOPS, HEX_ORIENTATIONS, POINTY_TOPS, Stagger
from .._model.tiles import Tile
from .._model.tileset import Declared, TileSet
from .._render.hexagons import cut, side_length
from .._render.stamps import stamps

_SLANTED = set(POINTY_TOPS.side_names) & set(FLAT_TOPS.side_names)


def stagger_of(sides: Set[str]) -> Stagger | None:
    if not sides & _SLANTED:
        return None
    flat = sides & {"top", "bottom"}
    if flat and sides & {"left", "right"}:
        raise BadInput(
            "its sides fit no one grid. Beside the four slanted sides, give hexagons with pointy tops left and right, "
            "or those with flat tops top and bottom."
        )
    return FLAT_TOPS if flat else POINTY_TOPS


def on_hexagons(tileset: TileSet, stagger: Stagger) -> TileSet:
    """Only tiles that have no rules yet, such as a folder's, can become hexagons."""
    if tileset.dimensions == 3 or tileset.pairs or any(tile.sockets or tile.source for tile in tileset.tiles):
        raise BadInput("the recipe names the sides of hexagons, but these tiles are square. Leave the source out.")
    ways = HEX_ORIENTATIONS[stagger]
    tiles = [replace(tile, orientations=ways, shape=None) for tile in tileset.tiles]
    return replace(tileset, tiles=tiles, stagger=stagger, symmetry=len(ways), joins_by_art=False)


def with_hexagonal_art(tiles: Sequence[Declared], stagger: Stagger) -> list[Declared]:
    """All of one size. A tile that has no art gets a colour."""
    for tile in tiles:
        if tile.source:
            raise BadInput(f"tile {tile.name!r}: a hexagon cannot be a 3D model. Give it a picture or a color.")
        if tile.shape:
            raise BadInput(f"tile {tile.name!r}: shape names the symmetries of a square. Leave it out.")
    hexagons = cut(stamps([Tile(tile.name, art=tile.art.get(0)) for tile in tiles]), stagger)
    source = Hexagon(hexagons.shape[2], hexagons.shape[1], side_length(hexagons, stagger))
    return [replace(tile, art={0: art}, source=source) for tile, art in zip(tiles, hexagons, strict=True)]
