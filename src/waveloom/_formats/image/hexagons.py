"""How the tiles of a hexagonal tile set are drawn."""

from dataclasses import dataclass

from PIL import Image

from ..._model.tiles import TileMap
from ..._render.hexagons import cut, draw_hexagons
from ..._render.stamps import stamps
from .writing import Cell, Painter


@dataclass(frozen=True)
class Hexagon(Painter):
    width: int
    height: int
    side: int

    def paint(self, tilemap: TileMap) -> Image.Image:
        assert tilemap.stagger
        hexagons = cut(stamps(tilemap.tiles), tilemap.stagger)
        return draw_hexagons(tilemap.grid, hexagons, tilemap.stagger, tilemap.scale)

    @property
    def cell(self) -> Cell:
        return Cell(self.width, self.height, "hexagonal", self.side)
