"""Constraints on how much of the map some tiles take."""

import abc
import bisect
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from .._model.check import Violation
from .._model.tiles import TileGrid
from .base import Region, Rule, Tiles, Whole, bounds_text, within_bounds
from .board import Board

Share = Annotated[float, Field(ge=0, le=1)]


class Amount(Rule):
    tiles: Tiles
    region: Region | None = None

    @abc.abstractmethod
    def bounds(self, sites: int) -> tuple[int, int]:
        """How many of the region's sites may have the tiles."""

    def counted(self, board: Board, grid: TileGrid) -> tuple[int, int]:
        """The region's sites that have the tiles, and all of its sites."""
        region = board.region(self.region)
        return int((board.showing_any(grid, self.tiles) & region).sum()), int(region.sum())


class Count(Amount):
    kind: Literal["count"]
    min: Whole = 0
    max: Whole | None = None

    def bounds(self, sites: int) -> tuple[int, int]:
        return self.min, sites if self.max is None else self.max

    def violations(self, board: Board, grid: TileGrid) -> Iterator[Violation]:
        count, _ = self.counted(board, grid)
        if not within_bounds(count, self.min, self.max):
            yield Violation(None, f"the count is {count:,}, and must be {bounds_text(self.min, self.max)}")


class Density(Amount):
    kind: Literal["density"]
    min: Share = 0
    max: Share = 1

    def bounds(self, sites: int) -> tuple[int, int]:
        """A share is compared as a quotient, since 3 / 9 is the float 1 / 3 though 9 × (1 / 3) need not be 3."""
        counts = range(sites + 1)
        low = bisect.bisect_left(counts, self.min, key=lambda count: count / sites) if sites else 0
        return low, bisect.bisect_right(counts, self.max, key=lambda count: count / sites) - 1 if sites else 0

    def violations(self, board: Board, grid: TileGrid) -> Iterator[Violation]:
        count, sites = self.counted(board, grid)
        if sites and not within_bounds(count / sites, self.min, self.max):
            yield Violation(None, f"the share is {count / sites:.4g}, and must be {bounds_text(self.min, self.max)}")
