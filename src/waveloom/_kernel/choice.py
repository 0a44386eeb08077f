"""Which pattern a cell is given."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .chance import Dice, fraction
from .exact import shrunk
from .jit import compiled, inlined
from .mix import Mix, lean_to_mix
from .steering import lean_of
from .views import Views
from .wave import Wave, list_options, only_pattern


class Leans(NamedTuple):
    """What changes the weights. Each array is empty if it would change nothing."""

    aims: NDArray[Any]  # of Aim
    centres: NDArray[np.uint32]  # [cells] the site in the middle of each window
    matches: NDArray[np.int16]  # [aims, patterns] tiles of the aim's view in each window
    of_sites: NDArray[np.int16]  # [sites, classes]; tiles that always lean alike are one class
    sites: NDArray[np.uint32]  # [cells, places] in each window
    classes: NDArray[np.uint16]  # [patterns, places]
    of_patterns: NDArray[np.int32]  # [patterns]
    of_pairs: NDArray[np.int16]  # [directions, patterns, patterns] by the decided neighbour that way, and this cell
    of_heights: NDArray[np.int16]  # [rows or layers of cells, patterns]


class Odds(NamedTuple):
    weights: NDArray[np.uint32]  # [patterns] each at least 1
    natural: NDArray[np.float64]  # [patterns] each one's share of the sample
    places: int  # in a window
    leans: Leans
    mix: Mix
    scores: NDArray[np.int64]  # [patterns] scratch: each option's lean
    running_totals: NDArray[np.float64]  # [patterns] scratch


@compiled
def _score_places(odds: Odds, wave: Wave, cell: int, count: int, doubt: int) -> None:
    """A tile leans a pattern once for each place in its window that shows it."""
    leans, options = odds.leans, wave.options
    for option in range(count):
        lean = 0
        for place in range(leans.classes.shape[1]):
            lean += leans.of_sites[leans.sites[cell, place], leans.classes[options[option], place]]
        odds.scores[option] = lean // (1 + doubt)
        if len(leans.of_patterns):
            odds.scores[option] += leans.of_patterns[options[option]]


@compiled
def _score_height(odds: Odds, wave: Wave, cell: int, count: int) -> None:
    of_heights = odds.leans.of_heights
    if len(of_heights):
        leans = of_heights[cell // (len(wave.starts) // len(of_heights))]
        for option in range(count):
            odds.scores[option] += leans[wave.options[option]]


@compiled
def _score_neighbours(odds: Odds, wave: Wave, cell: int, count: int) -> None:
    for direction in range(len(odds.leans.of_pairs)):
        other = only_pattern(wave, wave.neighbours[cell, direction])
        if other >= 0:
            for option in range(count):
                odds.scores[option] += odds.leans.of_pairs[direction, other, wave.options[option]]


@compiled
def _score_aims(odds: Odds, wave: Wave, views: Views, cell: int, count: int) -> None:
    leans = odds.leans
    for index in range(len(leans.aims)):
        if views.states[leans.aims[index].subject, leans.centres[cell]]:
            lean = lean_of(leans.aims[index], views)
            for option in range(count):
                odds.scores[option] += lean * leans.matches[index, wave.options[option]]


@inlined
def _best(scores: NDArray[np.int64]) -> int:
    best = scores[0]
    for score in scores:
        best = max(best, score)
    return int(best)


@compiled
def natural_shares(odds: Odds, wave: Wave, cell: int) -> int:
    """Lists a cell's start in `wave.options`, and how often each is wanted there in `odds.running_totals`.

    Returns their number. Over a whole map each tile is in many windows, so here its lean counts once.
    """
    count, shares, total = list_options(wave, wave.starts[cell]), odds.running_totals, 0.0
    _score_places(odds, wave, cell, count, 0)
    for option in range(count):
        odds.scores[option] //= odds.places
    _score_height(odds, wave, cell, count)
    best = _best(odds.scores[:count])
    for option in range(count):
        shares[option] = odds.weights[wave.options[option]] * shrunk(best - odds.scores[option])
        total += shares[option]
    for option in range(count):
        shares[option] /= total
    return count


@compiled
def choose(
    odds: Odds, wave: Wave, views: Views, dice: Dice, cell: int, steering: bool, resembling: bool, doubt: int
) -> int:
    """One of the cell's patterns, at random by weight. Doubt weakens the leans of the sites."""
    count, leans, total, best = list_options(wave, wave.rows[cell]), odds.leans, 0.0, 0
    tables = len(leans.of_sites) + len(leans.of_patterns) + len(leans.of_pairs) + len(leans.of_heights)
    leaning = len(odds.mix.areas) > 0 or tables > 0 or len(leans.aims) > 0
    if leaning:
        _score_places(odds, wave, cell, count, doubt)
        _score_height(odds, wave, cell, count)
        _score_neighbours(odds, wave, cell, count)
        if steering:
            _score_aims(odds, wave, views, cell, count)
        if resembling:
            lean_to_mix(odds.mix, wave, cell, odds.scores[:count])
        elif len(odds.mix.plain_leans):
            for option in range(count):
                odds.scores[option] += odds.mix.plain_leans[wave.options[option]]
        best = _best(odds.scores[:count])
    for option in range(count):
        total += odds.weights[wave.options[option]] * (shrunk(best - odds.scores[option]) if leaning else 1.0)
        odds.running_totals[option] = total
    dart, hit = fraction(dice) * total, 0
    for option in range(count):
        hit += odds.running_totals[option] <= dart
    return int(wave.options[hit])
