"""Makes many maps on threads, with progress, and reports them in order."""

import collections
import contextlib
import json
import os
import sys
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from typing import Any, NamedTuple

from .._api.failures import NoMap
from .._api.result import Result
from .._model.tiles import TileMap
from .exits import GAVE_UP, IMPOSSIBLE, INTERRUPTED, SUCCESS

_QUIET_SECONDS = 1.0  # before progress is shown
_LOG_SECONDS = 5.0  # between lines of it, when they go to a file or a pipe
_GRACE_SECONDS = 0.4  # for cancelled tasks to finish the files that they are writing
_EXITS = {"solved": SUCCESS, "stopped": SUCCESS, "impossible": IMPOSSIBLE, "gave_up": GAVE_UP}


class Outcome(NamedTuple):
    record: dict[str, Any]  # for --json
    message: str
    show: Callable[[], None] | None = None  # writes to standard output
    tilemap: TileMap | None = None  # for the outputs that take all the maps
    unsaved: Result | None = None  # until it is known to be among the best

    @classmethod
    def of(cls, status: str, patterns: int, seed: int, seconds: float, message: str, **more: Any) -> "Outcome":
        record = {"status": status, "seed": seed, "patterns": patterns, "seconds": round(seconds, 6)}
        return cls(record | more, message)

    @classmethod
    def of_failure(cls, failure: NoMap, patterns: int, label: str = "") -> "Outcome":
        message = f"{label}{failure._status} (seed {failure.seed}): {failure._with_flags}"
        outcome = cls.of(failure._status, patterns, failure.seed, failure.seconds, message)
        return outcome._replace(record=outcome.record | failure._record() | {"message": failure._with_flags})


Report = Callable[[float], None]
Task = Callable[[Report], Outcome]


class _Progress(contextlib.ExitStack):
    """A bar on a terminal, and a plain line now and then anywhere else."""

    def __init__(self, total: int) -> None:
        super().__init__()
        self.total, self.finished, self.cancelled = total, 0, False
        self.shares: dict[int, float] = {}
        self.due = time.monotonic() + (_QUIET_SECONDS if sys.stderr.isatty() else _LOG_SECONDS)
        self.bar: Any = None

    def reporter(self, number: int) -> Report:
        def report(share: float) -> None:
            if self.cancelled:
                raise CancelledError
            self.shares[number] = share

        return report

    def show(self) -> None:
        if time.monotonic() < self.due or not (self.shares or self.finished):
            return
        percent = min(99, int(100 * (self.finished + sum(list(self.shares.values()))) / self.total))
        if not sys.stderr.isatty():
            print(f"{percent}% done", file=sys.stderr)
            self.due = time.monotonic() + _LOG_SECONDS
            return
        if self.bar is None:
            from rich.console import Console
            from rich.progress import Progress

            self.bar = self.enter_context(Progress(console=Console(stderr=True), transient=True, redirect_stdout=False))
            self.bar.add_task("Solving")
        self.bar.update(self.bar.task_ids[0], completed=percent)

    def hide(self) -> None:
        self.close()
        self.bar = None


def _in_order(tasks: Iterable[Task], progress: _Progress, workers: int) -> Generator[Outcome, None, None]:
    """Only a few tasks run ahead of the one that is due, which bounds the maps held in memory."""
    pending: collections.deque[Future[Outcome]] = collections.deque()
    waiting = enumerate(tasks)
    pool = ThreadPoolExecutor(workers)
    try:
        while True:
            for number, task in waiting:
                pending.append(pool.submit(task, progress.reporter(number)))
                if len(pending) >= 8 * workers:
                    break
            if not pending:
                return
            while not wait([pending[0]], timeout=0.1).done:
                progress.show()
            progress.shares.pop(progress.finished, None)
            progress.finished += 1
            yield pending.popleft().result()
    finally:
        progress.cancelled = True
        pool.shutdown(wait=False, cancel_futures=True)
        wait([future for future in pending if future.running()], timeout=_GRACE_SECONDS)


@contextlib.contextmanager
def _leaving_at_once_if_interrupted() -> Iterator[None]:
    """A thread that is drawing cannot be stopped, and an ordinary exit would wait for it."""
    try:
        yield
    except KeyboardInterrupt:
        os._exit(INTERRUPTED)


def run_tasks(
    tasks: Iterable[Task],
    total: int,
    as_json: bool,
    workers: int | None,
    gather: Callable[[Iterable[Outcome]], Iterable[Outcome]] = iter,
) -> int:
    """Goes on past a task with no map. Returns the highest exit code. `gather` sees the outcomes first."""
    code = SUCCESS
    with (
        _leaving_at_once_if_interrupted(),
        _Progress(total) as progress,
        contextlib.closing(_in_order(tasks, progress, workers or os.cpu_count() or 1)) as outcomes,
    ):
        for outcome in gather(outcomes):
            progress.hide()
            if as_json:
                print(json.dumps(outcome.record), flush=True)
            elif outcome.show:
                outcome.show()
            print(outcome.message, file=sys.stderr)
            code = max(code, _EXITS[outcome.record["status"]])
    return code
