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
    counts = [_counts(grid, rules, wraps) for grid, _ in rules.samples]
    tallest = max(map(len, counts))
    usual = [own if len(own) == tallest else _stretched(own, rules, tallest) for own in counts]
    return Heights(np.sum(usual, axis=0), np.sum([_stretched(own, rules, tallest + 1) for own in counts], axis=0))


def _counts(grid: TileGrid, rules: Rules, wraps: tuple[bool, ...]) -> Indices:
    """[heights, patterns]"""
    found = find_windows(rules, windows(grid, rules.n, wraps))
    levels = found[::-1] if grid.ndim == 2 else found
    return np.array([np.bincount(level.ravel(), minlength=len(rules.patterns)) for level in levels])


def _stretched(counts: Indices, rules: Rules, heights: int) -> Indices:
    """The sample, made taller by repeating the least of its top that can go on for ever: mostly one row of sky."""
    drop = bisect.bisect(range(1, len(counts)), False, key=lambda rows: _stacks(counts[-rows:].sum(axis=0) > 0, rules))
    lowest = len(counts) - 1 - drop
    top = -(-counts[lowest:].sum(axis=0) // (drop + 1))
    return np.vstack([counts[:lowest], *[top] * (heights - lowest)])


def _stacks(patterns: Flags, rules: Rules) -> bool:
    """Whether some of the patterns can be piled up without end."""
    down = rules.sides.index("bottom")
    while (left := patterns & rules.allowed_beside(patterns, down)).sum() < patterns.sum():
        patterns = left
    return bool(patterns.any())
