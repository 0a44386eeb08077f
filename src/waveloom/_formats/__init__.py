"""Files in and out. A format is one module with a table of its suffixes, imported when one of them is used."""

import importlib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .._errors import BadInput, listing, within
from .._model.limits import MAX_MAP_CELLS
from .._model.names import composed
from .._model.solids import channels
from .._model.tiles import Sample, Tile, TileGrid, number_tiles
from .._model.tileset import TileSet
from . import array, folder, image
from .files import admitted
from .format import Format, Reading

Entry = TypeVar("Entry")

_WHOLE = Reading()
_NOT_A_PICTURE = "only a picture can be cut into tiles. Leave --tile-size out."
_MODULES = {
    **dict.fromkeys(image.SUFFIXES, "image"),
    ".txt": "text",
    ".csv": "table",
    ".tsv": "table",
    ".json": "jsonmap",
    ".npy": "array",
    ".xml": "mxgmn",
    **dict.fromkeys([".tmx", ".tmj", ".tsx", ".tsj"], "tiled"),
    ".ldtk": "ldtk",
    ".tscn": "godot",
    ".vox": "vox",
    ".glb": "gltf",
}


class _BySuffix(Mapping[str, Entry]):
    """One part of each format that has it. A look-up imports one format, and listing the suffixes imports all."""

    def __init__(self, part: Callable[[Format], Entry | None]) -> None:
        self._part = part

    def __getitem__(self, suffix: str) -> Entry:
        entry = self._part(importlib.import_module(f".{_MODULES[suffix]}", __name__).FORMATS[suffix])
        if entry is None:
            raise KeyError(suffix)
        return entry

    def __iter__(self) -> Iterator[str]:
        return (suffix for suffix in _MODULES if suffix in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)


FORMATS = _BySuffix(lambda kind: kind)
READERS = _BySuffix(lambda kind: kind.read)
WRITERS = _BySuffix(lambda kind: kind.write)
LEVELS = _BySuffix(lambda kind: kind.levels)
REPAINTERS = _BySuffix(lambda kind: kind.repaint)


def for_suffix(path: Path, entries: Mapping[str, Entry], others: Sequence[str] = ()) -> Entry:
    """A complaint also offers the `others`, which the caller handles itself."""
    if path.suffix.lower() not in entries:
        kind = f"{path.suffix} files" if path.suffix else "names without a suffix"
        usable = [*entries, *others]
        raise BadInput(f"{kind} cannot be used here. Use {listing(usable, len(usable), 'or')}.")
    return entries[path.suffix.lower()]


def read_source(source: Path | NDArray[Any], reading: Reading = _WHOLE) -> Sample | TileSet:
    with within(source if isinstance(source, Path) else "the array"):
        kind = FORMATS.get(source.suffix.lower()) if isinstance(source, Path) else None
        if reading.layers and not (kind and "layers" in kind.choices):
            raise BadInput("this kind of source has no layers to choose. Leave layers out.")
        if isinstance(source, np.ndarray):
            return array.source_of_array(source, reading)
        if reading.tile_size and not (kind and "tile_size" in kind.choices):
            raise BadInput(_NOT_A_PICTURE)
        if admitted(source).is_dir():
            return folder.read_tileset(source)
        found = for_suffix(source, READERS)(source, reading)
        return replace(found, origin=str(source)) if isinstance(found, Sample) else found


def read_sources(source: Path | NDArray[Any], reading: Reading, levels: Sequence[str]) -> list[Sample | TileSet]:
    """One for each of the levels, if any are named."""
    if not levels:
        return [read_source(source, reading)]
    with within(source if isinstance(source, Path) else "the array"):
        if not isinstance(source, Path) or source.suffix.lower() not in LEVELS:
            raise BadInput("this kind of source has no level to choose. Leave level out.")
        if reading.tile_size:
            raise BadInput(_NOT_A_PICTURE)
        return [*LEVELS[source.suffix.lower()].read(source, reading, levels)]


def file_and_level(path: Path) -> tuple[Path, str | None]:
    """Splits a name such as game.ldtk#Caves."""
    match = re.fullmatch(r"(.+)#(\w+)", path.name)
    if match and Path(match[1]).suffix.lower() in LEVELS:
        return path.with_name(match[1]), match[2]
    return path, None


def read_added_levels(path: Path, reading: Reading) -> dict[str, Sample]:
    """Each level that Waveloom added to a file, by name. Most kinds of file have no levels."""
    if path.suffix.lower() not in LEVELS:
        return {}
    with within(path):
        return LEVELS[path.suffix.lower()].read_added(path, reading._replace(most_cells=MAX_MAP_CELLS))


def read_map(
    source: Path | NDArray[Any], tiles: Sequence[Tile], scale: int, reading: Reading = _WHOLE
) -> tuple[TileGrid, tuple[Tile, ...], Sample | None]:
    """A map as indices into known tiles and then into others, those others, and the map as it was read.

    An array of integers is indices already. Those that mean no tile become -1.
    """
    names = [str(tile) for tile in tiles]
    with within(source if isinstance(source, Path) else "the array"):
        if isinstance(source, np.ndarray):
            sample = array.sample_of_array(source)
            if sample.is_image:
                sample = image.recognise(channels(sample.labels), tiles, scale, reading)
            elif source.dtype.kind in "iu":
                return np.where((source >= 0) & (source < len(tiles)), source.astype(np.int32), -1), (), None
        elif source.suffix.lower() in image.SUFFIXES:
            sample = replace(image.recognise(image.read_pixels(source), tiles, scale, reading), origin=str(source))
        else:
            file, level = file_and_level(source)
            read = for_suffix(file, READERS)(file, reading._replace(most_cells=MAX_MAP_CELLS, level=level))
            if isinstance(read, TileSet):
                raise BadInput("it is a tile set. Give a map.")
            if read.is_image:  # an array of pixels
                sample = replace(image.recognise(channels(read.labels), tiles, scale, reading), origin=str(source))
            else:
                sample, names = replace(read, origin=str(source)), FORMATS[file.suffix.lower()].spell(tiles)
        found, [grid] = number_tiles([sample], MAX_MAP_CELLS)
    numbers = {composed(name): number for number, name in enumerate(names)}
    others = tuple(tile for tile in found if composed(str(tile)) not in numbers)
    numbers |= {composed(str(tile)): number for number, tile in enumerate(others, len(tiles))}
    return np.array([numbers[composed(str(tile))] for tile in found], np.int32)[grid], others, sample
