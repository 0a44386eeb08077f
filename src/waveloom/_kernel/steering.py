"""Leans that keep each count on course for its bounds, evenly over the map."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .exact import BIT, log2_of_ratio
from .jit import Scalars, compiled
from .views import IN, MAYBE, Views

_STEEPEST = 4096.0  # factor


class Aim(Scalars):
    subject: int  # a view
    low: np.float64
    high: np.float64
    share: np.float64  # of the sites that the weights alone would put in the view
    limit: np.float64  # of the lean, in bits
    given: int  # sites that were in the view at the start
    chances: int  # and that might have been


@compiled
def take_aim(aims: NDArray[Any], views: Views) -> None:
    for aim in aims:
        aim.given, aim.chances = views.tallies[aim.subject, IN], views.tallies[aim.subject, MAYBE]


@compiled
def lean_of(aim: Aim, views: Views) -> int:
    """A first guess from the weights, corrected by the rate that is now needed over the rate that was planned.

    The plan keeps a margin from each bound, which shrinks as the remaining scatter does. A large count scatters
    less for its size, so it is corrected harder.
    """
    chances, tally = max(aim.chances, 1), views.tallies[aim.subject]
    low, high, count = max(aim.low - aim.given, 0.0), aim.high - aim.given, tally[IN] - aim.given
    left, slack = min(tally[MAYBE] / chances, 1.0), max(high - low, 0.0) / 2
    above, under = min(slack, 3 * np.sqrt(low)), min(slack / 2, 3 * np.sqrt(max(high, 0.0)))
    natural = aim.share * chances + 1 / _STEEPEST
    bits = 0.0
    if high < chances or low > natural:
        bits = log2_of_ratio(min(max(natural, low + above), high - under) / natural)
    if low > 0:
        needed = (low + above * np.sqrt(left) - count) / ((low + above) * left + 1 / _STEEPEST)
        bits += max(0.0, log2_of_ratio(needed)) * (2 + np.sqrt(low) / 8)
    if 0 < high < chances:
        allowed = (high - under * np.sqrt(left) - count) / ((high - under) * left + 1 / _STEEPEST)
        bits += min(0.0, log2_of_ratio(allowed)) * (2 + np.sqrt(high) / 8)
    return int(min(max(bits, -aim.limit), aim.limit) * BIT)
