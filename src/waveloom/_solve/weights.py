"""Weights as the kernel's integers."""

import functools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._kernel.agenda import WEIGHT_BITS, WEIGHT_LOG_SCALE
from .._kernel.exact import Floats, log2, power
from .._model.rules import Rules
from .layout import Words, lay_out, per_byte


class Weights(NamedTuple):
    of_patterns: NDArray[np.uint32]
    byte_sums: Words
    natural: Floats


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
    return Weights(weights.astype(np.uint32), per_byte(sums, np.add), rules.weights / (math.fsum(rules.weights) or 1))
