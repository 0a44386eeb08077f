"""What a file format can do."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from .._errors import BadInput
from .._model.limits import MAX_BYTES_A_CELL, MAX_FILE_BYTES, MAX_SAMPLE_CELLS
from .._model.solids import has_solids
from .._model.tiles import Sample, Tile, TileGrid, TileMap
from .._model.tileset import TileSet

_Look = TypeVar("_Look")

warn = logging.getLogger("waveloom").warning


class Reading(NamedTuple):
    """How much of a file may be read, and which part is wanted."""

    most_cells: int = MAX_SAMPLE_CELLS
    layers: tuple[str, ...] = ()  # all, if none is named
    subset: str | None = None
    level: str | None = None  # of a map
    objects: bool = False
    tile_size: tuple[int, ...] | None = None  # width and height, if a picture is a grid of tiles
    tile_margin: int = 0
    tile_spacing: int = 0
    sheet: bool = False

    @property
    def most_bytes(self) -> int:
        """Of a file that spells its cells as text."""
        return min(MAX_FILE_BYTES, self.most_cells * MAX_BYTES_A_CELL)

    @property
    def is_map(self) -> bool:
        """Rather than a sample."""
        return self.most_cells > MAX_SAMPLE_CELLS


Reader = Callable[[Path, Reading], Sample | TileSet]
Writer = Callable[[TileMap, Path], Mapping[Path, bytes]]  # the file at that path, and any that go beside it
# Gives the files that change if each of a sample's cells takes what the cell at a flat index holds. It takes one level.
Repainter = Callable[[Path, Reading, Sequence[str], TileGrid], Mapping[Path, bytes]]


def by_name(tiles: Sequence[Tile]) -> list[str]:
    return list(map(str, tiles))


class Pack(Protocol):
    """One file that takes many maps, each as a level."""

    def add(self, tilemap: TileMap) -> str:
        """Gives the level's name."""

    def files(self) -> Mapping[Path, bytes]:
        """There are none if nothing was added."""


class Levels(NamedTuple):
    """What a format can do if its files hold several maps."""

    read: Callable[[Path, Reading, Sequence[str]], list[Sample]]  # the levels of these names
    read_added: Callable[[Path, Reading], dict[str, Sample]]  # those that Waveloom added, by name
    pack: Callable[[Path, int], Pack]  # for at most this many maps


class Format(NamedTuple):
    read: Reader | None = None
    write: Writer | None = None
    spell: Callable[[Sequence[Tile]], list[str]] = by_name  # what each tile is called when a written map is read
    choices: tuple[str, ...] = ()  # "layers", if it has them
    levels: Levels | None = None
    repaint: Repainter | None = None


def check_cell_count(at_least: int, reading: Reading) -> None:
    if at_least > reading.most_cells:
        raise BadInput(f"it has more than the limit of {reading.most_cells:,} cells. Crop it.")


def numbered_looks(tiles: Sequence[Tile], looks: Iterable[_Look]) -> dict[_Look, int]:
    """Each tile's number by how it looks in a file, where that is all there is to know it by."""
    numbers: dict[_Look, int] = {}
    for number, look in enumerate(looks):
        if (first := numbers.setdefault(look, number)) != number:
            raise BadInput(f"{str(tiles[first])!r} and {str(tiles[number])!r} look alike. Use the map as .json.")
    return numbers


def check_has_depth(tilemap: TileMap) -> None:
    if tilemap.grid.ndim == 2 and not has_solids(tilemap.tiles):
        raise BadInput("the map is 2D, and its tiles are not 3D models. Save it as .png or .json.")


def one_file(write: Callable[[TileMap], bytes]) -> Writer:
    return lambda tilemap, path: {path: write(tilemap)}
