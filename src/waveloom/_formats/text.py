"""Plain text: each character is a tile."""

from pathlib import Path

from .._model.names import characters, glyphs
from .._model.tiles import Sample, TileMap
from .files import read_text
from .format import Format, Reading, one_file
from .rows import limited, rows_of, sample_of_rows


def read(path: Path, reading: Reading) -> Sample:
    rows = map(characters, read_text(path, reading.most_bytes).split("\n"))
    advice = "Make the rows equally long; a space is a tile too, also at the end of a row."
    return sample_of_rows(limited(enumerate(rows, 1), reading.most_cells), advice)


def write(tilemap: TileMap) -> bytes:
    return "".join("".join(row) + "\n" for row in rows_of(tilemap.grid, glyphs(tilemap.tiles))).encode()


FORMATS = {".txt": Format(read, one_file(write), glyphs)}
