"""What a file format can do."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from .._model.limits import MAX_SAMPLE_CELLS
from .._model.tiles import Sample, Tile, TileMap
from .._model.tileset import TileSet


class Reading(NamedTuple):
    """How much of a file may be read, and which part is wanted."""

    most_cells: int = MAX_SAMPLE_CELLS
    layers: tuple[str, ...] = ()  # all, if none is named
    level: str | None = None
    subset: str | None = None


Reader = Callable[[Path, Reading], Sample | TileSet]
Writer = Callable[[TileMap, Path], Mapping[Path, bytes]]  # the file at that path, and any that go beside it


def by_name(tiles: Sequence[Tile]) -> list[str]:
    return list(map(str, tiles))


class Format(NamedTuple):
    read: Reader | None = None
    write: Writer | None = None
    spell: Callable[[Sequence[Tile]], list[str]] = by_name  # what each tile is called when a written map is read
    choices: tuple[str, ...] = ()  # which of `layers` and `level` it knows


def one_file(write: Callable[[TileMap], bytes]) -> Writer:
    return lambda tilemap, path: {path: write(tilemap)}
