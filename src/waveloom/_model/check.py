"""Judges a finished map against the rules, in plain NumPy and without the solver."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .._grid import Grid, Position
from .rules import Flags, Indices, Rules
from .tiles import TileGrid
from .windows import any_in_windows, heights, keys, unwrapped, window_numbers, windows

_EVERYWHERE = np.ones((), bool)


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


def find_windows(rules: Rules, view: TileGrid) -> Indices:
    """The pattern that each window shows, or -1. The last axes of the view are those of a window."""
    both = keys(rules.patterns, view, dimensions=rules.dimensions, tiles=len(rules.tiles) + 1)
    known, found = both[: len(rules.patterns)], both[len(rules.patterns) :]
    order = np.argsort(known, kind="stable")  # a prefab's fragment may look like a pattern
    nearest = order[np.minimum(np.searchsorted(known[order], found), len(known) - 1)]
    return np.where(known[nearest] == found, nearest, -1).reshape(view.shape[: -rules.dimensions])


def patterns_of(rules: Rules, grid: TileGrid, wraps: tuple[bool, ...]) -> Indices:
    """As `find_windows`, for every window of a map. It is several times quicker if a window fits in one number."""
    base = len(rules.tiles) + 1  # one more digit, -1, is a tile that the model lacks
    if base ** rules.patterns[0].size >= 1 << 63:
        return find_windows(rules, windows(grid, rules.n, wraps))
    known, patterns = _numbered_patterns(rules)
    found = window_numbers(unwrapped(grid, rules.n, wraps), rules.n, grid.ndim, base)
    nearest = known.searchsorted(found)
    return np.where(known.take(nearest, mode="clip") == found, patterns.take(nearest, mode="clip"), -1)


@functools.lru_cache(maxsize=8)
def _numbered_patterns(rules: Rules) -> tuple[NDArray[np.int64], Indices]:
    """Their numbers in rising order, and which pattern has each."""
    numbers = window_numbers(rules.patterns, rules.n, rules.dimensions, len(rules.tiles) + 1).ravel()
    order = np.argsort(numbers)
    return numbers[order], order


def rule_violations(
    rules: Rules, grid: TileGrid, sites: Grid, free: Flags | None = None, binding: Flags | None = None
) -> Iterator[Violation]:
    """If they are given, a window or a pair counts only if it has a free site, and none that is not binding."""
    patterns = patterns_of(rules, grid, sites.wraps)
    live = judged = _EVERYWHERE
    if free is not None and binding is not None:
        live = any_in_windows(free, rules.n, sites.wraps)
        judged = live & ~any_in_windows(~binding, rules.n, sites.wraps)
    if patterns.min() < 0:
        for position in positions(~np.isin(grid, rules.patterns) & (True if free is None else free)):
            yield Violation(position, "the model has no such tile")
        if rules.n > 1:
            window = "x".join([str(rules.n)] * grid.ndim)
            for position in positions((patterns < 0) & judged):
                yield Violation(position, f"the {window} window that begins here is not in the sample")
    if rules.n == 1:
        known = patterns if binding is None else np.where(binding, patterns, -1)
        yield from _illegal_neighbours(rules, sites, known.ravel(), np.broadcast_to(live, grid.shape).ravel())
    if rules.ground is not None:
        height = heights(grid.shape, rules.n, sites.wraps[0]).reshape(-1, *(1,) * (grid.ndim - 1))
        for position in positions(~rules.ground[height, patterns] & (patterns >= 0) & judged):
            yield Violation(position, "the sample does not have this at this height above the ground")
    if rules.heights is not None:
        rows = np.arange(len(patterns)).reshape(-1, *(1,) * (grid.ndim - 1))
        unseen = rules.heights.of_map(patterns.shape)[rows, patterns] == 0
        for position in positions(unseen & (patterns >= 0) & judged):
            yield Violation(position, "no sample has this at this height")


def _illegal_neighbours(rules: Rules, sites: Grid, patterns: Indices, live: Flags) -> Iterator[Violation]:
    for axis, (others, (behind, ahead, pairs)) in enumerate(zip(sites.neighbours().T[1::2], rules.joins, strict=True)):
        following, faces = np.append(patterns, -1)[others], behind.max() + 1
        illegal = ~np.isin(ahead[patterns] * faces + behind[following], pairs[:, 0] * faces + pairs[:, 1])
        illegal &= (patterns >= 0) & (following >= 0) & (live | np.append(live, False)[others])
        side = rules.sides[2 * axis + 1]
        for site in np.flatnonzero(illegal):
            here, there = (rules.tiles[rules.patterns[at[site]].item()] for at in (patterns, following))
            yield Violation(sites.position(site), f"{str(here)!r} may not have {str(there)!r} on its {side} side")
