"""Which pattern a cell is given."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .chance import Dice, below
from .jit import compiled
from .wave import Wave, list_options


class Odds(NamedTuple):
    weights: NDArray[np.uint32]  # [patterns] each at least 1
    running_totals: NDArray[np.int64]  # [patterns] scratch


@compiled
def choose(odds: Odds, wave: Wave, dice: Dice, cell: int) -> int:
    """One of the cell's patterns, at random by weight."""
    count, total = list_options(wave, cell), 0
    for option in range(count):
        total += odds.weights[wave.options[option]]
        odds.running_totals[option] = total
    dart, hit = below(dice, total), 0
    for option in range(count):
        hit += odds.running_totals[option] <= dart
    return int(wave.options[hit])
