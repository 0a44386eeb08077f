"""CSV: each field is a tile."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from .._errors import BadInput
from .._model.tiles import Sample, Tile, TileMap
from .files import read_text
from .format import Format, Reading, check_cell_count, one_file, warn
from .rows import MARKS_A_CELL, Row, limited, rows_of, sample_of_rows, warn_of_empty_row

# A spreadsheet would run such a name, unless it follows an apostrophe. Numbers and lone signs are harmless.
_FORMULA = re.compile(r"'*(?![-+]\d+(\.\d+)?$)[-+=@].", re.DOTALL)
_PADDING = " \t\N{NO-BREAK SPACE}"
_SNIFFED = 1 << 20  # characters


def read(path: Path, reading: Reading) -> Sample:
    text = read_text(path, reading.most_bytes)
    declared = re.match(r"sep=(.)\n", text)
    delimiter = declared[1] if declared else _delimiter(text)
    if delimiter in '" ':
        raise BadInput(f"line 1: {delimiter!r} cannot separate fields. Use commas, semicolons or tabs.")
    check_cell_count((text.count(delimiter) + text.count("\n")) // MARKS_A_CELL, reading)  # before a row is built
    lines = io.StringIO(text[declared.end() - 1 :] if declared else text)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        numbered = limited(((reader.line_num, row) for row in reader), reading)
        rows = [(line, [_unescaped(field.strip(_PADDING)) for field in row]) for line, row in numbered]
    except csv.Error as error:
        raise BadInput(f"line {reader.line_num}: {error}. Check its quotation marks.") from None
    if any(len(row) > 1 for _, row in rows):  # or else a line of spaces is an empty tile
        rows = [(line, [] if row == [""] else row) for line, row in rows]
    used = _unpadded(rows)
    if not reading.is_map:
        _check_first_row([row for row in used if row[1]], path)
        warn_of_empty_row(used, "", path)
    advice = "Give each row the same number of fields, with no title or notes around them."
    return sample_of_rows(used, path, reading, advice)


def _check_first_row(rows: Sequence[Row], path: Path) -> None:
    """A title or a header would be learnt as tiles."""
    if len(rows) < 3 or len(rows[0][1]) < 3:
        return
    (line, first), body = rows[0], [row for _, row in rows[1:] if any(row)]
    counts = [list(map(str, range(start, start + len(first)))) for start in (-1, 0, 1)]
    is_title = first[0] and not any(first[1:]) and not any(first[0] in row for row in body)
    is_header = not first[0] and any(first[1:] == count[1:] for count in counts)
    if (is_title or is_header) and all(map(all, body)):
        kind = "a title" if is_title else "column numbers"
        raise BadInput(f"line {line} looks like {kind}. Keep only the tiles in the file, or fill in its empty fields.")
    if first in counts[1:]:
        warn("%s: line %d counts the columns, and is read as tiles. Remove it if it is a header.", path, line)


def _unpadded(rows: Sequence[Row]) -> Sequence[Row]:
    """Spreadsheets pad the used range with empty fields. If it has some inside it too, they are all tiles."""
    used = [index for index, (_, row) in enumerate(rows) if any(row)]
    if not used:
        return rows
    columns = {column for _, row in rows for column, field in enumerate(row) if field}
    within = slice(min(columns), max(columns) + 1)
    inside = [(line, row[within]) for line, row in rows[used[0] : used[-1] + 1]]
    return inside if all(all(row) for _, row in inside) else rows


def _delimiter(text: str) -> str:
    first_line = re.sub(r'\A[ \n]+|"[^"]*"', "", text[:_SNIFFED]).partition("\n")[0]
    return max(",;\t", key=first_line.count)


def _unescaped(field: str) -> str:
    return field[1:] if field.startswith("'") and _FORMULA.match(field) else field


def spell(tiles: Sequence[Tile]) -> list[str]:
    return [str(tile).strip(_PADDING) for tile in tiles]


def write(tilemap: TileMap) -> bytes:
    names = ["'" * bool(_FORMULA.match(name)) + name for name in map(str, tilemap.tiles)]
    other_delimiters = re.search("[;\t]", "".join(names))  # would be taken for the file's own, if left bare
    text = io.StringIO()
    csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL if other_delimiters else csv.QUOTE_MINIMAL).writerows(
        rows_of(tilemap.grid, names)
    )
    return text.getvalue().encode()


FORMATS = {".csv": Format(read, one_file(write), spell), ".tsv": Format(read, spell=spell)}
