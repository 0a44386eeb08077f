"""A region of a world in a Zarr array, written a piece at a time."""

import contextlib
import itertools
import math
import shutil
import uuid
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import BaseModel, Field, PositiveInt, model_validator

from .._errors import BadInput, extra, within
from .._grid import Box, Stagger, has_turned_hexagons
from .._model.tiles import Pixels, TileGrid
from .._validation import validated

SUFFIX = ".zarr"
VERSION = 1
HEXAGON_VERSION = 2  # only for turned hexagons, whose orientations a reader of version 1 would take for quarter turns
_UNMADE = 65535
_ART = "art.npy"


class SavedTile(BaseModel, defer_build=True):
    name: str
    orientation: int = Field(ge=0, le=11)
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

    @model_validator(mode="after")
    def _has_the_version_of_its_orientations(self) -> Self:
        orientations = [tile.orientation for tile in self.tiles]
        if has_turned_hexagons(self.stagger, orientations):
            self.version = HEXAGON_VERSION
        elif max(orientations, default=0) > 7:
            raise BadInput("a square tile has an orientation above 7, so it is damaged. Make it again.")
        return self


class Store:
    def __init__(self, path: Path, mode: Literal["r", "r+"] = "r") -> None:
        zarr = import_zarr()
        self.path = path
        with within(path):
            if not path.exists():
                raise BadInput("there is no such store. Check the path.")
            try:
                files = zarr.storage.LocalStore(path, read_only=mode == "r")
                self._array = zarr.open_array(files, mode=mode, zarr_format=3)
            except (OSError, ValueError, TypeError, KeyError):
                raise BadInput("it is not a world store, or it is damaged. Check the path.") from None
            attributes = dict(self._array.attrs)
            if attributes.get("format") != "waveloom-world":
                raise BadInput("it is a Zarr array, but not a world store. Check the path.")
            newest = HEXAGON_VERSION if attributes.get("stagger") else VERSION
            if isinstance(version := attributes.get("version"), int) and version > newest:
                raise BadInput(f"it has format version {version}, and this release reads {newest}. Upgrade Waveloom.")
            self.label = validated(Label, attributes)
            self.box = Box.of_region(self.label.region)
            if self.box.shape != self._array.shape:
                raise BadInput("its region is not the size of its array, so it is damaged. Make it again.")

    @classmethod
    def resumed(cls, path: Path, label: Label, piece: Sequence[int], art: Pixels) -> "Store":
        """The store at that path if it is of the same world, or a new one."""
        with within(path):
            if is_vacant(path):
                _create(path.resolve(), label, piece, art)
            store = cls(path, "r+")
            for key, what in _MUST_MATCH.items():
                if (theirs := getattr(store.label, key)) != (ours := getattr(label, key)):
                    values = f" ({theirs}, not {ours})" * (key != "fingerprint")
                    raise BadInput(f"it was begun with another {what}{values}. Save under a new name, or delete it.")
        return store

    @property
    def pieces(self) -> int:
        return math.prod(self._array.cdata_shape)

    def unmade(self) -> Iterator[Box]:
        """Each piece is read, since a power cut or a broken copy can leave its file empty or short."""
        places = zip(np.ndindex(self._array.cdata_shape), self.box.pieces(self._array.chunks), strict=True)
        return (box for place, box in places if not self._is_whole(place))

    def _file(self, place: tuple[int, ...]) -> Path:
        return self.path / str(self._array.metadata.encode_chunk_key(place))

    def _is_whole(self, place: tuple[int, ...]) -> bool:
        try:
            return self._file(place).exists() and bool(self._array.blocks[place].max() < len(self.label.tiles))
        except (RuntimeError, ValueError):
            return False

    def write(self, box: Box, grid: TileGrid) -> None:
        try:
            self._array[box.part_in(self.box)] = grid
        except OSError as error:
            advice = "What is finished is kept. Make room or check the disk, then run this again to resume."
            raise BadInput(f"{self.path}: {error.strerror or error}. {advice}") from None

    def read(self, box: Box) -> TileGrid:
        with within(self.path):
            if not self.box.holds(box):
                raise BadInput(
                    f"it holds only the region {','.join(map(str, self.box.region))}. Ask for a part of that."
                )
            with contextlib.suppress(RuntimeError, ValueError):
                grid: TileGrid = self._array[box.part_in(self.box)].astype(np.int32)
                if grid.max() < len(self.label.tiles):
                    return grid
            raise BadInput(f"{self._fault_in(box)}. To resume, run again what began the store.")

    def _fault_in(self, box: Box) -> str:
        spans = zip(box.part_in(self.box), self._array.chunks, strict=True)
        for place in itertools.product(*(range(span.start // side, -(-span.stop // side)) for span, side in spans)):
            if self._file(place).exists() and not self._is_whole(place):
                return f"its piece {self._file(place).relative_to(self.path).as_posix()} is damaged"
        return "that region is not finished"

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


def is_vacant(path: Path) -> bool:
    """Whether a store may be begun there."""
    with within(path):
        return not path.exists() or (path.is_dir() and not any(path.iterdir()))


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
        if path.exists():
            path.rmdir()  # Windows renames nothing over a folder, even an empty one
        draft.rename(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
