"""Preferences, aims and a map under repair, as the leans that the kernel puts on weights."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._constraints.custom import Constraint
from .._constraints.preferences import Preference
from .._constraints.zones import Zoning
from .._kernel.choice import Leans
from .._kernel.exact import BIT, log2
from .._kernel.steering import Aim
from .._model.rules import Flags
from .._model.tiles import TileGrid
from .filters import Filters
from .problem import Problem

Numbers = NDArray[np.int64]

STEEPEST = 40 * BIT
_LOYALTY = 24 * BIT  # to each tile of a map under repair
_STRANGER = -6 * BIT  # on a tile that a border needs, but its zone lacks
_WHITE = 255
_NO_LEANS = Leans(
    aims=Aim.table([]),
    centres=np.zeros(0, np.uint32),
    matches=np.zeros((0, 0), np.int16),
    of_sites=np.zeros((0, 0), np.int16),
    sites=np.zeros((0, 0), np.uint32),
    classes=np.zeros((0, 0), np.uint16),
    of_patterns=np.zeros(0, np.int32),
    of_pairs=np.zeros((0, 0, 0), np.int16),
    of_heights=np.zeros((0, 0), np.int16),
)


def leans_of_factors(factors: ArrayLike) -> Numbers:
    return np.rint(log2(np.maximum(factors, 1e-30)) * BIT).astype(np.int64).clip(-STEEPEST, STEEPEST)


def leans_of(problem: Problem, filters: Filters) -> Leans:
    leans, shown, fields = _NO_LEANS, problem.rules.shown, []
    if filters.aims:
        leans = leans._replace(
            aims=Aim.table(filters.aims),
            centres=problem.middles(),
            matches=np.array(
                [filters.views[int(aim["subject"])][0][shown].sum(axis=1) for aim in filters.aims], np.int16
            ),
        )
    if (heights := problem.rules.heights) is not None:
        factors = heights.of_map(problem.cells.shape) / problem.rules.weights
        leans = leans._replace(of_heights=leans_of_factors(factors).astype(np.int16))
    for number, preference in enumerate(problem.preferences):
        with problem.reading(number, "preferences"):
            tiles, stops = problem.tiles(preference.tiles), leans_of_factors(preference.weight)
            if preference.neighbor:
                leans = _with_pair(problem, leans, preference, tiles, int(stops[0]))
                if problem.canvas and problem.rules.n == 1:
                    fields += _beside_drawn(problem, problem.canvas.kept, preference, int(stops[0]))
            elif len(stops) == 1 and not preference.region:
                leans = _with_patterns(leans, tiles[shown].sum(axis=1) * stops[0])
            else:
                fields.append((tiles, _field(problem, preference, stops)))
    return _with_fields(problem, leans, [*fields, *_zone_fields(problem, problem.zoning)] if problem.zoning else fields)


def _zone_fields(problem: Problem, zoning: Zoning) -> Iterator[tuple[Flags, Numbers]]:
    for number, zone in enumerate(zoning.zones):
        sites = (zoning.numbers == number).astype(np.int64)
        with problem.reading(number, "zones"):
            yield ~zone.permitted(problem), sites * _STRANGER
            for name, factor in zone.weights.items():
                yield problem.tiles([name]), sites * leans_of_factors([factor])[0]


def _field(problem: Problem, preference: Preference, stops: Numbers) -> Numbers:
    """The lean at each site. Between two stops it is linear, so the factor is geometric."""
    levels, top = preference.image, _WHITE
    if preference.along:
        axis = problem.axis(preference.along)
        levels, top = np.indices(problem.sites.shape, sparse=True)[axis], max(1, problem.sites.shape[axis] - 1)
    stop, rest = np.divmod((0 if levels is None else levels) * (len(stops) - 1), top)
    stops = np.append(stops, 0)
    field: Numbers = (stops[stop] * (top - rest) + stops[stop + 1] * rest) // top * problem.region(preference.region)
    return field


def _with_patterns(leans: Leans, more: NDArray[Any]) -> Leans:
    return leans._replace(of_patterns=(more + (leans.of_patterns if len(leans.of_patterns) else 0)).astype(np.int32))


def _with_pair(problem: Problem, leans: Leans, preference: Preference, tiles: Flags, lean: int) -> Leans:
    """A window shows its pairs. Single tiles lean towards whichever of the two is decided first."""
    rules, count = problem.rules, problem.neighbours.shape[1]
    own, other = tiles[rules.patterns], problem.tiles(preference.neighbor)[rules.patterns]
    for direction in map(problem.direction, preference.side) if preference.side else range(count):
        if rules.n > 1:
            first, second = (
                part.swapaxes(1, -1 - direction // 2) for part in (own, other)[:: 1 if direction % 2 else -1]
            )
            leans = _with_patterns(leans, (first[:, :-1] & second[:, 1:]).reshape(len(own), -1).sum(axis=1) * lean)
        else:
            table = leans.of_pairs if len(leans.of_pairs) else np.zeros((count, len(own), len(own)), np.int16)
            for side, pairs in (direction, np.outer(other, own)), (direction ^ 1, np.outer(own, other)):
                table[side] = (table[side] + pairs * lean).clip(-STEEPEST, STEEPEST)
            leans = leans._replace(of_pairs=table)
    return leans


def _beside_drawn(problem: Problem, kept: TileGrid, preference: Preference, lean: int) -> list[tuple[Flags, Numbers]]:
    """A drawn site is no cell's neighbour, so its pairs lean the sites around it."""
    own, other, fields = problem.tiles(preference.tiles), problem.tiles(preference.neighbor), []
    around = np.append(np.where(problem.inside, kept, -1), -1)[problem.neighbours]
    for direction in map(problem.direction, preference.side) if preference.side else range(around.shape[1]):
        fields += [(own, other[around[:, direction]] * lean), (other, own[around[:, direction ^ 1]] * lean)]
    return fields


def _with_fields(problem: Problem, leans: Leans, fields: Sequence[tuple[Flags, Numbers]]) -> Leans:
    guide, count = problem.canvas.guide if problem.canvas else None, len(problem.rules.tiles)
    if guide is not None or problem.each(Constraint):
        firsts = classes = np.arange(count)
    elif fields:
        memberships = np.array([tiles[:-1] for tiles, _ in fields]).T
        _, firsts, classes = np.unique(memberships, axis=0, return_index=True, return_inverse=True)
    else:
        return leans
    table = np.zeros((problem.sites.cells, len(firsts)), np.int16)
    for tiles, field in fields:
        table[:, tiles[firsts]] = (table[:, tiles[firsts]] + field.reshape(-1, 1)).clip(-STEEPEST, STEEPEST)
    if guide is not None:
        known = (guide >= 0) & (guide < count)
        table[known.ravel(), guide[known]] = _LOYALTY
    shown = classes.ravel()[problem.rules.shown].astype(np.uint16)
    return leans._replace(of_sites=table, sites=problem.window_sites, classes=shown)
