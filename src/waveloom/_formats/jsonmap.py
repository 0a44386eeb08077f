"""Waveloom's own JSON map. Tiled uses the suffix too."""

import json
import math
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt

from .._errors import BadInput
from .._grid import Stagger, has_turned_hexagons
from .._model.tiles import Sample, Tile, TileMap
from .._model.tileset import TileSet
from .._validation import validated
from . import tiled
from .documents import Many, read_json
from .format import Format, Reading, check_cell_count, one_file

VERSION = 1
HEXAGON_VERSION = 2  # only for turned hexagons, whose orientations a reader of version 1 would take for quarter turns


class _SavedTile(BaseModel, defer_build=True):
    name: str
    orientation: int = Field(0, ge=0, le=7)


class _SavedHexagon(_SavedTile):
    orientation: int = Field(0, ge=0, le=11)


class _SavedStagger(BaseModel, defer_build=True):
    shape: Literal["hexagon"]
    axis: Literal["x", "y"]
    index: Literal["odd", "even"]


class _SavedGrid(BaseModel, defer_build=True):
    format: Literal["waveloom-map"]
    version: PositiveInt
    size: Many[PositiveInt] = Field(min_length=2, max_length=3)
    grid: Many[NonNegativeInt]


class _SavedMap(_SavedGrid):
    tiles: Many[_SavedTile]


class _SavedHexagons(_SavedGrid):
    size: Many[PositiveInt] = Field(min_length=2, max_length=2)
    tiles: Many[_SavedHexagon]
    stagger: _SavedStagger


def read(path: Path, reading: Reading) -> Sample | TileSet:
    document = read_json(path, reading.most_bytes, "Save the map again.", reading.most_cells)
    if tiled.is_tiled(document):
        return tiled.read_document(document, path, reading)
    if reading.layers and not reading.is_map:  # the layers are chosen for the sample's sake
        raise BadInput("this kind of source has no layers to choose. Leave layers out.")
    if isinstance(grid := document.get("grid"), list):
        check_cell_count(len(grid), reading)
    saved: _SavedMap | _SavedHexagons
    if document.get("version") == HEXAGON_VERSION and "stagger" in document:
        saved = validated(_SavedHexagons, document)
    elif (saved := validated(_SavedMap, document)).version > VERSION:
        raise BadInput(f"it has format version {saved.version}, which this release cannot read. Upgrade Waveloom.")
    if len(saved.grid) != math.prod(saved.size):
        raise BadInput(f"grid has {len(saved.grid):,} entries, but size is {saved.size}. Give one for each cell.")
    if max(saved.grid) >= len(saved.tiles):
        raise BadInput(f"grid holds {max(saved.grid)}, but there are {len(saved.tiles)} tiles. Count them from 0.")
    tiles = [Tile(tile.name, tile.orientation) for tile in saved.tiles]
    stagger = None
    if isinstance(saved, _SavedHexagons):
        stagger = Stagger(saved.stagger.axis == "x", saved.stagger.index == "odd", hexagonal=True)
    return Sample(np.reshape(saved.grid, saved.size[::-1]), tiles.__getitem__, stagger=stagger)


def write(tilemap: TileMap) -> bytes:
    orientations = [tile.orientation for tile in tilemap.tiles]
    document = {
        "format": "waveloom-map",
        "version": HEXAGON_VERSION if has_turned_hexagons(tilemap.stagger, orientations) else VERSION,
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
