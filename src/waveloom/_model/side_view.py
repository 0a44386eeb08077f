"""The heights at which samples that are seen from the side have each pattern."""

import bisect
from collections.abc import Sequence

import numpy as np

from .check import find_windows
from .rules import Flags, Heights, Indices, Rules
from .tiles import TileGrid
from .windows import windows

_OPEN, _CLOSED = 0.7, 0.25  # the share of sky that the top has at least, and the bottom at most


def is_seen_from_the_side(grids: Sequence[TileGrid]) -> bool:
    """Whether the commonest tile is a sky, which fills the top of most samples and not their bottom."""
    sky, votes = np.bincount(np.concatenate([grid.ravel() for grid in grids])).argmax(), 0
    for grid in grids:
        upwards = (grid[::-1] if grid.ndim == 2 else grid) == sky
        top = upwards[-max(1, len(grid) // 4) :]
        votes += upwards[0].mean() <= _CLOSED and min(top.mean(), top[-1].mean()) >= _OPEN
    return bool(2 * votes > len(grids))


def heights_of(rules: Rules, wraps: tuple[bool, ...]) -> Heights:
    tallest, grids = rules.sample_height, [grid for grid, _ in rules.samples]
    usual = [
        _counts(grid, rules, wraps) if len(grid) == tallest else _stretched(grid, rules, wraps, tallest)
        for grid in grids
    ]
    tall = [_stretched(grid, rules, wraps, tallest + rules.n) for grid in grids]
    return Heights(np.sum(usual, axis=0), np.sum(tall, axis=0))


def _counts(grid: TileGrid, rules: Rules, wraps: tuple[bool, ...]) -> Indices:
    """[heights, patterns]"""
    found = find_windows(rules, windows(grid, rules.n, wraps))
    levels = found[::-1] if grid.ndim == 2 else found
    return np.array([np.bincount(level[level >= 0], minlength=len(rules.patterns)) for level in levels])


def _stretched(grid: TileGrid, rules: Rules, wraps: tuple[bool, ...], height: int) -> Indices:
    """The counts of a sample that is made taller by repeating the least of its top that can go on for ever.

    Mostly that is one row of sky. What reaches into it needs the windows that would lie above it too, if any has them.
    """
    counts, more = _counts(grid, rules, wraps), height - len(grid)
    drop = bisect.bisect(range(1, len(counts)), False, key=lambda rows: _stacks(counts[-rows:].sum(axis=0) > 0, rules))
    top = -(-counts[-1 - drop :].sum(axis=0) // (drop + 1))
    stretched = np.vstack([counts[: -1 - drop], *[top] * (1 + drop + more)])
    above = [(more, 0), (0, 0)] if grid.ndim == 2 else [(0, more), (0, 0), (0, 0)]
    return np.maximum(stretched, _counts(np.pad(grid, above, "edge"), rules, wraps))


def _stacks(patterns: Flags, rules: Rules) -> bool:
    """Whether some of the patterns can be piled up without end."""
    down = rules.sides.index("bottom")
    while (left := patterns & rules.allowed_beside(patterns, down)).sum() < patterns.sum():
        patterns = left
    return bool(patterns.any())
