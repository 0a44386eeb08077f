"""A region of a world in a Zarr array, written a piece at a time."""

import math
import shutil
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field, PositiveInt

from .._errors import BadInput, extra, within
from .._grid import Box, Stagger
from .._model.tiles import Pixels, TileGrid
from .._validation import validated

SUFFIX = ".zarr"
VERSION = 1
_UNMADE = 65535
_ART = "art.npy"


class SavedTile(BaseModel, defer_build=True):
    name: str
    orientation: int = Field(ge=0, le=7)
    tags: list[str]
    has_art: bool


class Label(BaseModel, defer_build=True):
    """The array's attributes."""

    format: Literal["waveloom-world"] = "waveloom-world"
    version: PositiveInt = VERSION
    generator: str
    seed: int
    recipe: dict[str, Any]  # with paths relative to the store
    fingerprint: str  # of the rules and of every setting that decides a cell
    region: list[int] = Field(min_length=4, max_length=6)
    tiles: list[SavedTile]
    stagger: Stagger | None


class Store:
    def __init__(self, path: Path) -> None:
        zarr = import_zarr()
        self.path = path
        with within(path):
            try:
                self._array = zarr.open_array(zarr.storage.LocalStore(path), mode="r+", zarr_format=3)
            except (OSError, ValueError, TypeError, KeyError):
                raise BadInput("it is not a world store, or it is damaged. Check the path.") from None
            attributes = dict(self._array.attrs)
            if attributes.get("format") != "waveloom-world":
                raise BadInput("it is a Zarr array, but not a world store. Check the path.")
            if isinstance(version := attributes.get("version"), int) and version > VERSION:
                raise BadInput(f"it has format version {version}, and this release reads {VERSION}. Upgrade Waveloom.")
            self.label = validated(Label, attributes)
            self.box = Box.of_region(self.label.region)
            if self.box.shape != self._array.shape:
                raise BadInput("its region is not the size of its array, so it is damaged. Make it again.")

    @classmethod
    def resumed(cls, path: Path, label: Label, piece: Sequence[int], art: Pixels) -> "Store":
        """The store at that path if it is of the same world, or a new one."""
        with within(path):
            if not path.exists():
                _create(path, label, piece, art)
            store = cls(path)
            for key, what in _MUST_MATCH.items():
                if (theirs := getattr(store.label, key)) != (ours := getattr(label, key)):
                    values = f" ({theirs}, not {ours})" * (key != "fingerprint")
                    raise BadInput(f"it was begun with another {what}{values}. Save under a new name, or delete it.")
        return store

    @property
    def pieces(self) -> int:
        return math.prod(self._array.cdata_shape)

    def unmade(self) -> Iterator[Box]:
        """Zarr writes each piece's file whole or not at all."""
        places = zip(np.ndindex(self._array.cdata_shape), self.box.pieces(self._array.chunks), strict=True)
        return (box for place, box in places if not (self.path / self._array.metadata.encode_chunk_key(place)).exists())

    def write(self, box: Box, grid: TileGrid) -> None:
        try:
            self._array[box.part_in(self.box)] = grid
        except OSError as error:
            advice = "What is finished is kept. Make room or check the disk, then run the same command to resume."
            raise BadInput(f"{self.path}: {error.strerror or error}. {advice}") from None

    def read(self, box: Box) -> TileGrid:
        with within(self.path):
            if not self.box.holds(box):
                raise BadInput(
                    f"it holds only the region {','.join(map(str, self.box.region))}. Ask for a part of that."
                )
            try:
                grid: TileGrid = self._array[box.part_in(self.box)].astype(np.int32)
            except (RuntimeError, ValueError) as error:
                raise BadInput(f"a piece of it is damaged ({error}). Make it again.") from None
            if grid.max() >= len(self.label.tiles):
                raise BadInput("that region is not finished. Run the command that began the store again, to resume.")
        return grid

    def art(self) -> Pixels:
        """[tiles, y, x, RGBA]"""
        with within(self.path / _ART):
            try:
                art: Pixels = np.load(self.path / _ART, mmap_mode="r")
            except (ValueError, EOFError):
                raise BadInput("it is damaged. Make the store again.") from None
        return np.array(art)


_MUST_MATCH = {
    "generator": "version of Waveloom",
    "seed": "seed",
    "fingerprint": "recipe or source",
    "region": "region",
}


def import_zarr() -> Any:
    with extra("zarr", "a world store"):
        import zarr
    return zarr


def _create(path: Path, label: Label, piece: Sequence[int], art: Pixels) -> None:
    zarr = import_zarr()
    draft, shape = path.with_name(f".{uuid.uuid4().hex}.part"), Box.of_region(label.region).shape
    try:
        zarr.create_array(
            zarr.storage.LocalStore(draft),
            shape=shape,
            chunks=tuple(map(min, piece, shape)),
            dtype=np.uint16,
            fill_value=_UNMADE,
            dimension_names=list("zyx"[-len(shape) :]),
            attributes=label.model_dump(mode="json"),
        )
        np.save(draft / _ART, art)
        draft.rename(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
