"""Random numbers that are the same on every processor: SplitMix64."""

from .._abi.structs import Struct
from .primitives import inlined, unsigned_shift, wrapping_add, wrapping_multiply

_STEP, _FIRST, _SECOND = (word - 2**64 for word in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB))


class Random(Struct):
    state: int


@inlined
def scramble(value: int) -> int:
    value = wrapping_multiply(value ^ unsigned_shift(value, 30), _FIRST)
    value = wrapping_multiply(value ^ unsigned_shift(value, 27), _SECOND)
    return value ^ unsigned_shift(value, 31)


@inlined
def fraction(random: Random) -> float:
    """A number in [0, 1), far enough below 1 that no product rounds up to its bound."""
    random.state = wrapping_add(random.state, _STEP)
    return unsigned_shift(scramble(random.state), 16) * 2.0**-48


def below(random: Random, bound: int) -> int:
    """A whole number in [0, bound), or 0."""
    return int(fraction(random) * bound)


def one_in(random: Random, count: int) -> bool:
    return below(random, count) == 0
