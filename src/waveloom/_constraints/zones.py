"""What each part of a map may use, as a coarser map decides."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from .._errors import BadInput, index_of
from .._model.check import Violation, find_windows, positions
from .._model.rules import Flags, Indices
from .._model.tiles import TileGrid
from .._model.windows import windows
from .._validation import Names, Table, Weight
from .base import Tiles
from .board import Board


class Zone(Table):
    """One table of a recipe's `zones`."""

    where: Tiles  # of the coarse map
    tiles: Names = ()
    samples: Names = ()
    weights: dict[str, Weight] = Field(default_factory=dict)

    def patterns(self, board: Board) -> Flags:
        """Those that its samples show."""
        origins, chosen = board.rules.origins, np.full(len(board.rules.patterns), not self.samples)
        if self.samples and not origins:
            raise BadInput("a tile set has no samples. Give tiles instead.")
        for name in self.samples:
            chosen |= list(origins.values())[index_of("sample", PurePath(name).name, list(origins))]
        return chosen

    def permitted(self, board: Board) -> Flags:
        shown = np.isin(np.arange(len(board.rules.tiles) + 1), board.rules.patterns[self.patterns(board)])
        return shown & board.tiles(self.tiles) if self.tiles else shown


class Zoning(NamedTuple):
    zones: tuple[Zone, ...]
    numbers: Indices  # each site's zone; one past the last if it has none
    strict: Flags  # the sites that must obey theirs. The others are left to the transitions

    def sites(self, number: int) -> Flags:
        return np.asarray(self.strict & (self.numbers == number))

    def windows(self, number: int, board: Board) -> Flags:
        """Those whose middle must obey the zone."""
        middle: Any = (..., *[(board.rules.n - 1) // 2] * board.rules.dimensions)
        return np.asarray(windows(self.sites(number), board.rules.n, board.sites.wraps)[middle])

    def violations(self, board: Board, grid: TileGrid) -> Iterator[Violation]:
        rules = board.rules
        found = find_windows(rules, windows(np.where(grid < 0, len(rules.tiles), grid), rules.n, board.sites.wraps))
        for number, zone in enumerate(self.zones):
            for position in positions(self.sites(number) & ~zone.permitted(board)[grid] & (grid >= 0)):
                yield Violation(position, f"{str(rules.tiles[grid[position[::-1]]])!r} is not of zone {number + 1}")
            if zone.samples and rules.n > 1:
                for position in positions(self.windows(number, board) & ~zone.patterns(board)[found] & (found >= 0)):
                    yield Violation(position, f"the window that begins here is not in the samples of zone {number + 1}")
