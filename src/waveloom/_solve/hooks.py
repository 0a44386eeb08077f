"""Runs the hooks of users' own constraints between slices of the kernel."""

import math
from collections.abc import Iterable, Iterator
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from .._abi.exact import biases_of
from .._constraints.custom import Choice, Constraint, Wave, faults_by
from .._errors import BadInput
from .._grid import Position
from .._model.rules import Flags
from .._model.tiles import Tile

if TYPE_CHECKING:
    from .search import Search

_SCATTER = 2_654_435_761  # makes the work done so far as good as a random number
_START = -1  # in place of the cell of a decision


class Hooks(Wave):
    """Bans go on the kernel's trail. A change of weight lasts while the decision before it stands."""

    def __init__(self, search: "Search") -> None:
        self._search, self._problem = search, search.problem
        self.size = self._problem.sites.shape[::-1]
        self.culprit = self._caller = -1  # the constraint that last ruled something out, and the one that is running
        self._cause = _START
        self._requests: dict[int, Flags] = {}  # by site
        self._biases: dict[int, dict[tuple[int, int, bytes], int]] = {}  # by cause; by site, constraint and tiles
        self._changed = np.empty(self._problem.sites.cells, np.uint32)
        for constraint in self._each():
            constraint.start(self)
            for site in np.flatnonzero(self._problem.inside & ~self._problem.free).tolist():
                constraint.collapsed(self, self._problem.sites.position(site), self._options(site)[0])
        self._send()

    def settle(self) -> None:
        report = self._search.report
        self._cause = report.last_cell if report.decisions else _START
        self._take_back_weights()
        sites = np.unique(self._changed[: self._search.call("read_changes", self._changed)]).tolist()
        found = [(site, self._options(site)) for site in sites]
        decided = [(self._problem.sites.position(site), tiles[0]) for site, tiles in found if len(tiles) == 1]
        for constraint in self._each():
            for position, tile in decided:
                constraint.collapsed(self, position, tile)
            constraint.propagated(self)
        self._send()

    def judge(self) -> None:
        """A finished map. If it fails, the kernel goes back from one of its faults."""
        grid, turn = self._search.tiles(), self._search.report.work * _SCATTER >> 16
        for constraint in self._each():
            if faults := list(faults_by(constraint, self._problem, grid)):
                self.reject(faults[turn % len(faults)].position or self._problem.sites.position(turn % grid.size))
                break
        self._send()

    def options(self, position: Position) -> list[Tile]:
        return self._options(self._site(position))

    def ban(self, position: Position, tiles: Choice) -> None:
        self._narrow(self._site(position), ~self._tiles(tiles))

    def place(self, position: Position, tiles: Choice) -> None:
        self._narrow(self._site(position), self._tiles(tiles))

    def reject(self, position: Position) -> None:
        self._requests[self._site(position)], self.culprit = self._tiles([]), self._caller

    def reweight(self, position: Position, tiles: Choice, factor: float) -> None:
        if not (isinstance(factor, Real) and 0 <= float(factor) < math.inf):
            raise BadInput(f"a weight cannot be multiplied by {factor!r}. Give a number from 0 up.")
        site, chosen, made = self._site(position), self._tiles(tiles), self._biases.setdefault(self._cause, {})
        if (key := (site, self._caller, chosen.tobytes())) not in made:
            made[key] = int(biases_of([factor])[0])
            self._search.call("add_bias", site, chosen, made[key])

    def _each(self) -> Iterator[Constraint]:
        for number, constraint in self._problem.each(Constraint):
            self._caller = number
            yield constraint

    def _take_back_weights(self) -> None:
        if causes := [cell for cell in self._biases if cell != _START]:
            options = np.bitwise_count(self._search.rows()[causes]).sum(axis=1)
            for cell in np.array(causes)[options > 1].tolist():
                for (site, _, tiles), bias in self._biases.pop(cell).items():
                    self._search.call("add_bias", site, np.frombuffer(tiles, bool), -bias)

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
            return self._problem.tiles(names)[:-1]

    def _possible(self, site: int) -> Flags:
        tiles = np.empty(len(self._problem.rules.tiles), bool)
        self._search.call("read_options", site, tiles)
        return tiles

    def _options(self, site: int) -> list[Tile]:
        return [self._problem.rules.tiles[number] for number in np.flatnonzero(self._possible(site)).tolist()]

    def _narrow(self, site: int, tiles: Flags) -> None:
        if self._problem.inside.flat[site] and (self._possible(site) & ~tiles).any():
            self._requests[site], self.culprit = self._requests.get(site, tiles) & tiles, self._caller

    def _send(self) -> None:
        for site, tiles in self._requests.items():
            self._search.call("restrict", site, tiles)
        self._requests.clear()
