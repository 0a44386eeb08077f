"""What is to be solved, and how a map's tiles relate to the solver's cells."""

import functools
from dataclasses import dataclass, replace

import numpy as np

from .._constraints.base import Rule
from .._constraints.placing import Mirror
from .._constraints.spec import Spec
from .._errors import BadInput
from .._grid import Grid
from .._model.check import find_windows
from .._model.limits import MAX_MAP_CELLS
from .._model.rules import Indices, Joins, Rules


def check_size(rules: Rules, sites: Grid) -> None:
    if len(sites.shape) != rules.dimensions:
        example = "x".join(["32"] * rules.dimensions)
        raise BadInput(f"size {sites} does not suit a {rules.dimensions}D model. Give one like {example}.")
    if min(sites.windows(rules.n).shape) < 1:
        raise BadInput(f"size {sites} is too small for a window {rules.n} wide. Enlarge it or use a smaller -n.")
    if sites.cells > MAX_MAP_CELLS:
        raise BadInput(
            f"size {sites} has {sites.cells:,} cells, and the limit is {MAX_MAP_CELLS:,}. Use a smaller --size."
        )


@dataclass(frozen=True, eq=False)
class Problem(Spec):
    """The map's places are *sites*. The solver has a *cell* wherever a window begins."""

    doubled: tuple[int, ...] = ()  # axes that wrap, along which the map is the same half twice

    @functools.cached_property
    def cells(self) -> Grid:
        return self.sites.windows(self.rules.n)

    @functools.cached_property
    def showing(self) -> tuple[Indices, Indices]:
        """For each site, the cell whose window has it nearest the middle, and its place in that window, both flat."""
        cell = place = np.zeros((), np.intp)
        for sites, cells, wraps in zip(self.sites.shape, self.cells.shape, self.sites.wraps, strict=True):
            begins = np.arange(sites) - (self.rules.n - 1) // 2
            begins = begins if wraps else np.minimum(np.maximum(begins, 0), cells - 1)
            cell = np.add.outer(cell * cells, begins % cells)
            place = np.add.outer(place * self.rules.n, np.arange(sites) - begins)
        return cell, place

    @functools.cached_property
    def mirror_axes(self) -> tuple[int, ...]:
        axes = set[int]()
        for number, mirror in self.each(Mirror):
            with self.reading(number):
                axes.update(map(self.axis, mirror.axis))
        return tuple(sorted(axes))

    @property
    def linked_rules(self) -> Rules:
        """A mirror or a doubling is one more axis, along which each cell's neighbour is its image."""
        tied = self.mirror_axes or self.doubled
        return _with_images(self.rules, self.mirror_axes, len(self.doubled)) if tied else self.rules

    def check_fit(self) -> None:
        """Refuses what does not suit this map. The compiled recipe cannot, since it has no size."""
        for number, rule in enumerate(self.constraints):
            if isinstance(rule, Rule):
                with self.reading(number):
                    rule.check_fit(self.board_for(number))
        for number, preference in enumerate(self.preferences):
            with self.reading(number, "preferences"):
                self.region(preference.region)


@functools.lru_cache(maxsize=8)
def _with_images(rules: Rules, mirrors: tuple[int, ...], copies: int) -> Rules:
    joins, patterns = list(rules.joins), np.arange(len(rules.patterns))
    for axis in mirrors:
        images = find_windows(rules, np.flip(rules.mirror_images(axis).astype(np.int32)[rules.patterns], 1 + axis))
        looks = find_windows(rules, rules.patterns)  # which differ from the patterns only for a prefab's fragments
        joins.append(Joins(looks, looks, np.stack([patterns, images], axis=1)[(images >= 0) & (looks == patterns)]))
    return replace(rules, joins=(*joins, *[Joins.of_equal_faces(patterns, patterns)] * copies))
