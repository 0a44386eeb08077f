"""The sections by which a map is compared with its sample."""

import functools
from typing import Any

import numpy as np

from ..._abi import recipe as abi
from ..._abi.exact import biases_of
from ..._abi.structs import dtype_of
from ..._model.rules import Rules

_AREA = (24 * 24, 96 * 96)  # cells, at least and at most. Smaller areas would all be filled alike, as wallpaper is
_PLAINNESS = 4  # the power of its weight by which the first pass biases a tile


def area_of(rules: Rules) -> int:
    """Just large enough to hold the rarest pattern once."""
    usable = rules.weights[rules.weights > 0]
    return int(min(max(usable.sum() / usable.min(), _AREA[0]), _AREA[1])) if len(usable) else _AREA[0]


@functools.lru_cache(maxsize=8)
def mix_sections(rules: Rules) -> dict[str, Any]:
    """Single tiles grow into stripes of any terrain, which no patch undoes. So they begin as mostly bare ground."""
    if not rules.contacts:
        return {}
    contacts = rules.contacts if rules.heights is None else rules.contacts[:-1]  # heights say what lies above what
    patterns, columns = len(rules.patterns), 2 * len(contacts) + 1
    runs, pairs, features = [], [], patterns
    for axis, (firsts, seconds, counts) in enumerate(table.T for table in contacts):
        chance = np.bincount(firsts, counts)[firsts] * np.bincount(seconds, counts)[seconds] / max(1, counts.sum())
        for direction, own, other in (2 * axis, seconds, firsts), (2 * axis + 1, firsts, seconds):
            pairs.append(part := np.zeros(len(own), dtype_of(abi.Pair)))
            part["other"], part["feature"] = other, features + np.arange(len(own))
            part["affinity"], part["share"] = biases_of(counts / chance), counts / max(1, counts.sum())
            runs.append(own * columns + direction)
        features += len(counts)
    run, listed = np.concatenate(runs), np.concatenate(pairs)
    order = np.lexsort((-listed["share"], run))
    return {
        "first_pairs": np.searchsorted(run[order], np.arange(patterns * columns)).reshape(patterns, columns),
        "pairs": listed[order],
        "plain_biases": _PLAINNESS * biases_of(rules.weights),
    }
