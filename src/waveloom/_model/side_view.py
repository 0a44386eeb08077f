"""The heights at which samples that are seen from the side have each pattern."""

import bisect
from collections.abc import Sequence

import numpy as np

from .check import find_windows
from .rules import Flags, Heights, Indices, Rules
from .tiles import TileGrid
from .windows import windows


def heights_in(grids: Sequence[TileGrid], rules: Rules, wraps: tuple[bool, ...]) -> Heights:
    counts = [_counts(grid, rules, wraps) for grid in grids]
    tallest = max(map(len, counts))
    return Heights(
        usual=sum(own if len(own) == tallest else _stretched(own, rules, tallest) for own in counts),
        tall=sum(_stretched(own, rules, tallest + 1) for own in counts),
    )


def _counts(grid: TileGrid, rules: Rules, wraps: tuple[bool, ...]) -> Indices:
    """[heights, patterns]"""
    found = find_windows(rules, windows(grid, rules.n, wraps))
    levels = found[::-1] if grid.ndim == 2 else found
    return np.array([np.bincount(level.ravel(), minlength=len(rules.patterns)) for level in levels])


def _stretched(counts: Indices, rules: Rules, heights: int) -> Indices:
    """The sample, made taller by repeating as little of its top as can go on for ever. Mostly that is one row of sky."""
    drop = bisect.bisect(range(1, len(counts)), False, key=lambda rows: _stacks(counts[-rows:].any(axis=0), rules))
    lowest = len(counts) - 1 - drop
    top = -(-counts[lowest:].sum(axis=0) // (drop + 1))
    return np.vstack([counts[:lowest], *[top] * (heights - lowest)])


def _stacks(patterns: Flags, rules: Rules) -> bool:
    """Whether some of the patterns can be piled up without end."""
    down = rules.sides.index("bottom")
    while (left := patterns & rules.allowed_beside(patterns, down)).sum() < patterns.sum():
        patterns = left
    return bool(patterns.any())
