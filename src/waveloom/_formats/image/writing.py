"""Maps as pictures."""

import abc
import io
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from ..._errors import BadInput
from ..._model.solids import has_solids
from ..._model.tiles import Tile, TileMap
from ..._render.isometric import isometric, isometric_size
from ..._render.picture import draw, picture_size
from ..._render.stamps import stamps

_FRAME_MS, _LAST_FRAME_MS = 60, 2000
_LONGEST_GIF_SIDE = 65535


def png(picture: Image.Image, notes: PngInfo | None = None) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG", pnginfo=notes)
    return file.getvalue()


class Cell(NamedTuple):
    """Of an editor's grid, in pixels. A tile's art stands on its bottom left corner, and may overhang it."""

    width: int
    height: int
    orientation: str = "orthogonal"  # as Tiled names it
    hex_side: int = 0  # the length of the sides that run across a line of hexagons


class Painter(abc.ABC):
    """The source of a tile from an editor that has its own way to draw maps."""

    @abc.abstractmethod
    def paint(self, tilemap: TileMap) -> Image.Image: ...

    @property
    def cell(self) -> Cell | None:
        """None if it is a rectangle the size of the art."""
        return None


def is_isometric(shape: tuple[int, ...], tiles: Sequence[Tile]) -> bool:
    return len(shape) == 3 or has_solids(tiles)


def check_picture_size(shape: tuple[int, ...], tiles: Sequence[Tile], scale: int) -> None:
    if is_isometric(shape, tiles):
        isometric_size(shape, tiles, scale)
    else:
        picture_size(shape, stamps(tiles), scale)


def picture_of(tilemap: TileMap) -> Image.Image:
    for tile in tilemap.tiles:
        if isinstance(tile._source, Painter):
            return tile._source.paint(tilemap)
    if is_isometric(tilemap.grid.shape, tilemap.tiles):
        return isometric(tilemap.grid, tilemap.tiles, tilemap.scale)
    return draw(tilemap.grid, stamps(tilemap.tiles), tilemap.scale)


def write(tilemap: TileMap) -> bytes:
    return png(picture_of(tilemap))


def animation(frames: Sequence[Image.Image]) -> bytes:
    if max(frames[0].size) > _LONGEST_GIF_SIDE:
        raise BadInput(f"a GIF's sides are at most {_LONGEST_GIF_SIDE:,} pixels. Use a smaller --size.")
    file, durations = io.BytesIO(), [_FRAME_MS] * (len(frames) - 1) + [_LAST_FRAME_MS]
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0, disposal=2)
    return file.getvalue()
