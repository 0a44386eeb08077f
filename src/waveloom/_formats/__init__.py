"""Files in and out. A format is one module, and one line in each table that it belongs in."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .._errors import BadInput, listing, within
from .._model.limits import MAX_MAP_CELLS, MAX_SAMPLE_CELLS
from .._model.names import composed, glyphs
from .._model.tiles import Sample, Tile, TileGrid, TileMap, number_tiles
from .._model.tileset import TileSet
from . import array, folder, image, jsonmap, mxgmn, table, text

Entry = TypeVar("Entry")

_SAMPLES: dict[str, Callable[[Path, int], Sample]] = {
    ".txt": text.read,
    ".csv": table.read,
    ".tsv": table.read,
    ".json": jsonmap.read,
    ".npy": array.read,
    **dict.fromkeys(image.SUFFIXES, image.read),
}
_TILE_SETS: dict[str, Callable[[Path], TileSet]] = {".xml": mxgmn.read_tileset}
WRITERS: dict[str, Callable[[TileMap], bytes]] = {
    ".png": image.write,
    ".txt": text.write,
    ".csv": table.write,
    ".json": jsonmap.write,
    ".npy": array.write,
}
# How a format writes each tile, where that is not by its name.
_SPELLINGS: dict[str, Callable[[Sequence[Tile]], list[str]]] = {
    ".txt": glyphs,
    ".csv": table.spell,
    ".npy": array.spell,
}


def for_suffix(path: Path, entries: Mapping[str, Entry]) -> Entry:
    if path.suffix.lower() not in entries:
        kind = f"{path.suffix} files" if path.suffix else "names without a suffix"
        raise BadInput(f"{kind} cannot be used here. Use {listing(list(entries), len(entries), 'or')}.")
    return entries[path.suffix.lower()]


def read_source(source: Path | NDArray[Any]) -> Sample | TileSet:
    if isinstance(source, np.ndarray):
        with within("the array"):
            return array.sample_of_array(source)
    with within(source):
        if source.is_dir():
            return folder.read_tileset(source)
        for_suffix(source, _SAMPLES | _TILE_SETS)
        if read := _TILE_SETS.get(source.suffix.lower()):
            return read(source)
        return replace(for_suffix(source, _SAMPLES)(source, MAX_SAMPLE_CELLS), origin=str(source))


def read_map(source: Path | NDArray[Any], tiles: Sequence[Tile], scale: int) -> tuple[TileGrid, tuple[Tile, ...]]:
    """A map as indices into known tiles and then into others, which come with it.

    An array of integers is indices already. Those that mean no tile become -1.
    """
    names = [str(tile) for tile in tiles]
    with within(source if isinstance(source, Path) else "the array"):
        if isinstance(source, np.ndarray):
            sample = array.sample_of_array(source)
            if sample.is_image:
                sample = image.recognise(sample.labels.astype(">u4")[..., None].view(np.uint8), tiles, scale)
            elif source.dtype.kind in "iu":
                return np.where((source >= 0) & (source < len(tiles)), source.astype(np.int32), -1), ()
        elif source.suffix.lower() in image.SUFFIXES:
            sample = replace(image.recognise(image.read_pixels(source), tiles, scale), origin=str(source))
        else:
            sample = replace(for_suffix(source, _SAMPLES)(source, MAX_MAP_CELLS), origin=str(source))
            names = _SPELLINGS[source.suffix.lower()](tiles) if source.suffix.lower() in _SPELLINGS else names
        found, [grid] = number_tiles([sample], MAX_MAP_CELLS)
    numbers = {composed(name): number for number, name in enumerate(names)}
    others = tuple(tile for tile in found if composed(str(tile)) not in numbers)
    numbers |= {composed(str(tile)): number for number, tile in enumerate(others, len(tiles))}
    return np.array([numbers[composed(str(tile))] for tile in found], np.int32)[grid], others
