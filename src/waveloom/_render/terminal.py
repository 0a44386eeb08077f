"""Maps as coloured text."""

import unicodedata
from collections.abc import Iterator, Sequence

import numpy as np
from PIL import Image
from rich.cells import cell_len
from rich.color import Color
from rich.segment import Segment
from rich.style import Style

from .._model.names import glyphs
from .._model.tiles import TileGrid, TileMap
from .picture import draw, picture_size
from .stamps import stamps


def coloured(tilemap: TileMap, columns: int) -> Iterator[Segment]:
    """Characters stay characters, on their tile's colour. Anything else is a picture, shrunk to fit."""
    art, names = stamps(tilemap.tiles), [str(tile) for tile in tilemap.tiles]
    colours = art.mean(axis=(1, 2), keepdims=True).astype(np.uint8)
    printable = glyphs(tilemap.tiles) == names and not any(unicodedata.category(name[0]) == "Cc" for name in names)
    if printable and (widest := max(map(cell_len, names))) * tilemap.grid.shape[-1] <= columns:
        padded = [name + " " * (widest - cell_len(name)) for name in names]
        return _characters(tilemap.grid, padded, colours[:, 0, 0, :3].tolist())
    across, _ = picture_size(tilemap.grid.shape, colours, 1)
    side = max(1, min(art.shape[2], columns // across))  # a whole number, so that tiles do not blur into each other
    size = side, max(1, side * art.shape[1] // art.shape[2])
    picture = draw(tilemap.grid, np.array([Image.fromarray(stamp).resize(size, Image.Resampling.BOX) for stamp in art]))
    picture.thumbnail((columns, picture.height), Image.Resampling.BOX)
    return _half_blocks(picture)


def _characters(grid: TileGrid, names: Sequence[str], colours: Sequence[Sequence[int]]) -> Iterator[Segment]:
    cells = [
        Segment(name, Style(color="black" if sum(colour) > 384 else "white", bgcolor=Color.from_rgb(*colour)))
        for name, colour in zip(names, colours, strict=True)
    ]
    for number, layer in enumerate(grid.reshape(-1, *grid.shape[-2:])):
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
