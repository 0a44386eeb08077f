"""Runs the kernel in slices, and watches the clock."""

import ctypes
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from .._abi import job as abi
from .._abi.recipe import words_for
from .._abi.structs import size_of
from .._constraints.custom import Constraint
from .._constraints.placing import Mirror
from .._errors import BadInput
from .._model.rules import Flags
from .._model.tiles import TileGrid
from .compiling import compiled
from .hooks import Hooks
from .library import kernel
from .problem import Problem
from .strategy import FOREVER, Strategy

Status = Literal["running", "solved", "impossible", "gave_up"]
Words = NDArray[np.uint64]

_SLICE = 1 << 20  # of work, some tens of milliseconds
_ALWAYS_FITS = 256 << 20  # bytes; asking the system takes longer than making a small map
_REPORT_BYTES = size_of(abi.Report)
_ENDINGS: dict[int, tuple[Status, str]] = {
    abi.SOLVED: ("solved", ""),
    abi.IMPOSSIBLE: ("impossible", ""),
    abi.OUT_OF_BUDGET: ("gave_up", "budget"),
    abi.OUT_OF_MEMORY: ("gave_up", "memory"),
}


def bytes_needed(problem: Problem, strategy: Strategy) -> int:
    recipe, job = compiled(problem, strategy), _job(problem, 0)
    return int(kernel().waveloom_memory(recipe, len(recipe), bytes(job)))


def _job(problem: Problem, seed: int, **more: Any) -> abi.Job:
    sites, canvas, zoning = problem.sites, problem.canvas, problem.zoning
    arrays: dict[str, Any] = {}
    if canvas:
        arrays |= {"drawn": canvas.kept, "mask": canvas.inside, "guide": canvas.guide}
    if zoning:
        arrays |= {"zones": zoning.numbers, "strict": zoning.strict}
    fields = {name: np.ravel(array) for name, array in (arrays | more).items() if array is not None}
    if problem.scopes:
        rows = {number: row for row, number in enumerate(problem.scopes)}
        fields["scope_of"] = np.array([rows.get(number, -1) for number in range(len(problem.constraints))])
        fields["scopes"] = np.array([scope.ravel() for scope in problem.scopes.values()])
    size = dict(zip(("width", "height", "depth"), (*sites.shape[::-1], 1), strict=False))
    corner = dict(zip("xyz", (sites.corner or ())[::-1], strict=False))
    return abi.Job(seed=seed, is_part=bool(sites.corner), **size, **corner, **fields)


