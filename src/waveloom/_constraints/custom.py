"""Constraints that users write in Python."""

import abc
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from .._errors import BadInput
from .._grid import Position
from .._model.check import Violation
from .._model.tiles import Tile, TileGrid
from .board import Board

Choice = str | Tile | Sequence[str | Tile]


class Wave(abc.ABC):
    """The half-decided map, as a hook sees it. What a hook asks for takes effect when it returns.

    `tiles` is a tile, a tile's name, a tag, or several of these.
    """

    size: tuple[int, ...]

    @abc.abstractmethod
    def options(self, position: Position) -> list[Tile]:
        """The tiles that are not yet ruled out there."""

    @abc.abstractmethod
    def ban(self, position: Position, tiles: Choice) -> None:
        """Rules the tiles out there."""

    @abc.abstractmethod
    def place(self, position: Position, tiles: Choice) -> None:
        """Rules all other tiles out there."""

    @abc.abstractmethod
    def reweight(self, position: Position, tiles: Choice, factor: float) -> None:
        """Makes the tiles that many times as likely there."""

    @abc.abstractmethod
    def reject(self, position: Position) -> None:
        """Says that no good map can come of this. The search goes back, or repairs around the position."""


class Constraint(abc.ABC):
    """A rule of your own. `check` defines it; the other hooks let the search find its way there sooner.

    When the search takes a step back, it also takes back what the hooks asked for, so keep no state of your own.
    """

    def start(self, wave: Wave) -> None:  # noqa: B027
        """Called once, before the first decision."""

    def collapsed(self, wave: Wave, position: Position, tile: Tile) -> None:  # noqa: B027
        """Called when a cell is down to one tile, and perhaps again after a repair near it."""

    def propagated(self, wave: Wave) -> None:  # noqa: B027
        """Called whenever the wave has changed and all consequences are drawn."""

    @abc.abstractmethod
    def check(self, names: NDArray[np.str_]) -> Iterable[Violation]:
        """The faults of a finished map, which comes as `Result.names` does."""

    def __str__(self) -> str:
        return type(self).__name__


def faults_by(constraint: Constraint, board: Board, grid: TileGrid) -> Iterator[Violation]:
    faults: object = constraint.check(np.array([*map(str, board.rules.tiles), ""])[grid])
    for fault in faults if isinstance(faults, Iterable) else [faults]:
        if not isinstance(fault, Violation):
            raise BadInput(f"{constraint}.check gave {fault!r}. Yield a Violation for each fault, or return a list.")
        yield Violation(None if fault.position is None else tuple(map(int, fault.position)), fault.message)
