"""Which pattern a cell is given."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .bits import lowest_bit, without_lowest_bit
from .chance import Dice, below
from .jit import compiled
from .wave import Wave


class Odds(NamedTuple):
    weights: NDArray[np.uint32]  # [patterns] each at least 1
    options: NDArray[np.uint32]  # [patterns] scratch
    running_totals: NDArray[np.int64]  # [patterns] scratch


@compiled
def choose(odds: Odds, wave: Wave, dice: Dice, cell: int) -> int:
    """One of the cell's patterns, at random by weight."""
    count = total = 0
    for word in range(wave.words):
        bits = wave.rows[cell, word]
        while bits:
            pattern = wave.pattern_at[word * 64 + lowest_bit(bits)]
            total += odds.weights[pattern]
            odds.options[count], odds.running_totals[count] = pattern, total
            count += 1
            bits = without_lowest_bit(bits)
    dart, hit = below(dice, total), 0
    for option in range(count):
        hit += odds.running_totals[option] <= dart
    return int(odds.options[hit])
