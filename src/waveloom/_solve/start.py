"""The patterns that each cell begins with."""

import functools
import math

import numpy as np

from .._constraints.board import FREE
from .._constraints.placing import Forbid, Pin
from .._constraints.whole import cuts
from .._constraints.zones import Zoning
from .._model.rules import Flags, Indices, Rules
from .._model.tiles import TileGrid
from .._model.windows import any_in_windows, heights, windows
from .layout import Layout, Words
from .problem import Problem


def start_rows(problem: Problem, layout: Layout) -> Words:
    """[cells, words]"""
    rules = problem.rules
    rows = layout.pack(rules.weights > 0)[None].repeat(problem.cells.cells, axis=0)
    if not rules.weights.all():
        _admit_placed_tiles(problem, layout, rows)
    if rules.ground is not None:
        height = heights(problem.sites.shape, rules.n, problem.sites.wraps[0])
        rows.reshape(len(height), -1, layout.words)[:] &= layout.pack(rules.ground)[height, None]
    if rules.heights is not None:
        seen = rules.heights.of_map(problem.cells.shape) > 0
        rows.reshape(len(seen), -1, layout.words)[:] &= layout.pack(seen)[:, None]
    if rules.cut is not None:
        for edge, tiles in cuts(problem, problem.pinned()):
            narrow_sites(problem, layout, rows, edge, ~tiles)
    _fit_mirror_lines(problem, layout, rows)
    if problem.canvas:
        _fit_drawing(problem, problem.canvas.kept, layout, rows)
        rows[~problem.live] = layout.pack(np.arange(layout.patterns) == 0)
    for number, pin in problem.each(Pin):
        with problem.reading(number):
            narrow_sites(problem, layout, rows, pin.where(problem.board_for(number)), pin.permitted(problem))
    if problem.zoning:
        _fit_zones(problem, problem.zoning, layout, rows)
    return rows


def _fit_zones(problem: Problem, zoning: Zoning, layout: Layout, rows: Words) -> None:
    for number, zone in enumerate(zoning.zones):
        with problem.reading(number, "zones"):
            narrow_sites(problem, layout, rows, zoning.sites(number), zone.permitted(problem))
            rows[zoning.windows(number, problem).ravel() & problem.live] &= layout.pack(zone.patterns(problem))


def narrow_sites(problem: Problem, layout: Layout, rows: Words, where: Flags, tiles: Flags) -> None:
    """Leaves only some tiles at some sites. A drawn tile that is none of them empties the nearest cell."""
    cells, places = (part[where & problem.free] for part in problem.showing)
    np.bitwise_and.at(rows, cells, layout.pack(tiles[problem.rules.shown.T])[places])
    if problem.canvas and (wrong := where & ~problem.free & ~tiles[problem.canvas.kept]).any():
        rows[problem.nearest_cells[wrong.ravel()]] = 0


def _admit_placed_tiles(problem: Problem, layout: Layout, rows: Words) -> None:
    """Those of weight 0, whose patterns are single tiles. A waived pin still admits them, or waiving could do harm."""
    for number, pin in enumerate(problem.constraints):
        if isinstance(pin, Pin) and not isinstance(pin, Forbid):
            with problem.reading(number):
                where = pin.where(problem.board_for(number))
                rows[where.ravel()] |= layout.pack(pin.permitted(problem)[problem.rules.shown[:, 0]])
    if problem.canvas and problem.canvas.guide is not None:  # drawing a tile places it too
        guide = problem.canvas.guide.ravel()
        for tile in np.flatnonzero(problem.rules.weights == 0):
            rows[guide == tile] |= layout.pack(problem.rules.shown[:, 0] == tile)


def _fit_mirror_lines(problem: Problem, layout: Layout, rows: Words) -> None:
    """A cell that is its own image needs a symmetric pattern, which propagation would see only once it is decided."""
    if problem.mirror_axes:
        first, links = problem.rules.dimensions, problem.links
        for axis, joins in enumerate(problem.linked_rules.joins[first:], first):
            symmetric = np.isin(np.arange(layout.patterns), joins.pairs[joins.pairs[:, 0] == joins.pairs[:, 1], 0])
            rows[links[:, 2 * axis] == np.arange(len(rows))] &= layout.pack(symmetric)


def _fit_drawing(problem: Problem, kept: TileGrid, layout: Layout, rows: Words) -> None:
    rules, wraps, drawn = problem.rules, problem.sites.wraps, np.where(problem.binding, kept, FREE)
    if rules.n > 1:
        cells = np.flatnonzero(problem.live & any_in_windows(drawn != FREE, rules.n, wraps).ravel())
        around = windows(drawn, rules.n, wraps)[np.unravel_index(cells, problem.cells.shape)]
    else:
        cells = np.flatnonzero(problem.live)
        around = np.append(drawn, FREE)[problem.neighbours[cells]]
    for place, found in enumerate(around.reshape(len(around), math.prod(around.shape[1:])).T):
        tiles, which = np.unique(found[found != FREE], return_inverse=True)
        if rules.n > 1:
            fitting = rules.shown[:, place] == tiles[:, None]
        else:
            fitting = np.array([rules.allowed_beside(rules.shown[:, 0] == tile, place ^ 1) for tile in tiles], bool)
        rows[cells[found != FREE]] &= layout.pack(fitting.reshape(-1, layout.patterns))[which]
    for axis in problem.mirror_axes:
        images = np.flip(np.where(problem.inside & ~problem.free, rules.mirror_images(axis)[kept], -1), axis)
        for tile in np.unique(images[images >= 0]):
            narrow_sites(problem, layout, rows, images == tile, np.arange(len(rules.tiles)) == tile)


def unsettled_cells(rules: Rules, layout: Layout, rows: Words) -> Indices:
    """The cells whose start may narrow a neighbour's."""
    if (full := _settled_row(rules)) is not None:
        return np.flatnonzero(functools.reduce(np.logical_or, map(np.not_equal, rows.T, layout.pack(full))))
    return np.arange(len(rows))


@functools.lru_cache(maxsize=8)
def _settled_row(rules: Rules) -> Flags | None:
    """All patterns, if each has a neighbour on each side."""
    everything, sides = rules.weights > 0, range(2 * len(rules.joins))
    settled = everything.all() and all(rules.allowed_beside(everything, side).all() for side in sides)
    return everything if settled else None
