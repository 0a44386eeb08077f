"""The map that constraints speak of: its tiles, its shape, and what was drawn on it."""

import functools
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._abi.job import FREE as FREE
from .._errors import BadInput, index_of
from .._grid import Grid
from .._model.rules import Flags, Rules
from .._model.tiles import TileGrid


class Canvas(NamedTuple):
    """A designer's own map. Each array has the map's shape."""

    kept: TileGrid  # the tile that each site must keep, or FREE
    inside: Flags  # the mask
    guide: TileGrid | None = None  # the tile that each site should keep if the model has it, or FREE


@dataclass(frozen=True, eq=False)
class Board:
    rules: Rules
    sites: Grid
    canvas: Canvas | None = None
    _: KW_ONLY
    scope: Flags | None = None  # the sites that a constraint speaks of, if not all that are inside

    @functools.cached_property
    def inside(self) -> Flags:
        return self.canvas.inside if self.canvas else np.ones(self.sites.shape, bool)

    @functools.cached_property
    def free(self) -> Flags:
        return self.canvas.kept == FREE if self.canvas else self.inside

    @functools.cached_property
    def binding(self) -> Flags:
        """The sites that their neighbours must fit: not those outside the mask, or with a tile that has no rules."""
        if not self.canvas:
            return self.inside
        has_rules = np.zeros(len(self.rules.tiles), bool)
        has_rules[self.rules.own.patterns] = True
        return self.free | (self.inside & has_rules.take(self.canvas.kept))

    @functools.cached_property
    def neighbours(self) -> NDArray[np.uint32]:
        return self.sites.neighbours()

    def edge(self, direction: int) -> Flags:
        """The sites that have the map's edge, or the mask's, on that side."""
        beyond = np.append(self.inside, False)[self.neighbours[:, direction]]
        return np.asarray(self.inside & ~beyond.reshape(self.sites.shape))

    def tiles(self, names: Sequence[str]) -> Flags:
        return self.rules.vocabulary.tiles(names)

    def showing_any(self, grid: TileGrid, names: Sequence[str]) -> Flags:
        return self.tiles(names)[grid] & self.region(None)

    def region(self, box: Sequence[int] | None) -> Flags:
        sites = self.inside if self.scope is None else self.scope
        return sites if box is None else sites & self.sites.box(box)

    def axis(self, name: str) -> int:
        """Of the map's arrays."""
        if name not in "xyz"[: len(self.sites.shape)]:
            raise BadInput(f"a 2D map has no axis {name}. Give x or y.")
        return len(self.sites.shape) - 1 - "xyz".index(name)

    def direction(self, side: str) -> int:
        return index_of("side", side, self.rules.sides)
