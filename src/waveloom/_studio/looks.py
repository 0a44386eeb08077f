"""The tiles' art as one atlas, and the lattice on which the page lays it."""

import base64
import math
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from .._formats import image
from .._formats.image import Cell
from .._grid import Stagger
from .._model.tiles import Tile
from .._render.stamps import stamps
from .frames import Record

Point = tuple[int, int]

_LARGEST_STAMP, _LARGEST_SPRITE = 48, 128  # pixels
_POINTY, _FLAT = Cell(28, 32, "hexagonal", 16), Cell(32, 28, "hexagonal", 16)  # for hexagons that have no art


def data_url(picture: Image.Image) -> str:
    return f"data:image/png;base64,{base64.b64encode(image.png(picture)).decode()}"


def looks_of(tiles: Sequence[Tile], stagger: Stagger | None) -> Record:
    """`lattice` is None for squares."""
    listed = {"tiles": [{"name": one.name, "orientation": one.orientation, "tags": sorted(one.tags)} for one in tiles]}
    cell = _cell_of(tiles, stagger)
    if cell is None:
        return listed | _atlas(list(map(Image.fromarray, stamps(tiles))), _LARGEST_STAMP) | {"lattice": None}
    lattice = _lattice(cell, stagger)
    sprites = _sprites(tiles, cell, lattice["outline"])
    return listed | _atlas(sprites, _LARGEST_SPRITE) | {"lattice": lattice | {"sprite": sprites[0].size}}


def _atlas(pictures: Sequence[Image.Image], largest: int) -> Record:
    shrink = math.ceil(max(pictures[0].size) / largest)
    pictures = [picture.reduce(shrink) for picture in pictures]
    (width, height), columns = pictures[0].size, math.isqrt(len(pictures) - 1) + 1
    atlas = Image.new("RGBA", (columns * width, columns * height))
    for number, picture in enumerate(pictures):
        atlas.paste(picture, (number % columns * width, number // columns * height))
    return {"atlas": data_url(atlas), "stamp": [width, height], "columns": columns}


def _cell_of(tiles: Sequence[Tile], stagger: Stagger | None) -> Cell | None:
    cells = (tile._source.cell for tile in tiles if isinstance(tile._source, image.Painter))
    cell = next(filter(None, cells), None)
    if stagger:
        return cell or (_FLAT if stagger.columns else _POINTY)
    return cell if cell and cell.orientation == "isometric" else None


def _lattice(cell: Cell, stagger: Stagger | None) -> Record:
    """In pixels. A step in x moves a cell's box by `across`, a step in y by `down`, and a shifted line by `shift`."""
    width, height = cell.width, cell.height
    if not stagger:
        outline = [(width / 2, 0), (width, height / 2), (width / 2, height), (0, height / 2)]
        return {"across": (width / 2, height / 2), "down": (-width / 2, height / 2), "outline": outline}

    # These are worked out for rows, and transposed for columns.
    def point(along: int, across: int) -> Point:
        return (across, along) if stagger.columns else (along, across)

    length, thickness = point(width, height)
    half, side = max(1, length // 2), cell.hex_side * stagger.hexagonal
    tip = (thickness - side) // 2
    corners = [(half, 0), (2 * half, tip), (2 * half, tip + side), (half, 2 * tip + side), (0, tip + side), (0, tip)]
    along, across = point(2 * half, 0), point(0, max(1, tip + side))
    return {
        "across": across if stagger.columns else along,
        "down": along if stagger.columns else across,
        "outline": [point(*corner) for corner in corners],
        "stagger": {"axis": int(not stagger.columns), "parity": int(stagger.odd), "shift": point(half, 0)},
    }


def _sprites(tiles: Sequence[Tile], cell: Cell, outline: Sequence[Point]) -> list[Image.Image]:
    """All of one size. Art stands on the bottom left corner, as on its cell, and a mere colour fills the cell."""
    art = stamps(tiles)
    size = max(cell.width, art.shape[2]), max(cell.height, art.shape[1])
    sprites = []
    for tile, stamp in zip(tiles, art, strict=True):
        if tile.art is not None and tile.art.shape[1] >= cell.width and tile.art.shape[0] >= cell.height:
            own = Image.fromarray(np.ascontiguousarray(tile.art))
        else:
            mask = Image.new("1", (cell.width, cell.height))
            ImageDraw.Draw(mask).polygon(outline, fill=1)
            own = Image.new("RGBA", mask.size)
            own.paste(Image.fromarray(stamp).resize(mask.size, Image.Resampling.NEAREST), mask=mask)
        sprites.append(own.crop((0, own.height - size[1], size[0], own.height)))
    return sprites
