"""Runs the hooks of users' own constraints between slices of the kernel."""

import math
from collections.abc import Iterable, Iterator
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._constraints.custom import Choice, Constraint, Wave, faults_by
from .._errors import BadInput
from .._grid import Position
from .._kernel.state import UNSEEN, State
from .._model.rules import Flags
from .._model.tiles import Tile
from .layout import Layout, Words
from .leans import STEEPEST, leans_of_factors
from .problem import Problem

_WORK = 256  # charged for each call into Python, so that the budget bounds the time


class Hooks(Wave):
    """Bans go on the kernel's trail. A change of weight lasts while the decision before it stands."""

    def __init__(self, problem: Problem, layout: Layout, state: State) -> None:
        self.size = problem.sites.shape[::-1]
        self.culprit = -1  # the constraint that last ruled something out
        self._problem, self._layout, self._state = problem, layout, state
        self._constraints = problem.each(Constraint)
        self._rows, self._caller, self._cause = state.wave.starts, -1, -1
        self._requests: dict[int, Words] = {}
        self._reweighted: dict[int, dict[tuple[int, int, bytes], np.ndarray]] = {}  # by the cell that was decided
        self._sites_of: list[list[int]] = [[] for _ in self._rows]
        for site in np.flatnonzero(problem.free).tolist():
            self._sites_of[problem.nearest_cells[site]].append(site)

    def start(self) -> None:
        """Comes before the kernel first runs, so that its bans are part of what a repair returns to."""
        for constraint in self._each():
            constraint.start(self)
            for site in np.flatnonzero(self._problem.inside & ~self._problem.free).tolist():
                constraint.collapsed(self, self._problem.sites.position(site), self._options(site)[0])
        for cell, row in self._requests.items():
            self._rows[cell] &= row
        self._requests.clear()

    def settle(self, state: State) -> None:
        wave, progress = state.wave, state.progress
        self._rows, self._cause = wave.rows, int(progress.last_cell) if progress.told != UNSEEN else -1
        self._take_back_weights()
        told = progress.told
        cells = range(len(wave.starts)) if told == UNSEEN else set(wave.trail_cells[told : wave.at.top].tolist())
        found = [(site, self._options(site)) for cell in sorted(cells) for site in self._sites_of[cell]]
        decided = [(self._problem.sites.position(site), tiles[0]) for site, tiles in found if len(tiles) == 1]
        for constraint in self._each():
            for position, tile in decided:
                constraint.collapsed(self, position, tile)
            constraint.propagated(self)
        progress.told = wave.at.top
        wave.at.work += _WORK * (1 + len(found))
        self._send(state)

    def accept(self, state: State) -> bool:
        """Judges a finished map. If it fails, the kernel goes back from one of its faults."""
        grid = self._problem.tiles_of(state.solution)
        for constraint in self._each():
            state.wave.at.work += _WORK * 16 + grid.size
            if faults := list(faults_by(constraint, self._problem, grid)):
                turn = int(state.dice.state) % (1 << 32)
                self.reject(faults[turn % len(faults)].position or self._problem.sites.position(turn % grid.size))
                self._send(state)
                return False
        return True

    def refuse(self, patterns: NDArray[np.uint32]) -> bool:
        """Whether a finished map has a fault. Cells that cannot change may hold any number."""
        grid = self._problem.tiles_of(np.where(self._problem.live, patterns, 0))
        return any(any(faults_by(constraint, self._problem, grid)) for constraint in self._each())

    def options(self, position: Position) -> list[Tile]:
        return self._options(self._site(position))

    def ban(self, position: Position, tiles: Choice) -> None:
        self._narrow(self._site(position), ~self._tiles(tiles))

    def place(self, position: Position, tiles: Choice) -> None:
        self._narrow(self._site(position), self._tiles(tiles))

    def reject(self, position: Position) -> None:
        self._request(self._site(position), np.zeros(self._layout.words, np.uint64))

    def reweight(self, position: Position, tiles: Choice, factor: float) -> None:
        if not (isinstance(factor, Real) and 0 <= float(factor) < math.inf):
            raise BadInput(f"a weight cannot be multiplied by {factor!r}. Give a number from 0 up.")
        site, chosen = self._site(position), self._tiles(tiles)[:-1]
        made, leans = self._reweighted.setdefault(self._cause, {}), self._state.odds.leans.of_sites[site]
        if (key := (site, self._caller, chosen.tobytes())) not in made:
            made[key] = (leans + chosen * leans_of_factors([factor])).clip(-STEEPEST, STEEPEST).astype(np.int16) - leans
            leans += made[key]

    def _each(self) -> Iterator[Constraint]:
        for number, constraint in self._constraints:
            self._caller = number
            yield constraint

    def _take_back_weights(self) -> None:
        causes = np.array([cell for cell in self._reweighted if cell >= 0], np.intp)
        for cell in causes[np.bitwise_count(self._rows[causes]).sum(axis=1) > 1].tolist():
            for (site, _, _), change in self._reweighted.pop(cell).items():
                self._state.odds.leans.of_sites[site] -= change

    def _site(self, position: Position) -> int:
        sites = self._problem.sites
        modes: Any = tuple("wrap" if wraps else "raise" for wraps in sites.wraps)
        try:
            return int(np.ravel_multi_index(tuple(position)[::-1], sites.shape, modes))
        except (ValueError, TypeError):
            raise BadInput(f"{self._problem.title(self._caller)}: {position} is not in the {sites} map.") from None

    def _tiles(self, tiles: Choice) -> Flags:
        several = tiles if isinstance(tiles, Iterable) and not isinstance(tiles, str) else [tiles]
        names = [f"{tile.name} {tile.orientation}" if isinstance(tile, Tile) else str(tile) for tile in several]
        with self._problem.reading(self._caller):
            return self._problem.tiles(names)

    def _options(self, site: int) -> list[Tile]:
        problem = self._problem
        if problem.canvas and not problem.free.flat[site]:
            return [problem.rules.tiles[problem.canvas.kept.flat[site]]]
        patterns = self._layout.unpack(self._rows[problem.nearest_cells[site]])
        numbers = set(problem.rules.shown[patterns, problem.showing[1].flat[site]].tolist())
        return [problem.rules.tiles[number] for number in sorted(numbers)]

    def _narrow(self, site: int, tiles: Flags) -> None:
        problem = self._problem
        if not problem.canvas or problem.free.flat[site]:
            self._request(site, self._layout.pack(tiles[problem.rules.shown[:, problem.showing[1].flat[site]]]))
        elif problem.inside.flat[site] and not tiles[problem.canvas.kept.flat[site]]:
            self.reject(problem.sites.position(site))

    def _request(self, site: int, row: Words) -> None:
        cell = int(self._problem.nearest_cells[site])
        if (self._rows[cell] & ~row).any():
            self._requests[cell], self.culprit = self._requests.get(cell, row) & row, self._caller

    def _send(self, state: State) -> None:
        for index, (cell, row) in enumerate(self._requests.items()):
            state.requests.cells[index], state.requests.rows[index] = cell, row
        state.progress.requests = len(self._requests)
        self._requests.clear()
