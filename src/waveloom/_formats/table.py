"""CSV: each field is a tile."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from .._errors import BadInput
from .._model.tiles import Sample, Tile, TileMap
from .files import read_text
from .rows import rows_of, sample_of_rows

# A spreadsheet would run such a name, unless it follows an apostrophe. Numbers and lone signs are harmless.
_FORMULA = re.compile(r"'*(?![-+]\d+(\.\d+)?$)[-+=@].", re.DOTALL)


def read(path: Path, most_cells: int) -> Sample:
    text = read_text(path)
    declared = re.match(r"sep=(.)\n", text)
    reader = csv.reader(
        io.StringIO(text[declared.end() - 1 :] if declared else text),
        delimiter=declared[1] if declared else _delimiter(text),
        skipinitialspace=True,
        strict=True,
    )
    try:
        rows = [(reader.line_num, [field.strip(" \t") for field in row]) for row in reader]
    except csv.Error as error:
        raise BadInput(f"line {reader.line_num}: {error}. Check its quotation marks.") from None
    # Spreadsheets pad the used range with empty rows and columns. Within it, an empty field is a tile.
    used = [index for index, (_, row) in enumerate(rows) if any(row)]
    rows = rows[used[0] : used[-1] + 1] if used else []
    width = max((column + 1 for _, row in rows for column, field in enumerate(row) if field), default=0)
    names = ((line, [_unescaped(field) for field in row[:width]]) for line, row in rows)
    return sample_of_rows(names, "Give each row the same number of fields.", most_cells)


def _delimiter(text: str) -> str:
    first_line = re.sub(r'"[^"]*"', "", text.lstrip("\n").partition("\n")[0])
    return max(",;\t", key=first_line.count)


def _unescaped(field: str) -> str:
    return field[1:] if field.startswith("'") and _FORMULA.match(field) else field


def spell(tiles: Sequence[Tile]) -> list[str]:
    return [str(tile).strip(" \t") for tile in tiles]


def write(tilemap: TileMap) -> bytes:
    names = ["'" * bool(_FORMULA.match(name)) + name for name in map(str, tilemap.tiles)]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows_of(tilemap.grid, names))
    return text.getvalue().encode()
