"""Rows of names, as text and CSV files hold them. A blank line separates the layers of a 3D map."""

import itertools
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from .._errors import BadInput
from .._model.limits import MAX_TILES
from .._model.names import composed
from .._model.tiles import Sample, Tile, TileGrid
from .format import Reading, check_cell_count, warn

Row = tuple[int, Sequence[str]]  # with its line number
MARKS_A_CELL = 3  # at most: itself, the end of its line, and a blank line after that


def limited(rows: Iterable[Row], reading: Reading) -> Iterator[Row]:
    """Of several blank lines, only the first."""
    cells = 0
    for filled, group in itertools.groupby(rows, key=lambda row: bool(row[1])):
        for row in group if filled else itertools.islice(group, 1):
            check_cell_count(cells := cells + len(row[1]), reading)
            yield row


def sample_of_rows(rows: Iterable[Row], path: Path, reading: Reading, advice: str) -> Sample:
    numbers: dict[str, int] = {}
    layers: list[list[TileGrid]] = []
    first_lines = []
    for filled, group in itertools.groupby(rows, key=lambda row: bool(row[1])):
        if not filled:
            continue
        layers.append([])
        for line, names in group:
            first_lines += [line] * (not layers[-1])
            if layers[0] and len(names) != len(layers[0][0]):
                raise BadInput(
                    f"line {line} has {len(names)} tiles, but line {first_lines[0]} has {len(layers[0][0])}. {advice}"
                )
            layers[-1].append(np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int32))
    if not layers:
        raise BadInput("it is empty. Draw a few rows of tiles in it.")
    for line, layer in zip(first_lines[1:], layers[1:], strict=True):
        if len(layer) != len(layers[0]) or len(layer) == 1:
            raise BadInput(
                f"line {line - 1} is blank, which begins a new layer of a 3D map, but the layers have "
                f"{len(layers[0])} and {len(layer)} rows. Remove the line, or give all layers one height over 1."
            )
    if len(layers) == 2 and not reading.is_map:  # More would not be equally high by chance.
        message = "%s: line %d is blank, so this is read as a 3D sample of two layers. Remove the line if it is 2D."
        warn(message, path, first_lines[1] - 1)
    known = list(map(composed, numbers))
    _warn_of_twins(known[:MAX_TILES], path)
    return Sample(np.array(layers if len(layers) > 1 else layers[0]), lambda number: Tile(known[number]))


def warn_of_empty_row(rows: Iterable[Row], empty: str, path: Path) -> None:
    """A row of empty tiles is mostly a stray blank line, if no other row has such a tile among others."""
    lines, has_others = [], False
    for line, row in rows:
        if empty not in row:
            has_others = has_others or bool(row)
        elif row.count(empty) == len(row):
            lines.append(line)
        else:
            return
    if lines and has_others:
        message = "%s: line %d looks blank, but is read as a row of the tile %r. Remove the line if it is not one."
        warn(message, path, lines[0], empty)


def _warn_of_twins(names: Sequence[str], path: Path) -> None:
    """Words that differ only in case, width or the kind of space are mostly slips. `a` and `A` are mostly meant."""
    firsts: dict[str, str] = {}
    for name in names:
        plain = unicodedata.normalize("NFKC", name)
        if (first := firsts.setdefault(plain.casefold() if len(plain) > 2 else plain, name)) != name:
            warn("%s: %r and %r are different tiles. Spell them alike if they are one.", path, first, name)
            return


def rows_of(grid: TileGrid, names: Sequence[str]) -> Iterator[list[str]]:
    lookup = np.array(names, object)
    for number, layer in enumerate(grid.reshape(-1, *grid.shape[-2:])):
        if number:
            yield []
        yield from (lookup[row].tolist() for row in layer)
