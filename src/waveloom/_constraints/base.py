"""What all constraints share."""

import abc
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from .._errors import BadInput
from .._model.check import Violation
from .._model.limits import MAX_POSITION
from .._model.rules import Flags
from .._model.tiles import TileGrid
from .._validation import ONE_OR_MANY_NAMES, Table, numbers
from .board import Board
from .lowering import Lowering

_MOST = 1 << 31

Axis = Literal["x", "y", "z"]
Tiles = Annotated[tuple[str, ...], Field(min_length=1), ONE_OR_MANY_NAMES]
Whole = Annotated[int, Field(ge=0, le=_MOST)]
Length = Annotated[int, Field(ge=1, le=_MOST)]
_Coordinates = Annotated[tuple[Annotated[int, Field(ge=-MAX_POSITION, le=MAX_POSITION)], ...], BeforeValidator(numbers)]


def _region(given: tuple[int, ...]) -> tuple[int, ...]:
    if len(given) not in (4, 6) or min(given[len(given) // 2 :]) < 1:
        raise BadInput(f"{list(given)} is not a region. Give x, y, w, h or x, y, z, w, h, d, with sizes above 0.")
    return given


Point = Annotated[_Coordinates, Field(min_length=2, max_length=3)]
Region = Annotated[_Coordinates, AfterValidator(_region)]


class InWorld(NamedTuple):
    refusal: str | None = None  # why it needs edges, if it does
    reach: int = 0  # how far it sees from a site
    scope: Literal["block", "chunk", "place"] = "block"  # where it holds: in each chunk, or at a place of its own


class Rule(Table):
    """One table of a recipe's `constraints`."""

    @model_validator(mode="after")
    def _has_bounds_in_order(self) -> Self:
        for low in [name for name in type(self).model_fields if name.startswith("min")]:
            high = low.replace("min", "max")
            if getattr(self, high, None) is not None and getattr(self, low) > getattr(self, high):
                raise BadInput(f"{low} is {getattr(self, low)}, but {high} is {getattr(self, high)}. Swap them.")
        return self

    @abc.abstractmethod
    def violations(self, board: Board, grid: TileGrid) -> Iterator[Violation]:
        """The definition, which shares nothing with the kernel but the meaning of names."""

    @abc.abstractmethod
    def lower(self, out: Lowering) -> None:
        """Adds its pins or filters to a compiled recipe."""

    @abc.abstractmethod
    def in_world(self, edges: tuple[str, ...]) -> InWorld:
        """Its meaning in a world that has only these edges."""

    def check_fit(self, board: Board) -> None:
        """Refuses a map that it cannot speak of."""
        if region := getattr(self, "region", None):
            board.sites.box(region)

    def left_alone(self, board: Board, old: TileGrid, rim: Flags) -> Flags | None:
        """The sites of a world's block that must stay as they are, since they cannot be judged from within it."""
        return None

    def __str__(self) -> str:
        given = self.model_dump(exclude_unset=True, by_alias=True)
        kind = given.pop("kind")
        return f"{kind}: {_listed(given)}" if given else kind


def _written(value: Any) -> str:
    if isinstance(value, tuple) and all(isinstance(name, str) for name in value):
        return " ".join(map(repr, value))
    if isinstance(value, tuple) and all(isinstance(table, dict) for table in value):
        return " ".join(f"({_listed(table)})" for table in value)
    if isinstance(value, Path | np.ndarray):
        return value.name if isinstance(value, Path) else "x".join(map(str, value.shape[::-1]))
    return str(value).lower()


def _listed(table: dict[str, Any]) -> str:
    return ", ".join(f"{key} {_written(value)}" for key, value in table.items())


def within_bounds(value: float, low: float, high: float | None) -> bool:
    return low <= value <= (math.inf if high is None else high)


def bounds_text(low: float, high: float | None) -> str:
    if high is None:
        return f"at least {low:,}"
    return f"exactly {low:,}" if low == high else f"from {low:,} to {high:,}" if low else f"at most {high:,}"
