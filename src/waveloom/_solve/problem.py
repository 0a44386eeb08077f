"""What is to be solved, and how a map's tiles relate to the solver's cells."""

import functools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .._errors import BadInput
from .._grid import Grid
from .._model.limits import MAX_MAP_CELLS
from .._model.rules import Indices, Rules
from .._model.tiles import TileGrid


@dataclass(frozen=True, eq=False)
class Problem:
    """The map's places are *sites*. The solver has a *cell* wherever a window begins."""

    rules: Rules
    sites: Grid

    def __post_init__(self) -> None:
        dimensions, n = self.rules.dimensions, self.rules.n
        if len(self.sites.shape) != dimensions:
            example = "x".join(["32"] * dimensions)
            raise BadInput(f"size {self.sites} does not suit a {dimensions}D model. Give one like {example}.")
        if min(self.cells.shape) < 1:
            raise BadInput(f"size {self.sites} is too small for a window {n} wide. Enlarge it or use a smaller -n.")
        if self.sites.cells > MAX_MAP_CELLS:
            raise BadInput(
                f"size {self.sites} has {self.sites.cells:,} cells, and the limit is {MAX_MAP_CELLS:,}. "
                "Use a smaller --size."
            )

    @functools.cached_property
    def cells(self) -> Grid:
        return self.sites.windows(self.rules.n)

    @functools.cached_property
    def showing(self) -> tuple[Indices, Indices]:
        """For each site, the cell whose window shows it, and its place in that window, both flat."""
        cell = place = np.zeros((), np.intp)
        for sites, cells in zip(self.sites.shape, self.cells.shape, strict=True):
            along = np.arange(sites).clip(max=cells - 1)
            cell = np.add.outer(cell * cells, along)
            place = np.add.outer(place * self.rules.n, np.arange(sites) - along)
        return cell, place

    def tiles_of(self, solution: NDArray[np.uint32]) -> TileGrid:
        cell, place = self.showing
        flat = self.rules.patterns.reshape(len(self.rules.patterns), -1)
        return flat.take(solution.take(cell) * flat.shape[1] + place)
