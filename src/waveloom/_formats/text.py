"""Plain text: each character is a tile."""

from pathlib import Path

from .._model.names import characters, glyphs
from .._model.tiles import Sample, TileMap
from .files import read_text
from .rows import rows_of, sample_of_rows

_MOST_BYTES_A_CELL = 16


def read(path: Path, most_cells: int) -> Sample:
    rows = map(characters, read_text(path, most_cells * _MOST_BYTES_A_CELL).split("\n"))
    advice = "Make the rows equally long; a space is a tile too, also at the end of a row."
    return sample_of_rows(enumerate(rows, 1), advice, most_cells)


def write(tilemap: TileMap) -> bytes:
    return "".join("".join(row) + "\n" for row in rows_of(tilemap.grid, glyphs(tilemap.tiles))).encode()
