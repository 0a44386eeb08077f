"""A half-decided wave, in tiles."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._kernel.exact import Floats
from .._model.tiles import TileGrid
from .search import Search

_ENTRIES_AT_ONCE = 1 << 22


class Snapshot(NamedTuple):
    """Sites that are in the same state share a row of each table."""

    grid: TileGrid  # each site's row
    odds: Floats  # [rows, tiles]; all zero where nothing fits
    entropy: Floats  # [rows] in bits, of the patterns


def snapshot(search: Search) -> Snapshot:
    rules = search.problem.rules
    shown = rules.shown
    wave = search.state.wave.rows[:-1]
    sets, set_of = np.unique(wave.view(f"V{wave[0].nbytes}")[:, 0], return_inverse=True)
    cell, place = search.problem.showing
    states, grid = np.unique(set_of[cell] * shown.shape[1] + place, return_inverse=True)
    set_numbers, places = np.divmod(states, shown.shape[1])
    odds, entropy = np.zeros((len(states), len(rules.tiles))), np.zeros(len(states))
    for rows in _batches(len(states), _ENTRIES_AT_ONCE // len(shown)):
        words = sets[set_numbers[rows]].view(np.uint64).reshape(len(rows), -1)
        row, pattern = np.nonzero(search.layout.unpack(words))
        weights = search.weights.of_patterns[pattern]
        shares = weights / np.bincount(row, weights)[row]
        np.add.at(odds, (rows[row], shown[pattern, places[rows[row]]]), shares)
        np.add.at(entropy, rows[row], -shares * np.log2(shares))
    if canvas := search.problem.canvas:
        kept, which = np.unique(canvas.kept.clip(min=0), return_inverse=True)
        grid = np.where(search.problem.free, grid, len(odds) + which)
        odds = np.vstack([odds, kept[:, None] == np.arange(len(rules.tiles))])
        entropy = np.append(entropy, np.zeros(len(kept)))
    return Snapshot(grid.astype(np.int32), odds, entropy)


def _batches(count: int, size: int) -> Iterator[NDArray[np.intp]]:
    return (np.arange(first, min(count, first + size)) for first in range(0, count, size))
