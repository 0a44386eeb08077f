"""Every key of a recipe. Python's keyword arguments and the command line's flags are the same keys."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from PIL import ImageColor
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from .._constraints.base import Axis, Point, Region
from .._constraints.preferences import Preference
from .._constraints.spec import AnyConstraint
from .._constraints.zones import Zone
from .._errors import BadInput
from .._model.limits import MAX_CHUNK, MAX_DEPTH, MAX_N
from .._validation import FileOrArray, Names, Table, Weight, file_or_array, one_or_many, validated


def _size(given: Any) -> tuple[int, ...]:
    text = "x".join(map(str, given)) if isinstance(given, list | tuple | np.ndarray) else str(given)
    if not re.fullmatch(r"[1-9]\d{0,17}([xX×][1-9]\d{0,17}){1,2}", text):
        raise BadInput(f"{given!r} is not a size. Give two or three whole numbers above 0, like 48x32 or [48, 32].")
    return tuple(map(int, re.findall(r"\d+", text)))


def _tile_size(given: Any) -> tuple[int, ...]:
    text = "x".join(map(str, given)) if isinstance(given, list | tuple) else str(given)
    if not re.fullmatch(r"[1-9]\d{0,3}([xX×][1-9]\d{0,3})?", text):
        raise BadInput(f"{given!r} is not a tile size. Give pixels, like 16 or 16x24.")
    width, *height = map(int, re.findall(r"\d+", text))
    return width, *(height or [width])


def _periodic(given: Any, as_boolean: ValidatorFunctionWrapHandler) -> Any:
    axes = tuple(map(str, one_or_many(given)))
    if set(axes) <= {"x", "y", "z"}:
        return axes
    try:
        return as_boolean(given)
    except ValueError:
        raise BadInput(f'{given!r} cannot be used. Give true, false, an axis such as "x", or a list of axes.') from None


def _tag(given: Any) -> Any:
    return validated(TagRule, given) if isinstance(given, dict) else validated(TagRule, {"not": given}).without


def _colour(name: str) -> str:
    try:
        ImageColor.getrgb(name)
    except ValueError:
        raise BadInput(f"{name!r} is not a colour. Give one like '#3060c0' or 'teal'.") from None
    return name


def _coarse(given: Any, info: ValidationInfo) -> Any:
    if not isinstance(given, dict):
        return file_or_array(given, info)
    deepest: Any = given
    for _ in range(MAX_DEPTH):
        deepest = deepest.get("coarse") if isinstance(deepest, dict) else None
    if deepest is not None:
        raise BadInput(f"there are over {MAX_DEPTH} levels. Use fewer.")
    assert isinstance(info.context, Path)
    return validated(Recipe, given, info.context)


class TileEntry(Table):
    """Declares a tile, or adds to one that the source has."""

    weight: Weight | None = None
    tags: Names = ()
    art: FileOrArray = None
    color: Annotated[str, AfterValidator(_colour)] | None = None
    sockets: dict[str, str] = Field(default_factory=dict)
    shape: Literal["X", "I", "\\", "L", "T", "F"] | None = None
    turn: bool = True
    mirror: bool = True
    mirror_of: str | None = None
    turn_of: str | None = None


class TagRule(Table):
    """The tiles that are in each of `all`, and are none of `not`."""

    all: tuple[Names, ...] = ()
    without: Names = Field((), alias="not")


class Neighbors(Table):
    """Tiles on two opposite sides."""

    left: Names = ()
    right: Names = ()
    top: Names = ()
    bottom: Names = ()
    back: Names = ()
    front: Names = ()
    top_left: Names = Field((), alias="top left")
    top_right: Names = Field((), alias="top right")
    bottom_left: Names = Field((), alias="bottom left")
    bottom_right: Names = Field((), alias="bottom right")

    def by_side(self) -> dict[str, Names]:
        """The sides that were given."""
        given = self.model_fields_set & Neighbors.model_fields.keys()
        return self.model_dump(include=given, by_alias=True)


class Switch(Neighbors):
    """Allows or forbids pairs, whatever the other rules say."""

    touch: bool


class Learning(Table):
    """What a model is made from. Where a default is None, it depends on the source."""

    source: Annotated[
        tuple[FileOrArray, ...], BeforeValidator(one_or_many, json_schema_input_type=Path | list[Path])
    ] = ()
    model: Literal["overlapping", "adjacent", "auto"] | None = None
    n: Annotated[int, Field(ge=2, le=MAX_N)] | None = None
    symmetry: Annotated[int, Field(ge=1, le=8)] | None = None
    periodic_input: bool = True
    ground: bool = False
    side_view: bool = False
    whole: bool = False
    layers: Names = ()
    level: Names = ()
    subset: str | None = None
    colors: Annotated[int, Field(ge=2, le=256)] | None = None
    tile_size: (
        Annotated[tuple[int, ...], PlainValidator(_tile_size, json_schema_input_type=int | str | list[int])] | None
    ) = None
    tile_margin: Annotated[int, Field(ge=0, le=4096)] = 0
    tile_spacing: Annotated[int, Field(ge=0, le=4096)] = 0
    sheet: bool = False
    tolerance: Annotated[float, Field(ge=0, le=255)] | None = None
    objects: bool = False
    tiles: dict[str, TileEntry] = Field(default_factory=dict)
    neighbors: tuple[Neighbors, ...] = ()
    exceptions: tuple[Switch, ...] = ()
    tags: dict[str, Annotated[Any, PlainValidator(_tag, json_schema_input_type=Names | TagRule)]] = Field(
        default_factory=dict
    )
    coarse: Annotated[Any, PlainValidator(_coarse, json_schema_input_type=Path | dict[str, Any])] = None


class Settings(Table):
    """What may differ between the maps of one model."""

    size: Annotated[tuple[int, ...], PlainValidator(_size, json_schema_input_type=str | list[int])] | None = None
    periodic: Annotated[bool, WrapValidator(_periodic, json_schema_input_type=bool | Axis | list[Axis])] = (
        False  # or axes
    )
    seed: Annotated[int, Field(ge=0, lt=1 << 63)] | None = None
    resemble: float = Field(default=0.0, ge=0, le=1000)
    order: Literal["auto", "entropy", "fewest", "scanline"] = "auto"
    noise: float = Field(default=0.001, ge=0, le=16)
    rarity: float = Field(default=0.0, ge=0, le=2)
    recovery: Literal["auto", "backtrack", "restart"] = "auto"
    budget: float = Field(default=1.0, gt=0, le=1e9)
    timeout: Annotated[float, Field(gt=0)] | None = None
    scale: int = Field(default=1, ge=1, le=256)
    constraints: tuple[AnyConstraint, ...] = ()
    preferences: tuple[Preference, ...] = ()
    drawn: FileOrArray = None
    hole: str | None = None
    reroll: Region | None = None
    offset: Point | None = None
    repair: bool = False
    mask: FileOrArray = None
    zones: tuple[Zone, ...] = ()
    zoom: int = Field(default=16, ge=1, le=1 << 20)
    blend: int = Field(default=2, ge=0, le=64)
    warp: float = Field(default=0.5, ge=0, le=1)
    chunk: Annotated[int, Field(ge=8, le=MAX_CHUNK, multiple_of=8)] | None = None
    height: Annotated[int, Field(ge=1, le=1 << 16)] | None = None


class Recipe(Learning, Settings):
    count: int = Field(default=1, ge=1, le=1_000_000)
