"""Logarithms and powers that are the same everywhere.

`log` and `pow` differ in their last bits between systems, and one flipped comparison changes a map.
Everything here uses only operations that IEEE 754 defines exactly.
"""

import numpy as np
from numpy.typing import NDArray

from .bits import leading_zeros
from .jit import inlined

Floats = NDArray[np.float64]
BIT = 256  # A *lean* is a factor on a weight, as its logarithm in these units.


def log2(values: Floats) -> Floats:
    """Each squaring of the mantissa gives the next bit."""
    mantissas, exponents = np.frexp(values)
    logs, mantissas = exponents - 1.0, mantissas * 2
    for bit in range(1, 33):
        mantissas = mantissas * mantissas
        logs += np.ldexp(1.0, -bit) * (mantissas >= 2)
        mantissas[mantissas >= 2] /= 2
    return logs


def power(values: Floats, exponent: float) -> Floats:
    """For an exponent from -1 to 1, as a product of repeated square roots."""
    product, steps = np.ones_like(values), round(abs(exponent) * 1024)
    for bit in range(10, -1, -1):
        product = product * values if steps >> bit & 1 else product
        values = np.sqrt(values)
    return product if exponent >= 0 else 1 / product


_LOGS = log2(1 + np.arange(257) / 256)
_FRACTIONS = np.cumprod(np.append(1, power(np.full(BIT - 1, 2.0), -1 / BIT)))
_HALVES = np.ldexp(1.0, -np.arange(128))


@inlined
def log2_of(number: np.uint64) -> float:
    """Of a number above 0, to about five decimals."""
    zeros = leading_zeros(number)
    fraction = (number << np.uint64(zeros + 1)) >> np.uint64(32)
    step, rest = np.uint32(fraction >> np.uint64(24)), np.int64(fraction) & 0xFFFFFF
    low, high = _LOGS[step], _LOGS[step + np.uint32(1)]
    return float(63 - zeros + low + (high - low) * rest * 2.0**-24)


@inlined
def log2_of_ratio(ratio: float) -> float:
    """From -12 to 12."""
    return log2_of(np.uint64(min(max(ratio, 2.0**-12), 2.0**12) * 2.0**32)) - 32


@inlined
def shrunk(lean: int) -> float:
    """The factor that is `lean` below 1. It never reaches 0."""
    return float(_FRACTIONS[lean % BIT] * _HALVES[min(lean // BIT, len(_HALVES) - 1)])
