"""Weights as the kernel's integers.

`log` and `pow` differ in their last bits between systems, and one flipped comparison changes a map.
Everything here uses only operations that IEEE 754 defines exactly.
"""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._kernel.agenda import WEIGHT_BITS, WEIGHT_LOG_SCALE
from .._model.rules import Rules
from .layout import Words, lay_out, per_byte

Floats = NDArray[np.float64]


class Weights(NamedTuple):
    of_patterns: NDArray[np.uint32]
    byte_sums: Words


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


LOGS = log2(1 + np.arange(257) / 256)


@functools.lru_cache(maxsize=8)
def weigh(rules: Rules, rarity: float) -> Weights:
    shares, usable = np.zeros_like(rules.weights), rules.weights > 0
    shares[usable] = power(rules.weights[usable], 1 - rarity)
    spare = (1 << WEIGHT_BITS) - 1 - len(shares)
    weights = np.floor(shares * (spare / (math.fsum(shares) or 1))).clip(min=1)
    layout = lay_out(rules)
    sums = np.zeros(layout.words * 64, np.uint64)
    weight_logs = np.rint(weights * log2(weights) * WEIGHT_LOG_SCALE).astype(np.uint64)
    sums[: len(weights)] = weights.astype(np.uint64) | weight_logs << np.uint64(WEIGHT_BITS)
    return Weights(weights.astype(np.uint32), per_byte(sums, np.add))
