"""Waveloom's own JSON map. Tiled uses the suffix too."""

import json
import math
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt

from .._errors import BadInput
from .._model.tiles import Sample, Tile, TileMap
from .._model.tileset import TileSet
from .._validation import validated
from . import tiled
from .documents import Many, read_json
from .format import Format, Reading, check_cell_count, one_file

VERSION = 1


class _SavedTile(BaseModel, defer_build=True):
    name: str
    orientation: int = Field(0, ge=0, le=7)


class _SavedMap(BaseModel, defer_build=True):
    format: Literal["waveloom-map"]
    version: PositiveInt
    size: Many[PositiveInt] = Field(min_length=2, max_length=3)
    tiles: Many[_SavedTile]
    grid: Many[NonNegativeInt]


def read(path: Path, reading: Reading) -> Sample | TileSet:
    document = read_json(path, reading.most_bytes, "Save the map again.", reading.most_cells)
    if tiled.is_tiled(document):
        return tiled.read_document(document, path, reading)
    if reading.layers:
        raise BadInput("this kind of source has no layers to choose. Leave layers out.")
    if isinstance(grid := document.get("grid"), list):
        check_cell_count(len(grid), reading)
    saved = validated(_SavedMap, document)
    if saved.version > VERSION:
        raise BadInput(f"it has format version {saved.version}, and this release reads {VERSION}. Upgrade Waveloom.")
    if len(saved.grid) != math.prod(saved.size):
        raise BadInput(f"grid has {len(saved.grid):,} entries, but size is {saved.size}. Give one for each cell.")
    if max(saved.grid) >= len(saved.tiles):
        raise BadInput(f"grid holds {max(saved.grid)}, but there are {len(saved.tiles)} tiles. Count them from 0.")
    tiles = [Tile(tile.name, tile.orientation) for tile in saved.tiles]
    return Sample(np.reshape(saved.grid, saved.size[::-1]), tiles.__getitem__)


def write(tilemap: TileMap) -> bytes:
    document = {
        "format": "waveloom-map",
        "version": VERSION,
        "size": tilemap.grid.shape[::-1],
        "seed": tilemap.seed,
        "tiles": [{"name": tile.name, "orientation": tile.orientation} for tile in tilemap.tiles],
        "grid": tilemap.grid.ravel().tolist(),
    }
    if stagger := tilemap.stagger:
        document["stagger"] = {
            "shape": "hexagon" if stagger.hexagonal else "diamond",
            "axis": "x" if stagger.columns else "y",
            "index": "odd" if stagger.odd else "even",
        }
    return json.dumps(document, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


FORMATS = {".json": Format(read, one_file(write), choices=("layers",))}
