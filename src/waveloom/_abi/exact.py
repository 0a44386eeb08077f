"""Logarithms and powers that are the same everywhere.

`log` and `pow` differ in their last bits between systems, and one flipped comparison changes a map.
Everything here uses only operations that IEEE 754 defines exactly.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
BIT = 256  # A *bias* is a factor on a weight, as its logarithm in these units.
STEEPEST = 40 * BIT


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


def biases_of(factors: ArrayLike) -> NDArray[np.int64]:
    return np.rint(log2(np.maximum(factors, 1e-30)) * BIT).astype(np.int64).clip(-STEEPEST, STEEPEST)
