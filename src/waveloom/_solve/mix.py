"""The areas and the features in which a map is compared with its sample."""

import functools

import numpy as np
from numpy.typing import NDArray

from .._kernel.mix import NO_AREA, Mix, Pair
from .._model.rules import Indices, Rules
from .leans import leans_of_factors
from .problem import Problem

_AREA = (24 * 24, 96 * 96)  # cells, at least and at most. Smaller areas would all be filled alike, as wallpaper is
_NO_PAIRS = Pair.table([])
_TILE_IMPORTANCE = 4.0  # over that of a window or a pair
_PLAINNESS = 4  # the power of its weight by which the first pass leans a tile
_NO_MIX = Mix(
    sizes=np.zeros(0, np.int64),
    counts=np.zeros((0, 0), np.int32),
    wanted=np.zeros((0, 0)),
    least=np.zeros((0, 0)),
    importance=np.zeros(0),
    plain_leans=np.zeros(0, np.int32),
    first_pair=np.zeros((0, 0), np.uint32),
    pairs=_NO_PAIRS,
    pair_leans=np.zeros(0, np.int64),
    **dict.fromkeys(["areas", "counted", "middles"], np.zeros(0, np.uint32)),
)


def mix_of(problem: Problem, resembling: bool) -> Mix:
    if not resembling:
        return _NO_MIX
    rules, patterns = problem.rules, len(problem.rules.patterns)
    areas, (first_pair, pairs) = _areas(problem), _pairs(rules)
    sizes = np.bincount(areas[problem.live])
    if rules.n > 1:
        middles = (
            patterns
            + rules.shown[:, np.ravel_multi_index([(rules.n - 1) // 2] * rules.dimensions, rules.patterns.shape[1:])]
        )
        importance = np.repeat([1.0, _TILE_IMPORTANCE], [patterns, len(rules.tiles)])
    else:
        middles, importance = np.zeros(0, np.int32), np.repeat([_TILE_IMPORTANCE, 1.0], [patterns, len(pairs) // 2])
    return Mix(
        areas=np.append(np.where(problem.live, areas, NO_AREA), NO_AREA).astype(np.uint32),
        sizes=sizes,
        counted=np.full(len(areas) + 1, patterns, np.uint32),
        counts=np.zeros((len(sizes), len(importance)), np.int32),
        wanted=np.zeros((len(sizes), len(importance))),
        least=np.zeros((len(sizes), patterns)),
        importance=importance,
        plain_leans=_plain_leans(rules),
        middles=middles.astype(np.uint32),
        first_pair=first_pair,
        pairs=pairs,
        pair_leans=np.zeros(patterns, np.int64),
    )


def _plain_leans(rules: Rules) -> NDArray[np.int32]:
    """Single tiles grow into stripes of any terrain, which no patch undoes. So they begin as mostly bare ground."""
    if not rules.contacts:
        return _NO_MIX.plain_leans
    return (_PLAINNESS * leans_of_factors(rules.weights)).astype(np.int32)


def _areas(problem: Problem) -> Indices:
    """[cells] boxes just large enough to hold the rarest pattern once. In a side view, each height is its own."""
    weights, shape = problem.rules.weights, problem.cells.shape
    usable = weights[weights > 0]
    cells = min(max(usable.sum() / usable.min(), _AREA[0]), _AREA[1])
    parts = [1] * len(shape)
    axes = range(len(shape)) if problem.rules.heights is None else range(1, len(shape))
    while problem.cells.cells / np.prod(parts) > 1.5 * cells:
        longest = max(axes, key=lambda axis: shape[axis] / parts[axis])
        if parts[longest] == shape[longest]:
            break
        parts[longest] += 1
    if problem.rules.heights is not None:
        parts[0] = shape[0]
    lines = (np.arange(length) * count // length for length, count in zip(shape, parts, strict=True))
    return np.ravel_multi_index(np.ix_(*lines), parts).ravel()


@functools.lru_cache(maxsize=8)
def _pairs(rules: Rules) -> tuple[NDArray[np.uint32], NDArray[np.void]]:
    """Each is listed twice, once from each of its patterns. A side view says what lies above what by heights alone."""
    patterns, contacts = len(rules.patterns), rules.contacts
    if rules.heights is not None:
        contacts = contacts[:-1]
    runs, pairs, features = [], [], patterns
    for axis, (firsts, seconds, counts) in enumerate(table.T for table in contacts):
        chance = np.bincount(firsts, counts)[firsts] * np.bincount(seconds, counts)[seconds] / max(1, counts.sum())
        for direction, own, other in (2 * axis, seconds, firsts), (2 * axis + 1, firsts, seconds):
            part = np.zeros(len(own), Pair.dtype)
            part["other"], part["feature"] = other, features + np.arange(len(own))
            part["affinity"], part["share"] = leans_of_factors(counts / chance), counts / max(1, counts.sum())
            runs.append(own * (2 * len(contacts) + 1) + direction)
            pairs.append(part)
        features += len(counts)
    if not pairs:
        return np.zeros((patterns + 1, 1), np.uint32), _NO_PAIRS
    run, listed = np.concatenate(runs), np.concatenate(pairs, dtype=Pair.dtype)
    order = np.lexsort((-listed["share"], run))
    firsts = np.searchsorted(run[order], np.arange((patterns + 1) * (2 * len(contacts) + 1)))
    return firsts.reshape(patterns + 1, -1).astype(np.uint32), listed[order]
