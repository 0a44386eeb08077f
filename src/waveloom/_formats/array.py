"""NumPy arrays and .npy files: each value is a tile, unless the array is a picture."""

import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._errors import BadInput
from .._model.solids import channels
from .._model.tiles import BLANK, Sample, Tile, TileMap
from .._model.tileset import TileSet
from .files import checked
from .format import Format, Reading, check_cell_count, one_file
from .image import read_cells, sample_of_pixels


def sample_of_array(array: NDArray[Any]) -> Sample:
    if array.ndim not in (2, 3) or not array.size:
        raise BadInput(f"its shape is {array.shape}. Give a 2D or 3D array with at least one cell.")
    if array.ndim == 3 and array.dtype == np.uint8 and array.shape[2] in (3, 4):
        return sample_of_pixels(np.pad(array, [(0, 0), (0, 0), (0, 4 - array.shape[2])], constant_values=255))
    if array.dtype.kind == "f" and np.isfinite(array).all() and (array == np.rint(array)).all():
        return Sample(array, lambda value: Tile(str(int(value))))
    if array.dtype.kind not in "biuU":
        raise BadInput(f"its {array.dtype} values cannot be tiles. Give whole numbers or strings.")
    if array.dtype.kind == "U":
        try:
            array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes().decode("utf-32-le")
        except UnicodeDecodeError:
            raise BadInput("its strings are not valid Unicode. Give each tile a name that can be printed.") from None
    return Sample(array.astype(np.uint8) if array.dtype == bool else array)


def source_of_array(array: NDArray[Any], reading: Reading) -> Sample | TileSet:
    sample = sample_of_array(array)
    if not reading.tile_size:
        return sample
    if not sample.is_image:
        raise BadInput("it is not a picture. Give uint8 pixels indexed [y, x, RGB or RGBA], or leave --tile-size out.")
    return read_cells(channels(sample.labels), reading.tile_size, reading)


def read(path: Path, reading: Reading) -> Sample | TileSet:
    checked(path)
    try:
        array = np.lib.format.open_memmap(path, mode="r")
    except Exception as error:  # a damaged header fails in the parser of Python literals, in many ways
        raise BadInput(f"it is not a readable .npy file ({error}). Save it again with numpy.save.") from None
    check_cell_count(array.size // 4, reading)  # a picture has up to four numbers for each cell
    return sample_of_array(np.array(array)) if reading.is_map else source_of_array(np.array(array), reading)


def spell(tiles: Sequence[Tile]) -> list[str]:
    """Numbers stay themselves. Other tiles are saved as their indices. A mask's blank is below all numbers."""
    names = [str(tile) for tile in tiles if tile is not BLANK]
    if all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", name) for name in names):
        blank = str(min(0, *map(int, names)) - 1)
        return [blank if tile is BLANK else str(tile) for tile in tiles]
    return [str(number) for number in range(len(tiles))]


def write(tilemap: TileMap) -> bytes:
    file = io.BytesIO()
    np.save(file, np.array(spell(tilemap.tiles)).astype(np.int64)[tilemap.grid])
    return file.getvalue()


FORMATS = {".npy": Format(read, one_file(write), spell, choices=("tile_size",))}
