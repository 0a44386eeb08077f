"""A half-decided wave, in tiles."""

from collections.abc import Iterator
from types import EllipsisType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._abi.exact import Floats
from .._grid import Position
from .._model.rules import Flags
from .._model.tiles import TileGrid
from .compiling.rules import weight_sections
from .search import Search

_ENTRIES_AT_ONCE = 1 << 22


class Snapshot(NamedTuple):
    """Sites that are in the same state share a row of each table."""

    grid: TileGrid  # each site's row
    odds: Floats  # [rows, tiles]; all zero where nothing fits
    entropy: Floats  # [rows] in bits, of the patterns


def snapshot(search: Search, where: Flags | EllipsisType = ...) -> Snapshot:
    """Of the map, or of some of its sites in a row."""
    rules, shown = search.problem.rules, search.problem.rules.shown
    cell, place = (part[where] for part in search.problem.showing)
    wave = search.rows()[cell]
    sets, set_of = np.unique(wave.view(f"V{8 * wave.shape[-1]}")[..., 0], return_inverse=True)
    states, grid = np.unique(set_of * shown.shape[1] + place, return_inverse=True)
    set_numbers, places = np.divmod(states, shown.shape[1])
    odds, entropy = np.zeros((len(states), len(rules.tiles))), np.zeros(len(states))
    for rows in _batches(len(states), _ENTRIES_AT_ONCE // len(shown)):
        words = sets[set_numbers[rows]].view(np.uint64).reshape(len(rows), -1)
        row, pattern = np.nonzero(search.unpack(words))
        weights = _weights(search)[pattern]
        shares = weights / np.bincount(row, weights)[row]
        np.add.at(odds, (rows[row], shown[pattern, places[rows[row]]]), shares)
        np.add.at(entropy, rows[row], -shares * np.log2(shares))
    if canvas := search.problem.canvas:
        kept, which = np.unique(canvas.kept[where].clip(min=0), return_inverse=True)
        grid = np.where(search.problem.free[where], grid, len(odds) + which)
        odds = np.vstack([odds, kept[:, None] == np.arange(len(rules.tiles))])
        entropy = np.append(entropy, np.zeros(len(kept)))
    return Snapshot(grid.astype(np.int32), odds, entropy)


def pattern_odds(search: Search, position: Position) -> Floats:
    """Of the window that shows a site, by the weights alone."""
    row = search.rows(first=int(search.problem.showing[0][position[::-1]]), count=1)[0]
    weights = search.unpack(row) * _weights(search)
    return np.asarray(weights / (weights.sum() or 1))


def possible_tiles(search: Search) -> Flags:
    """[tiles + 1] those that some cell may still hold."""
    rules, rows = search.problem.rules, search.rows()[search.problem.showing[0][search.problem.free]]
    return np.isin(np.arange(len(rules.tiles) + 1), rules.shown[search.unpack(np.bitwise_or.reduce(rows))])


def _weights(search: Search) -> NDArray[np.uint32]:
    return np.asarray(weight_sections(search.problem.rules, search.strategy.rarity)["weights"])


def _batches(count: int, size: int) -> Iterator[NDArray[np.intp]]:
    return (np.arange(first, min(count, first + size)) for first in range(0, count, size))