class Search:
    """With `initial`, a map that obeys the model and the pins, it redoes that map in patches."""

    def __init__(
        self,
        problem: Problem,
        strategy: Strategy,
        seed: int,
        timeout: float | None = None,
        *,
        initial: TileGrid | None = None,
        work_allowed: int = 0,
    ) -> None:
        self.problem, self.strategy, self.timeout = problem, strategy, timeout
        self.status: Status = "running"
        self.ran_out_of = ""  # "time", "budget", "memory" or "choices", once it has given up
        self.seconds = 0.0
        problem.check_fit()
        # The kernel points into all three.
        self._recipe, self._job = compiled(problem, strategy), _job(problem, seed, initial=initial)
        self._job.work_allowed = work_allowed
        recipe = self._recipe, len(self._recipe), bytes(self._job)
        self._memory = self._allocate(kernel().waveloom_memory(*recipe))
        self._address = self._memory.ctypes.data
        self._note(kernel().waveloom_start(self._address, len(self._memory), *recipe))
        self._hooks = Hooks(self) if problem.each(Constraint) else None

    def advance(self, decisions: int = FOREVER, report: Callable[[float], object] | None = None) -> None:
        """Makes that many more decisions, each with its propagation and recovery, unless it ends first."""
        last, outcome = FOREVER if decisions >= FOREVER else self.report.decisions + decisions, abi.RUNNING
        while self.status == "running" and outcome != abi.STEPPED:
            began = time.perf_counter()
            self._note(outcome := kernel().waveloom_advance(self._address, _SLICE, last))
            if self._hooks and outcome == abi.SETTLED:
                self._hooks.settle()
            elif self._hooks and outcome == abi.CANDIDATE:
                self._hooks.judge()
            self.seconds += time.perf_counter() - began
            if self.status == "running" and self.timeout is not None and self.seconds >= self.timeout:
                self.status, self.ran_out_of = "gave_up", "time"
            if report:
                report(self.report.progress)

    @property
    def report(self) -> abi.Report:
        space = ctypes.create_string_buffer(_REPORT_BYTES)
        kernel().waveloom_report(self._address, space)
        return abi.Report.unpack(space)

    @property
    def culprit(self) -> int | None:
        """The constraint behind the last conflict at the trouble spot, unless it was the model's rules."""
        culprit = self.report.culprit
        if culprit == abi.CALLER and self._hooks:
            return self._hooks.culprit
        return culprit if culprit >= 0 else None

    def tiles(self) -> TileGrid:
        tiles = np.empty(self.problem.sites.shape, np.int32)
        self.call("read_tiles", tiles)
        return tiles

    def rows(self, which: int = abi.WAVE, first: int = 0, count: int | None = None) -> Words:
        """Of all cells, unless a count is given."""
        words = words_for(len(self.problem.rules.patterns))
        rows = np.empty((self.problem.cells.cells if count is None else count, words), np.uint64)
        self.call("read_rows", which, first, rows)
        return rows

    def unpack(self, rows: Words) -> Flags:
        """[..., words] to [..., patterns]."""
        patterns = len(self.problem.rules.patterns)
        return np.unpackbits(rows.view(np.uint8), axis=-1, count=patterns, bitorder="little").view(bool)

    def conflicts(self) -> NDArray[np.uint32]:
        """At each cell."""
        counts = np.empty(self.problem.cells.cells, np.uint32)
        self.call("read_conflicts", counts)
        return counts

    def call(self, name: str, *arguments: int | NDArray[Any]) -> int:
        """A function of the kernel's interface, on this search."""
        words: list[int] = []
        for argument in arguments:
            words += (argument.ctypes.data, argument.size) if isinstance(argument, np.ndarray) else (argument,)
        return int(getattr(kernel(), f"waveloom_{name}")(self._address, *words))

    def _note(self, outcome: int) -> None:
        assert outcome >= 0, f"the kernel refused what Waveloom compiled, with {outcome}"
        self.status, self.ran_out_of = _ENDINGS.get(outcome, ("running", ""))
        if self.status == "impossible" and not self._is_proof():
            self.status, self.ran_out_of = "gave_up", "choices"

    def _is_proof(self) -> bool:
        """The kernel mirrors whole windows, even where a mask cuts them, which asks more than the rule does."""
        problem = self.problem
        if not problem.mirror_axes or problem.rules.n == 1 or problem.inside.all():
            return True
        unmirrored = replace(problem, waived=problem.waived | {number for number, _ in problem.each(Mirror)})
        trial = Search(unmirrored, self.strategy.first_pass(), 0, self.timeout, work_allowed=self.report.work + _SLICE)
        trial.advance()
        return trial.status == "impossible"

    def _allocate(self, needed: int) -> NDArray[np.uint8]:
        self._note(min(needed, 0))
        if needed > _ALWAYS_FITS:
            import psutil

            if needed > (available := psutil.virtual_memory().available):
                raise BadInput(
                    f"a {self.problem.sites} map of {len(self.problem.rules.patterns):,} patterns needs about "
                    f"{needed / 2**30:.1f} GB of memory, and {available / 2**30:.1f} GB is free. "
                    "Use a smaller --size, or fewer patterns (a smaller -n or a lower --symmetry)."
                )
        return np.zeros(needed, np.uint8)
