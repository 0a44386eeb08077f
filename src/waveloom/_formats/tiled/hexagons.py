"""The header and atlas of a hexagonal map whose tiles did not come from Tiled."""

from dataclasses import replace

from ..._grid import Stagger
from ..._model.tiles import TileMap
from ..._render.hexagons import cut, side_length
from ..._render.stamps import stamps
from ..documents import Json
from .schema import Header
from .sidecars import Sidecars


def hexagonal_atlas(tilemap: TileMap, stagger: Stagger, sidecars: Sidecars) -> tuple[Header, Json]:
    """A tile's orientation goes in its name, since the property for it means quarter turns."""
    hexagons = cut(stamps(tilemap.tiles), stagger)
    tiles = [
        replace(tile, name=str(tile), orientation=0, art=art) for tile, art in zip(tilemap.tiles, hexagons, strict=True)
    ]
    atlas = sidecars.atlas(tiles, tilemap.scale)
    header = Header.model_construct(
        orientation="hexagonal",
        tilewidth=atlas["tilewidth"],
        tileheight=atlas["tileheight"],
        hexsidelength=side_length(hexagons, stagger) * tilemap.scale,
    )
    return header, atlas
