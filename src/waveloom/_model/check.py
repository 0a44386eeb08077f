"""Judges a finished map against the rules, in plain NumPy and without the solver."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .._grid import Position, side_names
from .rules import Flags, Indices, Rules
from .tiles import TileGrid
from .windows import heights, keys, windows


@dataclass(frozen=True)
class Violation:
    """One way in which a map breaks its rules."""

    position: Position | None
    """(x, y) or (x, y, z); None if the map as a whole is at fault."""
    message: str

    def __str__(self) -> str:
        return f"{self.position}: {self.message}" if self.position else self.message


def positions(where: Flags) -> Iterator[Position]:
    """Of the true cells, in reading order."""
    return (tuple(index[::-1].tolist()) for index in np.argwhere(where)) if where.any() else iter(())


def find_patterns(rules: Rules, grid: TileGrid, wraps: tuple[bool, ...]) -> Indices:
    """The pattern that each window of the map shows, or -1. Tiles that the rules lack are -1 in the map."""
    view = windows(grid + 1, rules.n, wraps)
    both = keys(rules.patterns + 1, view, dimensions=grid.ndim, tiles=len(rules.tiles) + 1)
    known, found = np.split(both, [len(rules.patterns)])
    order = np.argsort(known)
    nearest = order[np.searchsorted(known[order], found).clip(max=len(known) - 1)]
    return np.where(known[nearest] == found, nearest, -1).reshape(view.shape[: grid.ndim])


def rule_violations(rules: Rules, grid: TileGrid, wraps: tuple[bool, ...]) -> Iterator[Violation]:
    patterns = find_patterns(rules, grid, wraps)
    if rules.n > 1:
        for position in positions(patterns < 0):
            window = "x".join([str(rules.n)] * grid.ndim)
            yield Violation(position, f"the {window} window that begins here is not in the sample")
    else:
        yield from _illegal_neighbours(rules, grid, patterns, wraps)
    if rules.ground is not None:
        height = heights(grid.shape, rules.n, wraps[0]).reshape(-1, *(1,) * (grid.ndim - 1))
        for position in positions(~rules.ground[height, patterns] & (patterns >= 0)):
            yield Violation(position, "the sample does not have this at this height above the ground")


def _illegal_neighbours(
    rules: Rules, grid: TileGrid, patterns: Indices, wraps: tuple[bool, ...]
) -> Iterator[Violation]:
    for axis, (behind, ahead, pairs) in enumerate(rules.joins):
        following, faces = np.roll(patterns, -1, -1 - axis), behind.max() + 1
        illegal = ~np.isin(ahead[patterns] * faces + behind[following], pairs[:, 0] * faces + pairs[:, 1])
        illegal &= (patterns >= 0) & (following >= 0)
        if not wraps[-1 - axis]:
            illegal.swapaxes(0, -1 - axis)[-1] = False
        side = side_names(grid.ndim)[2 * axis + 1]
        for position in positions(illegal):
            here, there = (rules.tiles[rules.patterns[at[position[::-1]]].item()] for at in (patterns, following))
            yield Violation(position, f"{str(here)!r} may not have {str(there)!r} on its {side} side")
