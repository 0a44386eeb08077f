"""Making a map, at once or step by step."""

import contextlib
from collections.abc import Callable
from typing import Unpack

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .._errors import BadInput
from .._model.tiles import TileGrid
from .._recipe.options import Options
from .._solve.explain import explain
from .._solve.search import Search, Status
from .._solve.snapshot import snapshot
from .._solve.strategy import FOREVER
from .failures import GaveUp, Impossible, NoMap, in_coarse_map
from .job import Job, for_notebook, marked_picture, picture
from .model import Model, Source, configured, without_auto
from .result import Result


class Run:
    """One search for a map, which can be stepped and looked into. Takes what `generate` takes."""

    def __init__(self, model: Model | Source, /, **options: Unpack[Options]) -> None:
        if options.get("count") not in (None, 1):
            raise BadInput("count is for the command line. In Python, call this once for each seed.")
        self._job = Job(configured(model, options), make_coarse)
        self._search = self._job.search()
        self._first: tuple[Job, Search] | None = None  # once the defaults are tried in place of what `auto` chose

    @property
    def seed(self) -> int:
        return self._job.seed

    @property
    def status(self) -> Status:
        return self._search.status

    @property
    def progress(self) -> float:
        """The share of the map that is decided. Repairs lower it, and only a finished map has 1."""
        return self._search.report.progress

    def step(self, count: int = 1) -> bool:
        """Observes, collapses and propagates, that many times. Returns whether there is more to do."""
        if count < 0:
            raise BadInput(f"count is {count}, but a run cannot go back. Give 0 or more.")
        self._advance(count)
        return self.status == "running"

    def options(self) -> NDArray[np.float64]:
        """Each tile's odds in each cell, indexed [y, x, tile]. A tile with odds of 0 is ruled out."""
        self.step(0)
        state = snapshot(self._search)
        return state.odds[state.grid]

    def entropy(self) -> NDArray[np.float64]:
        """The Shannon entropy of each cell's patterns in bits, indexed [y, x]. A decided cell has 0."""
        self.step(0)
        state = snapshot(self._search)
        return state.entropy[state.grid]

    def image(self) -> Image.Image:
        """The map so far. An undecided cell shows a blend of its options."""
        self.step(0)
        return picture(self._job.problem.rules, snapshot(self._search), self._job.recipe.scale)

    def finish(self, progress: Callable[[float], object] | None = None) -> Result:
        """Runs to the end, calling `progress` now and then. Raises `Impossible` or `GaveUp` if there is no map."""
        self._advance(FOREVER, progress)
        search = self._search
        if search.status != "solved":
            raise self._failure(progress)
        grid = search.tiles()
        for violation in search.problem.violations(grid):
            raise AssertionError(f"Waveloom made a wrong map, which is a fault in Waveloom: {violation}")
        return Result(self._job.tilemap(grid), search.seconds, self._job, search.report.decisions)

    def _advance(self, decisions: int, progress: Callable[[float], object] | None = None) -> None:
        """If what `auto` chose gives no map, the defaults get a turn. If they fail too, the first failure stands."""
        self._search.advance(decisions, progress)
        if self.status in ("impossible", "gave_up") and not self._first and (usual := without_auto(self._job.model)):
            self._first = self._job, self._search
            with contextlib.suppress(BadInput):  # the map may be too small for its windows
                size = self._job.problem.sites.shape[::-1]
                job = Job(configured(usual, {"seed": self.seed, "size": size}), make_coarse)
                self._job, self._search = job, job.search()
                self._search.advance(decisions, progress)
        if self._first and self.status in ("impossible", "gave_up"):
            self._job, self._search = self._first

    def _repr_png_(self) -> bytes:
        return for_notebook(self.image())

    def _failure(self, progress: Callable[[float], object] | None) -> NoMap:
        search, scale = self._search, self._job.recipe.scale
        why = explain(search, progress)
        return (Impossible if search.status == "impossible" else GaveUp)._of(
            why,
            self.seed,
            search.seconds,
            lambda: marked_picture(search.problem.rules, snapshot(search), scale, why.position),
        )


def make_coarse(model: Model) -> TileGrid:
    with in_coarse_map():
        return generate(model).grid


def generate(model: Model | Source, /, **options: Unpack[Options]) -> Result:
    """Makes a map from a model, or from anything that `load` takes.

    The options are a recipe's keys, such as `size`, `periodic` and `seed`. Raises `BadInput`,
    `Impossible` or `GaveUp`.
    """
    return Run(model, **options).finish()
