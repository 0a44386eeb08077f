"""Logarithms and powers from tables, so that they are the same on every processor."""

import numpy as np

from .._abi.exact import BIT, log2, power
from .primitives import Constant, inlined, leading_zeros, unsigned_shift

_LOGS = Constant[float](log2(1 + np.arange(257) / 256).tolist())
_FRACTIONS = Constant[float](np.cumprod(np.append(1, power(np.full(BIT - 1, 2.0), -1 / BIT))).tolist())
_HALVES = Constant[float](2.0**-bits for bits in range(128))


@inlined
def log2_of(number: int) -> float:
    """Of a number above 0, to about five decimals."""
    zeros = leading_zeros(number)
    mantissa = unsigned_shift(number << zeros << 1, 32)
    step, rest = mantissa >> 24, mantissa & 0xFFFFFF
    return 63 - zeros + _LOGS[step] + (_LOGS[step + 1] - _LOGS[step]) * rest * 2.0**-24


@inlined
def log2_of_ratio(ratio: float) -> float:
    """From -12 to 12."""
    if not ratio > 2.0**-12:
        return -12.0
    return log2_of(int(min(ratio, 2.0**12) * 2.0**32)) - 32


@inlined
def factor_below(bias: int) -> float:
    """The factor that is this much below 1. It never reaches 0."""
    return _FRACTIONS[bias % BIT] * _HALVES[min(bias // BIT, len(_HALVES) - 1)]
