"""A search as a series of changes."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from .._api.failures import NoMap
from .._api.run import Run
from .._model.rules import Flags
from .._render.stamps import stamps
from .._solve.search import Search
from .._solve.snapshot import snapshot
from .jobs import Pulse

Record = dict[str, Any]

_CELLS_A_DECISION = 4096  # larger maps take several decisions in a frame, unless asked otherwise
_FRAMES_A_PACE = 1500  # after which a frame takes twice as many
_BATCH_SECONDS = 0.03


class Changes:
    """Tells what each site shows, if that may have changed since the last time."""

    def __init__(self, search: Search) -> None:
        self._search = search
        art = stamps(search.problem.rules.tiles)
        self._colours = art.reshape(len(art), -1, 4).mean(axis=1)
        self._rows, self._failures = ~search.rows(), np.zeros_like(search.conflicts())
        self._repairs, self._first = 0, True

    def frame(self) -> Record:
        search, problem = self._search, self._search.problem
        rows, progress, conflicts = search.rows(), search.report, search.conflicts()
        changed: Flags = (rows != self._rows).any(axis=1)[problem.showing[0]] & (problem.free | self._first)
        dead_ends = np.flatnonzero(conflicts != self._failures)
        middle = (problem.rules.n - 1) // 2
        record = {
            "decisions": progress.decisions,
            "chosen": self._site(progress.last_cell, middle) if progress.decisions else None,
            "dead_ends": [self._site(cell, middle) for cell in dead_ends.tolist()],
            "repairs": progress.reopenings - self._repairs,
            "cells": np.flatnonzero(changed).tolist(),
        }
        self._rows[:], self._failures[:] = rows, conflicts
        self._repairs, self._first = progress.reopenings, False
        return record | self._looks(changed)

    def _site(self, cell: int, offset: int) -> int:
        cells, sites = self._search.problem.cells, self._search.problem.sites
        return int(
            np.ravel_multi_index(tuple(np.add(np.unravel_index(cell, cells.shape), offset)), sites.shape, mode="wrap")
        )

    def _looks(self, changed: Flags) -> Record:
        """The likeliest tile and its odds, and the mean colour of the other options as 0xRRGGBBAA."""
        state = snapshot(self._search, changed)
        tiles, odds = state.odds.argmax(axis=1), state.odds.max(axis=1)
        rest = (state.odds @ self._colours - odds[:, None] * self._colours[tiles]) / np.maximum(1 - odds, 1e-9)[:, None]
        colours = np.rint(rest.clip(0, 255)).astype(np.uint8).view(">u4")[:, 0]
        columns = {"tiles": tiles, "odds": odds.round(2), "entropy": state.entropy.round(2), "colors": colours}
        return {name: column[state.grid].tolist() for name, column in columns.items()}


class Steps:
    def __init__(self, run: Run, every: int | None) -> None:
        self._run, self._every = run, every
        self._pulse: Pulse = lambda _: None
        self._records = self._all()

    def batch(self, pulse: Pulse) -> list[Record]:
        """Those of a moment's work; none at the end."""
        self._pulse, found, due = pulse, [], time.monotonic() + _BATCH_SECONDS
        for record in self._records:
            found.append(record)
            if time.monotonic() > due:
                break
        return found

    def _all(self) -> Iterator[Record]:
        run, search = self._run, self._run._search
        changes, tiles = Changes(search), search.problem.rules.tiles
        names = [{"name": tile.name, "orientation": tile.orientation} for tile in tiles]
        yield {"size": search.problem.sites.shape[::-1], "seed": run.seed, "tiles": names}
        pace, frames = 0, 0
        while not frames or search.status == "running":
            run._advance(pace, self._pulse)
            if run._search is not search:  # what `auto` chose gave no map, and the defaults have their turn
                search, changes = run._search, Changes(run._search)
            yield changes.frame()
            frames += 1
            pace = self._every or (search.problem.cells.cells // _CELLS_A_DECISION + 1) << frames // _FRAMES_A_PACE
        try:
            run.finish(self._pulse)
            yield {"status": "solved"}
        except NoMap as failure:
            yield failure._record()
