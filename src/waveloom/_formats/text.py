"""Plain text: each character is a tile."""

from pathlib import Path

from .._model.names import characters, glyphs
from .._model.tiles import Sample, TileMap
from .files import read_text
from .format import Format, Reading, check_cell_count, one_file, warn
from .rows import MARKS_A_CELL, limited, rows_of, sample_of_rows, warn_of_empty_row


def read(path: Path, reading: Reading) -> Sample:
    from .._model.graphemes import CHARACTER

    text = read_text(path, reading.most_bytes)
    if len(text) > (most := MARKS_A_CELL * (reading.most_cells + 1)):  # a list of them all might not fit in memory
        marks = len(text) if text.isascii() else CHARACTER.subn("", text, count=most)[1]
        check_cell_count(marks // MARKS_A_CELL, reading)
    lines = text.split("\n")
    if (
        not reading.is_map
        and " " in text
        and all(line.endswith(" ") and " " not in line.rstrip() for line in lines if line)
    ):
        warn("%s: every line ends in a space, which is read as a tile. Remove the spaces if they are not.", path)
    if not reading.is_map:
        warn_of_empty_row(enumerate(lines, 1), " ", path)
    rows = map(characters, lines)
    advice = "Make the rows equally long; a space is a tile too, also at the end of a row."
    return sample_of_rows(limited(enumerate(rows, 1), reading), path, reading, advice)


def write(tilemap: TileMap) -> bytes:
    return "".join("".join(row) + "\n" for row in rows_of(tilemap.grid, glyphs(tilemap.tiles))).encode()


FORMATS = {".txt": Format(read, one_file(write), glyphs)}
