"""Which pattern a cell is given."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .bits import count_bits, lowest_bit
from .chance import Dice, fraction
from .exact import shrunk
from .jit import compiled
from .steering import lean_of
from .views import Views
from .wave import Wave, list_options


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


class Odds(NamedTuple):
    weights: NDArray[np.uint32]  # [patterns] each at least 1
    leans: Leans
    scores: NDArray[np.int64]  # [patterns] scratch: each option's lean
    running_totals: NDArray[np.float64]  # [patterns] scratch


@compiled
def _decided(wave: Wave, cell: int) -> int:
    """A cell's only pattern, or -1."""
    count = pattern = 0
    for word in range(wave.rows.shape[1]):
        bits = wave.rows[cell, word]
        if bits:
            count, pattern = count + count_bits(bits), word * 64 + lowest_bit(bits)
    return pattern if count == 1 else -1


@compiled
def _score(odds: Odds, wave: Wave, views: Views, cell: int, count: int, steering: bool, doubt: int) -> int:
    """Returns the highest score. A tile leans a pattern once for each place in its window that shows it."""
    leans, scores, options = odds.leans, odds.scores[:count], wave.options
    for option in range(count):
        lean = 0
        for place in range(leans.classes.shape[1]):
            lean += leans.of_sites[leans.sites[cell, place], leans.classes[options[option], place]]
        scores[option] = lean // (1 + doubt) + (leans.of_patterns[options[option]] if len(leans.of_patterns) else 0)
    for direction in range(len(leans.of_pairs)):
        other = _decided(wave, wave.neighbours[cell, direction])
        if other >= 0:
            for option in range(count):
                scores[option] += leans.of_pairs[direction, other, options[option]]
    for index in range(len(leans.aims) * steering):
        if views.states[leans.aims[index].subject, leans.centres[cell]]:
            lean = lean_of(leans.aims[index], views)
            for option in range(count):
                scores[option] += lean * leans.matches[index, options[option]]
    best = scores[0]
    for score in scores:
        best = max(best, score)
    return int(best)


@compiled
def choose(odds: Odds, wave: Wave, views: Views, dice: Dice, cell: int, steering: bool, doubt: int) -> int:
    """One of the cell's patterns, at random by weight. Doubt weakens the leans of the sites."""
    count, leans, total = list_options(wave, cell), odds.leans, 0.0
    leaning = len(leans.aims) + len(leans.of_sites) + len(leans.of_patterns) + len(leans.of_pairs)
    best = _score(odds, wave, views, cell, count, steering, doubt) if leaning else 0
    for option in range(count):
        total += odds.weights[wave.options[option]] * (shrunk(best - odds.scores[option]) if leaning else 1.0)
        odds.running_totals[option] = total
    dart, hit = fraction(dice) * total, 0
    for option in range(count):
        hit += odds.running_totals[option] <= dart
    return int(wave.options[hit])
