"""The arrays that the filters work on."""

import numpy as np

from .._kernel.chance import Dice
from .._kernel.filters.design import Design, Filter, Flood, Tide, Verdict
from .._kernel.views import DRAWN, IN, MAYBE, OUT, Sight, Views
from .filters import Filters
from .layout import Layout
from .problem import Problem

_NONE = np.zeros(0, np.uint32)
_NO_VIEWS = Views(
    states=np.zeros((0, 0), np.uint8),
    tallies=np.zeros((0, 0), np.int64),
    masks=np.zeros((0, 0, 0), np.uint64),
    neighbours=np.zeros((0, 0), np.uint32),
    news=np.zeros((0, 0), np.uint8),
    at=Sight.zeros(),
    **dict.fromkeys(["cells", "places", "first_shown", "shown", "touched"], _NONE),
)


def design_of(problem: Problem, layout: Layout, filters: Filters, dice: Dice) -> Design:
    views = _views(problem, layout, filters) if filters.rows else _NO_VIEWS
    sites = len(views.cells)
    flood = Flood(
        marks=np.zeros(sites + 1, np.int64),
        queue=np.zeros(sites, np.uint32),
        steps=np.zeros(sites, np.int32),
        parents=np.zeros(sites, np.int32),
        fronts=np.zeros((sites, 3), np.int32),
        dry=np.zeros(sites, np.uint32),
        at=Tide.zeros(),
    )
    return Design(Filter.table(filters.rows), views, flood, Verdict.zeros(), np.zeros((2, 3), np.int64), dice)


def _views(problem: Problem, layout: Layout, filters: Filters) -> Views:
    free, cells = problem.free.ravel(), problem.nearest_cells
    states = np.zeros((len(filters.views), len(free) + 1), np.uint8)
    for row, (tiles, sites) in zip(states, filters.views, strict=True):
        drawn = np.where(tiles[problem.canvas.kept.ravel()], IN, OUT) if problem.canvas else OUT
        row[:-1] = np.where(free, MAYBE, drawn) * sites.ravel()
    shown = np.flatnonzero(free)
    counts = np.bincount(cells[shown], minlength=problem.cells.cells)
    return Views(
        states=states,
        tallies=np.array([[np.count_nonzero(row == state) for state in range(4)] for row in states], np.int64),
        masks=np.array([layout.pack(tiles[problem.rules.shown.T]) for tiles, _ in filters.views]),
        neighbours=problem.neighbours,
        cells=cells.astype(np.uint32),
        places=np.where(free, problem.showing[1].ravel(), DRAWN).astype(np.uint32),
        first_shown=np.append(0, counts.cumsum()).astype(np.uint32),
        shown=shown[np.argsort(cells[shown], kind="stable")].astype(np.uint32),
        touched=np.zeros(len(free) + 1, np.uint32),
        news=np.zeros_like(states),
        at=Sight.zeros(),
    )
