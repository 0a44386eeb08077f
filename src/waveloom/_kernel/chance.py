"""Random numbers that are the same on every processor: SplitMix64."""

import numpy as np

from .jit import Scalars, compiled, inlined


class Dice(Scalars):
    state: np.uint64


@inlined
def scramble(value: np.uint64) -> np.uint64:
    value = (value ^ (value >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ (value >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return value ^ (value >> np.uint64(31))


@inlined
def fraction(dice: Dice) -> float:
    """A number in [0, 1), far enough below 1 that no product rounds up to its bound."""
    dice.state += np.uint64(0x9E3779B97F4A7C15)
    return float(np.int64(scramble(dice.state) >> np.uint64(16)) * 2.0**-48)


@compiled
def below(dice: Dice, bound: int) -> int:
    """A whole number in [0, bound), or 0."""
    return int(fraction(dice) * bound)
