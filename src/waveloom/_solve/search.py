"""Drives the kernel in slices: restarts, the budget, the clock and progress."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import numpy as np

from .._kernel import state as kernel
from .._kernel.search import advance
from .._model.tiles import TileGrid
from .attempt import TRAIL_KEPT, begin, begin_patches, lay_background
from .filters import Filters
from .hooks import Hooks
from .layout import Words, lay_out
from .memory import allocate, require_room, with_longer_trail
from .problem import Problem
from .start import unsettled_cells
from .strategy import FOREVER, Strategy, attempts, cells_to_patch, first_reach, work_allowed
from .weights import weigh

Status = Literal["running", "solved", "impossible", "gave_up"]

_SLICE = 1 << 20  # of work, some tens of milliseconds
_BACKGROUND_BUDGET = 0.01
_FIRST_PASS = 0.1  # of the progress, if patches follow


class Search:
    def __init__(self, problem: Problem, strategy: Strategy, seed: int, timeout: float | None = None) -> None:
        self.problem, self.strategy, self.timeout = problem, strategy, timeout
        self.layout = lay_out(problem.linked_rules)
        require_room(problem, self.layout)
        self.weights = weigh(problem.linked_rules, strategy.rarity)
        self.filters = Filters(problem)
        repairing = bool(problem.canvas and problem.canvas.guide is not None)
        resembling = strategy.resemble > 0 and not repairing and bool(problem.live.any())
        self.state = allocate(problem, self.layout, self.weights, self.filters, TRAIL_KEPT, resembling)
        advance.prepare(self.state)
        self.state.dice.state = np.uint64(seed)
        self.state.progress.trouble, self.state.progress.culprit = -1, kernel.RULES
        self.state.plan.sparing = repairing
        self.state.plan.hooked = len(self.state.requests.cells)
        self._hooks = Hooks(problem, self.layout, self.state) if self.state.plan.hooked else None
        if self._hooks:
            self._hooks.start()
        self.state.plan.last_work = work_allowed(strategy, problem.cells.cells, len(problem.rules.patterns))
        self.status: Status = "running"
        self.ran_out_of = ""  # "time", "budget" or "memory", once it has given up
        self.seconds = 0.0
        self.restarts = -1
        self._attempts = attempts(strategy, problem.is_repeatable)
        self._restart()
        self._queue_start()

    @property
    def decided(self) -> float:
        """The share of cells, which is 1 only for a finished map."""
        if self.status == "solved":
            return 1.0
        cells, progress = self.problem.cells.cells, self.state.progress
        searched = 0.0 if progress.unranked else min(0.999, 1 - int(self.state.agenda.ranking.undecided) / cells)
        if not len(self.state.changeable):
            return searched
        if (patching := self.state.patching).stage == kernel.SEARCHING:
            return searched * _FIRST_PASS
        return min(0.999, _FIRST_PASS + (1 - _FIRST_PASS) * int(patching.spent) / int(patching.allowed))

    @property
    def culprit(self) -> int | None:
        """The constraint behind the last conflict at the trouble spot, unless it was the model's rules."""
        culprit = int(self.state.progress.culprit)
        if culprit == kernel.REQUEST and self._hooks:
            return self._hooks.culprit
        return self.filters.rows[culprit]["owner"] if culprit >= 0 else None

    def tiles(self) -> TileGrid:
        return self.problem.tiles_of(self.state.solution)

    def advance(self, decisions: int = FOREVER, report: Callable[[float], object] | None = None) -> None:
        """Makes that many more decisions, each with its propagation and recovery, unless it ends first."""
        self.state.plan.last_decision = min(FOREVER, int(self.state.progress.decisions) + decisions)
        outcome = kernel.PAUSED
        while self.status == "running" and outcome != kernel.STEPPED:
            began = time.perf_counter()
            self.state.wave.at.pause_at = self.state.wave.at.work + _SLICE
            outcome = advance(self.state)
            self._handle(outcome)
            self.seconds += time.perf_counter() - began
            if self.status == "running" and self.timeout is not None and self.seconds >= self.timeout:
                self._give_up("time")
            if report:
                report(self.decided)

    def rewrite(self, grid: TileGrid) -> None:
        """Begins from a map that obeys the model and the pins, and redoes it in patches, which may fail."""
        self.advance(0)
        if self.status == "running":
            self.state.progress.decisions += 1  # so that the kernel does not take this map for the start
            begin(self.state, next(attempts(Strategy(), False)), self.layout.patterns, self.strategy.noise)
            patterns = self.problem.patterns_of(grid)
            rows = np.zeros_like(self.state.wave.starts)
            rows[np.arange(len(rows)), patterns // 64] = np.uint64(1) << (patterns % 64).astype(np.uint64)
            lay_background(self.state, rows.reshape(*self.problem.cells.shape, -1), self.problem.cells.shape)
            self.state.progress.exhaustive = False

    def _handle(self, outcome: int) -> None:
        patching = self.state.patching
        if outcome == kernel.SOLVED and patching.stage != kernel.SEARCHING:
            self.status = "solved"
        elif outcome == kernel.SOLVED and (not self._hooks or self._hooks.accept(self.state)):
            if len(self.state.changeable):
                begin_patches(self.state, cells_to_patch(self.strategy, len(self.state.changeable)))
            else:
                self.status = "solved"
        elif outcome == kernel.UNCHECKED and self._hooks:
            patching.refused = self._hooks.refuse(self.state.odds.mix.counted[:-1])
        elif outcome == kernel.SETTLED and self._hooks:
            self._hooks.settle(self.state)
        elif outcome == kernel.IMPOSSIBLE:
            self.status = "impossible"
        elif outcome == kernel.TRAIL_FULL:
            if longer := with_longer_trail(self.state):
                self.state = longer
            else:
                self._give_up("memory")
        elif outcome == kernel.STUCK:
            if self.state.wave.at.work > self.state.plan.last_work:
                self._give_up("budget")
            else:
                self._restart()

    def _give_up(self, ran_out_of: str) -> None:
        self.status, self.ran_out_of = "gave_up", ran_out_of

    def _queue_start(self) -> None:
        """The first attempt propagates the start in full. Later ones begin from the result."""
        wave, cells = self.state.wave, unsettled_cells(self.problem.linked_rules, self.layout, self.state.wave.starts)
        wave.queue[: len(cells)], wave.queued[cells] = cells, True
        wave.at.tail, wave.at.reach = len(cells), self.layout.patterns
        if len(empty := np.flatnonzero(~wave.starts[cells].any(axis=1))):
            self.status, self.state.progress.trouble = "impossible", int(cells[empty[0]])

    def _restart(self) -> None:
        attempt, background, patterns = next(self._attempts), None, self.layout.patterns
        while attempt.background and (background := self._background(attempt.background)) is None:
            attempt = next(self._attempts)
        self.restarts += 1
        thorough = self.restarts or attempt.exhaustive or self.problem.constraints
        begin(self.state, attempt, patterns if thorough else first_reach(patterns), self.strategy.noise)
        if background is not None:
            lay_background(self.state, background, self.problem.sites.shape)

    def _background(self, longest: int) -> Words | None:
        """The rows of a smaller wrapping map whose sides divide this one's, if one is found quickly."""
        sites = self.problem.sites
        shape = tuple(max(side for side in range(1, longest + 1) if length % side == 0) for length in sites.shape)
        if shape == sites.shape:
            return None
        strategy = self.strategy._replace(budget=_BACKGROUND_BUDGET, resemble=0)
        small = Search(Problem(self.problem.rules, replace(sites, shape=shape)), strategy, int(self.state.dice.state))
        small.advance()
        self.state.wave.at.work += small.state.wave.at.work
        return small.state.wave.rows[:-1].reshape(*shape, -1) if small.status == "solved" else None
