"""A recipe's keys as keyword arguments, for editors and type checkers. A test keeps them equal to the schema."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

from numpy.typing import NDArray

from .._constraints.custom import Constraint

File = str | os.PathLike[str] | NDArray[Any]
Keys = Mapping[str, Any]  # one of a recipe's tables
Names = str | Sequence[str]


class Options(TypedDict, total=False):
    """An option that is None is one that was not given."""

    # What the model is made from
    model: Literal["overlapping", "adjacent", "auto"] | None
    n: int | None
    symmetry: int | None
    periodic_input: bool | None
    ground: bool | None
    side_view: bool | None
    whole: bool | None
    layers: Names | None
    level: Names | None
    subset: str | None
    colors: int | None
    tile_size: int | Sequence[int] | str | None
    tile_margin: int | None
    tile_spacing: int | None
    sheet: bool | None
    tolerance: float | None
    objects: bool | None
    tiles: Mapping[str, Keys] | None
    neighbors: Sequence[Keys] | None
    exceptions: Sequence[Keys] | None
    tags: Mapping[str, Names | Keys] | None
    coarse: File | Keys | None
    # What may differ between its maps
    size: Sequence[int] | str | None
    periodic: bool | Names | None
    seed: int | None
    resemble: float | None
    order: Literal["auto", "entropy", "fewest", "scanline"] | None
    noise: float | None
    rarity: float | None
    recovery: Literal["auto", "backtrack", "restart"] | None
    budget: float | None
    timeout: float | None
    scale: int | None
    constraints: Sequence[Keys | Constraint] | None
    preferences: Sequence[Keys] | None
    drawn: File | None
    hole: str | None
    reroll: Sequence[int] | str | None
    offset: Sequence[int] | str | None
    repair: bool | None
    mask: File | None
    zones: Sequence[Keys] | None
    zoom: int | None
    blend: int | None
    warp: float | None
    chunk: int | None
    height: int | None
    count: int | None  # only the command line makes more than 1
