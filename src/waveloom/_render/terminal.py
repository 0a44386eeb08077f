"""Maps as coloured text."""

from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image
from rich.color import Color
from rich.segment import Segment
from rich.style import Style

from .._model.names import glyphs
from .._model.tiles import TileMap
from .picture import draw
from .stamps import stamps


def coloured(tilemap: TileMap, columns: int) -> Iterator[Segment]:
    """Characters stay characters, on their tile's colour. Anything else is a picture, shrunk to fit."""
    art, names = stamps(tilemap.tiles), [str(tile) for tile in tilemap.tiles]
    colours = art.mean(axis=(1, 2), keepdims=True).astype(np.uint8)
    if glyphs(tilemap.tiles) == names and "".join(names).isprintable() and tilemap.grid.shape[-1] <= columns:
        return _characters(tilemap, colours[:, 0, 0, :3].tolist())
    picture = draw(tilemap.grid, art if tilemap.grid.shape[-1] * 2 <= columns else colours)
    picture.thumbnail((columns, picture.height), Image.Resampling.BOX)
    return _half_blocks(picture)


def _characters(tilemap: TileMap, colours: Sequence[Sequence[int]]) -> Iterator[Segment]:
    cells = [
        Segment(tile.name, Style(color="black" if sum(colour) > 384 else "white", bgcolor=Color.from_rgb(*colour)))
        for tile, colour in zip(tilemap.tiles, colours, strict=True)
    ]
    for number, layer in enumerate(tilemap.grid.reshape(-1, *tilemap.grid.shape[-2:])):
        yield Segment("\n" * bool(number))
        for row in layer:
            yield from (cells[tile] for tile in row)
            yield Segment.line()


def _half_blocks(picture: Image.Image) -> Iterator[Segment]:
    backdrop = Image.new("RGB", (picture.width, picture.height + picture.height % 2))
    backdrop.paste(picture, mask=picture)
    rows = np.asarray(backdrop).tolist()
    for upper, lower in zip(rows[::2], rows[1::2], strict=True):
        for top, bottom in zip(upper, lower, strict=True):
            yield Segment("▀", Style(color=Color.from_rgb(*top), bgcolor=Color.from_rgb(*bottom)))
        yield Segment.line()
