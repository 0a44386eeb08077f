"""Constraints on how much of the map some tiles take."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from .._model.check import Violation
from .._model.tiles import TileGrid
from .base import InWorld, Region, Rule, Tiles, Whole, bounds_text, within_bounds
from .board import Board
from .lowering import Lowering

Share = Annotated[float, Field(ge=0, le=1)]


class Amount(Rule):
    tiles: Tiles
    region: Region | None = None

    def counted(self, board: Board, grid: TileGrid) -> tuple[int, int]:
        """The region's sites that have the tiles, and all of its sites."""
        region = board.region(self.region)
        return int((board.showing_any(grid, self.tiles) & region).sum()), int(region.sum())


class Count(Amount):
    kind: Literal["count"]
    min: Whole = 0
    max: Whole | None = None

    def lower(self, out: Lowering) -> None:
        out.count(out.view(out.tiles(self.tiles), self.region), self.min, self.max)

    def in_world(self, edges: tuple[str, ...]) -> InWorld:
        return InWorld("There is no total. Use density, which holds in each chunk, or place.")

    def violations(self, board: Board, grid: TileGrid) -> Iterator[Violation]:
        count, _ = self.counted(board, grid)
        if not within_bounds(count, self.min, self.max):
            yield Violation(None, f"the count is {count:,}, and must be {bounds_text(self.min, self.max)}")


class Density(Amount):
    kind: Literal["density"]
    min: Share = 0
    max: Share = 1

    def lower(self, out: Lowering) -> None:
        out.count(out.view(out.tiles(self.tiles), self.region), shares=(self.min, self.max))

    def in_world(self, edges: tuple[str, ...]) -> InWorld:
        return InWorld("It holds in each chunk. Leave out region.") if self.region else InWorld(scope="chunk")

    def violations(self, board: Board, grid: TileGrid) -> Iterator[Violation]:
        count, sites = self.counted(board, grid)
        if sites and not within_bounds(count / sites, self.min, self.max):
            yield Violation(None, f"the share is {count / sites:.4g}, and must be {bounds_text(self.min, self.max)}")
