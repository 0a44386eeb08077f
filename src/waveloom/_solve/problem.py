"""What is to be solved, and how a map's tiles relate to the solver's cells."""

import functools
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._constraints.board import Board
from .._constraints.brief import Brief, Constraints
from .._constraints.placing import Mirror
from .._constraints.preferences import Preference
from .._constraints.zones import Zoning
from .._errors import BadInput
from .._grid import Grid
from .._model.check import find_windows
from .._model.limits import MAX_MAP_CELLS
from .._model.rules import Flags, Indices, Joins, Rules
from .._model.tiles import TileGrid
from .._model.windows import any_in_windows, windows

_SMALL = 128 * 128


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
class Problem(Brief):
    """The map's places are *sites*. The solver has a *cell* wherever a window begins."""

    doubled: tuple[int, ...] = ()  # axes that wrap, along which the map is the same half twice

    @functools.cached_property
    def cells(self) -> Grid:
        return self.sites.windows(self.rules.n)

    @property
    def is_repeatable(self) -> bool:
        """Whether a smaller map, repeated, would do."""
        tied = self.constraints or self.canvas or self.zoning or self.sites.stagger or self.rules.ground is not None
        return all(self.sites.wraps) and not tied

    @functools.cached_property
    def live(self) -> Flags:
        """[cells] those with a free site. The others are cut off from their neighbours, and hold any one pattern."""
        return any_in_windows(self.free, self.rules.n, self.sites.wraps).ravel()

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
    def nearest_cells(self) -> Indices:
        """[sites] the cell that shows each, or for one that is not free, the nearest that is."""
        if not self.canvas:
            return self.showing[0].ravel()
        from scipy.ndimage import distance_transform_edt

        nearest = distance_transform_edt(~self.free, return_distances=False, return_indices=True)
        return np.ravel(self.showing[0][tuple(nearest)])

    def _site_windows(self) -> NDArray[np.uint32]:
        sites = np.arange(self.sites.cells, dtype=np.uint32).reshape(self.sites.shape)
        return windows(sites, self.rules.n, self.sites.wraps)

    @functools.cached_property
    def window_sites(self) -> NDArray[np.uint32]:
        """[cells, places]"""
        return self._site_windows().flatten().reshape(self.cells.cells, -1)

    def middles(self) -> NDArray[np.uint32]:
        """[cells] the site in the middle of each window."""
        middle: Any = (..., *[(self.rules.n - 1) // 2] * self.rules.dimensions)
        return np.ravel(self._site_windows()[middle]).copy()

    @functools.cached_property
    def mirror_axes(self) -> tuple[int, ...]:
        axes = set()
        for number, mirror in self.each(Mirror):
            with self.reading(number):
                axes.update(mirror.axes(self))
        return tuple(sorted(axes))

    @property
    def linked_rules(self) -> Rules:
        """A mirror or a doubling is one more axis, along which each cell's neighbour is its image."""
        tied = self.mirror_axes or self.doubled
        return _with_images(self.rules, self.mirror_axes, len(self.doubled)) if tied else self.rules

    @functools.cached_property
    def links(self) -> NDArray[np.uint32]:
        """[cells, directions] of the linked rules."""
        table, count = self.cells.neighbours(), self.cells.cells
        for axis in (*self.mirror_axes, *self.doubled):
            line, length = np.arange(self.cells.shape[axis]), self.sites.shape[axis]
            opposite = line + length // 2 if axis in self.doubled else length - self.rules.n - line
            images = np.arange(count, dtype=np.uint32).reshape(self.cells.shape).take(opposite, axis, mode="wrap")
            table = np.column_stack([table, images.ravel(), images.ravel()])
        if self.canvas:
            dead = np.flatnonzero(~self.live)
            others, directions = table[dead], np.arange(table.shape[1]) ^ 1
            table[others[others < count], np.broadcast_to(directions, others.shape)[others < count]] = count
            table[dead] = count
        return table

    def patterns_of(self, grid: TileGrid) -> Indices:
        """[cells] of a map that obeys the model."""
        return np.where(self.live, find_windows(self.rules, windows(grid, self.rules.n, self.sites.wraps)).ravel(), 0)

    def tiles_of(self, solution: NDArray[np.uint32]) -> TileGrid:
        (cell, place), shown = self.showing, self.rules.shown
        tiles = shown.take(solution.take(cell) * shown.shape[1] + place)
        return np.where(self.free, tiles, self.canvas.kept) if self.canvas else tiles


def problem_of(
    board: Board, constraints: Constraints, preferences: tuple[Preference, ...], origin: object, zoning: Zoning | None
) -> Problem:
    """For a small plain map, the tables cost a good part of the search, so they are kept for the next seed."""
    if board.canvas or constraints or preferences or zoning or board.sites.cells > _SMALL:
        return Problem(board.rules, board.sites, board.canvas, constraints, preferences, origin, zoning=zoning)
    return _plain(board.rules, board.sites)


_plain = functools.lru_cache(maxsize=8)(Problem)


@functools.lru_cache(maxsize=8)
def _with_images(rules: Rules, mirrors: tuple[int, ...], copies: int) -> Rules:
    joins, patterns = list(rules.joins), np.arange(len(rules.patterns))
    for axis in mirrors:
        images = find_windows(rules, np.flip(rules.mirror_images(axis).astype(np.int32)[rules.patterns], 1 + axis))
        joins.append(Joins(patterns, patterns, np.stack([patterns, images], axis=1)[images >= 0]))
    return replace(rules, joins=(*joins, *[Joins.of_equal_faces(patterns, patterns)] * copies))
