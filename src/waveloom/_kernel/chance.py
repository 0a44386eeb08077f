"""Random numbers that are the same on every processor: SplitMix64."""

import numpy as np

from .jit import Scalars, inlined


class Dice(Scalars):
    state: np.uint64


@inlined
def scramble(value: np.uint64) -> np.uint64:
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@inlined
def below(dice: Dice, bound: int) -> int:
    """A number in [0, bound), for a bound under 2**32."""
    dice.state += np.uint64(0x9E3779B97F4A7C15)
    return int(np.int64(((scramble(dice.state) >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32)))
