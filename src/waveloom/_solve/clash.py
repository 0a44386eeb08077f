"""Finds the constraints that are to blame for a failure, by solving again without some of them."""

from collections.abc import Callable
from dataclasses import replace

from .search import Search
from .strategy import FOREVER

_SLACK = 16  # times the work of the first proof: a proof from fewer constraints is harder
_FLOOR = 1 << 20
_GLANCE = 4096  # decisions, if the first proof needed none


def clashing(search: Search, report: Callable[[float], object] | None = None) -> list[int]:
    """Without any one of them, no proof is found. None is left if the model and the drawing clash by themselves.

    This is Junker's QuickXplain, which needs about 2k log(n / k) searches to find k constraints among n.
    """
    problem, searched = search.problem, search.report.decisions > 0
    everything = [number for number in range(len(problem.constraints)) if number not in problem.waived]
    strategy = search.strategy._replace(recovery="backtrack", resemble=0)

    def is_impossible(chosen: list[int]) -> bool:
        waived = frozenset(range(len(problem.constraints))) - set(chosen)
        work = _SLACK * search.report.work + _FLOOR
        trial = Search(replace(problem, waived=waived), strategy, 0, search.timeout, work_allowed=work)
        trial.advance(FOREVER if searched else _GLANCE, report and (lambda _: report(0)))
        return trial.status == "impossible"

    def needed(given: list[int], grown: bool, suspects: list[int]) -> list[int]:
        if not suspects or (grown and is_impossible(given)):
            return []
        if len(suspects) == 1:
            return suspects
        first, second = suspects[: len(suspects) // 2], suspects[len(suspects) // 2 :]
        second = needed(given + first, True, second)
        return needed(given + second, bool(second), first) + second

    return needed([], True, everything)


def in_the_way(search: Search, report: Callable[[float], object] | None = None) -> list[int]:
    """After giving up: those constraints without any one of which a map is found. It adds at most half to the cost."""
    problem, strategy = search.problem, search.strategy._replace(resemble=0)
    suspects = [number for number in range(len(problem.constraints)) if number not in problem.waived]
    work, seconds = (cost / (2 * len(suspects)) for cost in (search.report.work, search.timeout or 0))

    def is_solved_without(number: int) -> bool:
        relaxed = replace(problem, waived=problem.waived | {number})
        trial = Search(relaxed, strategy, 0, seconds or None, work_allowed=max(int(work), _FLOOR))
        trial.advance(FOREVER, report and (lambda _: report(0)))
        return trial.status == "solved"

    return list(filter(is_solved_without, suspects))
