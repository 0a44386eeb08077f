"""The mix of things in a map: how often each *feature* occurs in each area, and how often it should.

The features are the patterns, followed by either the tiles in the middle of windows or the pairs of tiles that touch.
A map's *likeness* is the sum of `sqrt(count × wanted)`, which is greatest when the two agree.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .exact import BIT, log2_of_ratio
from .jit import Scalars, compiled, inlined, signed
from .wave import Wave, has_pattern, only_pattern

NO_AREA = 0xFFFFFFFF
_FEW = 2.0  # of a pattern in an area, however few cells can hold it
_STEEPEST = 4.0  # bits that one feature may lean


class Pair(Scalars):
    """Seen from one of its two patterns."""

    other: np.uint32
    feature: np.uint32
    affinity: np.int32  # the lean that makes it as common as in the sample, rather than as common as chance does
    share: np.float64  # of the sample's pairs along its axis


class Mix(NamedTuple):
    """All arrays are empty if the map need not resemble anything."""

    areas: NDArray[np.uint32]  # [cells + 1]; NO_AREA outside, and where nothing can change
    sizes: NDArray[np.int64]  # [areas] in cells
    counted: NDArray[np.uint32]  # [cells + 1] the pattern that each is counted as; one past the last for none
    counts: NDArray[np.int32]  # [areas, features]
    wanted: NDArray[np.float64]  # [areas, features]
    least: NDArray[np.float64]  # [areas, patterns] that is wanted of each, however few cells can hold it
    importance: NDArray[np.float64]  # [features]
    middles: NDArray[np.uint32]  # [patterns] the feature of each one's middle tile; empty if they are single tiles
    first_pair: NDArray[np.uint32]  # [patterns + 1, directions + 1] where each run of `pairs` begins
    pairs: NDArray[Any]  # of Pair, the commonest first in each run
    plain_leans: NDArray[np.int32]  # [patterns] for the first pass; may be empty
    pair_leans: NDArray[np.int64]  # [patterns] scratch


@inlined
def _area_of_pair(mix: Mix, cell: int, other: int, direction: int) -> int:
    return signed(mix.areas[cell] if direction & 1 else mix.areas[other])


@inlined
def _add(mix: Mix, area: int, feature: int, step: int) -> float:
    before = mix.counts[area, feature]
    mix.counts[area, feature] = before + step
    wanted = mix.wanted[area, feature]
    return float(mix.importance[feature] * (np.sqrt((before + step) * wanted) - np.sqrt(before * wanted)))


@compiled
def _count(mix: Mix, wave: Wave, cell: int, step: int) -> float:
    """Adds a cell's features to the counts, or takes them away. Returns the gain in likeness."""
    area, pattern = mix.areas[cell], mix.counted[cell]
    if pattern == len(wave.options):
        return 0.0
    gain = _add(mix, area, pattern, step)
    if len(mix.middles):
        gain += _add(mix, area, mix.middles[pattern], step)
    for direction in range(mix.first_pair.shape[1] - 1):
        other = wave.neighbours[cell, direction]
        for pair in mix.pairs[mix.first_pair[pattern, direction] : mix.first_pair[pattern, direction + 1]]:
            if pair.other == mix.counted[other]:
                gain += _add(mix, _area_of_pair(mix, cell, other, direction), pair.feature, step)
                break
    return gain


@compiled
def recount(mix: Mix, wave: Wave, cells: NDArray[np.uint32]) -> float:
    """Counts some decided cells as they now are. Returns the gain in likeness."""
    gain = 0.0
    for cell in cells:
        pattern = only_pattern(wave, cell)
        if mix.areas[cell] != NO_AREA and pattern != mix.counted[cell]:
            gain += _count(mix, wave, cell, -1)
            mix.counted[cell] = pattern
            gain += _count(mix, wave, cell, 1)
    return gain


@inlined
def _lean(mix: Mix, area: int, feature: int) -> int:
    bits = 2 * log2_of_ratio((mix.wanted[area, feature] + 0.5) / (mix.counts[area, feature] + 0.5))
    return int(min(max(bits, -_STEEPEST), _STEEPEST) * BIT)


@compiled
def lean_to_mix(mix: Mix, wave: Wave, cell: int, scores: NDArray[np.int64]) -> None:
    """Adds to the score of each of `wave.options` a lean towards what the cell's area lacks."""
    area = mix.areas[cell]
    for option in range(len(scores)):
        mix.pair_leans[wave.options[option]] = 0
    for direction in range(mix.first_pair.shape[1] - 1):
        other = wave.neighbours[cell, direction]
        beside, back = only_pattern(wave, other), direction ^ 1
        if mix.areas[other] != NO_AREA and beside >= 0:
            for pair in mix.pairs[mix.first_pair[beside, back] : mix.first_pair[beside, back + 1]]:
                if has_pattern(wave.rows[cell], pair.other):
                    lack = _lean(mix, _area_of_pair(mix, cell, other, direction), pair.feature)
                    mix.pair_leans[pair.other] += pair.affinity + lack
    for option in range(len(scores)):
        pattern = wave.options[option]
        scores[option] += _lean(mix, area, pattern) + mix.pair_leans[pattern]
        if len(mix.middles):
            scores[option] += _lean(mix, area, mix.middles[pattern])


@compiled
def want(mix: Mix, area: int, patterns: NDArray[np.uint32], shares: NDArray[np.float64]) -> None:
    """Adds one cell's worth. What fits in few cells, such as a house that the sample's edge cuts, is still wanted."""
    for option in range(len(patterns)):
        pattern = patterns[option]
        mix.wanted[area, pattern] += shares[option]
        mix.least[area, pattern] = max(mix.least[area, pattern], min(shares[option] * mix.sizes[area], _FEW))


@compiled
def derive_wanted(mix: Mix, area: int, natural: NDArray[np.float64]) -> None:
    """Of middles and pairs, from the patterns. Where those differ from their `natural` shares, pairs follow."""
    wanted, size = mix.wanted[area], mix.sizes[area]
    for pattern in range(len(natural)):
        wanted[pattern] = max(wanted[pattern], min(mix.least[area, pattern], natural[pattern] * size))
        if len(mix.middles):
            wanted[mix.middles[pattern]] += wanted[pattern]
    for pattern in range(len(natural)):
        for direction in range(1, mix.first_pair.shape[1] - 1, 2):
            for pair in mix.pairs[mix.first_pair[pattern, direction] : mix.first_pair[pattern, direction + 1]]:
                one = wanted[pattern] / (natural[pattern] * size)
                other = wanted[pair.other] / (natural[pair.other] * size)
                wanted[pair.feature] = pair.share * size * max(one, other, 1.0) * min(one, other, 1.0)
