"""The patterns that each cell begins with."""

import functools

import numpy as np

from .._model.rules import Indices, Rules
from .._model.windows import heights
from .layout import Layout, Words
from .problem import Problem


def start_rows(problem: Problem, layout: Layout) -> Words:
    """[cells, words]"""
    rules = problem.rules
    rows = np.tile(layout.pack(rules.weights > 0), (problem.cells.cells, 1))
    if rules.ground is not None:
        height = heights(problem.sites.shape, rules.n, problem.sites.wraps[0])
        rows.reshape(len(height), -1, layout.words)[:] &= layout.pack(rules.ground)[height, None]
    return rows


def unsettled_cells(problem: Problem, layout: Layout, rows: Words) -> Indices:
    """The cells whose start may narrow a neighbour's."""
    if _all_have_neighbours(problem.rules):
        return np.unique(np.flatnonzero(rows != layout.pack(problem.rules.weights > 0)) // layout.words)
    return np.arange(len(rows))


@functools.lru_cache(maxsize=8)
def _all_have_neighbours(rules: Rules) -> bool:
    everything = rules.weights > 0
    sides = range(2 * rules.dimensions)
    return bool(everything.all()) and all(rules.allowed_beside(everything, side).all() for side in sides)
