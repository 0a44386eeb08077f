"""What follows a finished map that breaks a constraint: redo a part of it, and keep the better of the two.

A *mend* reopens the cells around the fault, and does what the verdict demands there. The usual search fills them, and
brings the map back here. One map is better than another if the first filter that it breaks comes later, or is the
same one with a smaller fault.
"""

from .._abi.job import RUNNING, SOLVED
from .._abi.recipe import COUNT
from .best import keep_as_best, reopen_around_queue, restore_best
from .filters import broken_constraint, judge
from .filters.counts import counts_hold
from .filters.design import ANYTHING, faulty_cell
from .history import forget
from .random import below, one_in
from .recovery import blame, recover, reopening_radius, reset_record
from .state import STUCK, Search
from .views import restrict
from .wave import enqueue

_FAILURES_ALLOWED = 32  # mends without a gain, for each unit of patience
_FAILURES_TO_ALLOW_CUTS = 4
_NEAR = 8  # sites, by which a count is missed
_REWRITE_RADIUS = 12
_REWRITES = 6  # of each cell, on average
WORSE, AS_GOOD, BETTER = range(3)


def reset_mending(search: Search, is_copying: bool) -> None:
    search.mending.failures = search.mending.rewrites = 0
    search.mending.saves_phase = search.mending.allows_cuts = False
    search.mending.is_copying = is_copying


def ask_for_rewrites(search: Search) -> None:
    """Enough mends at random to hide the map that the search begins with."""
    side = 2 * _REWRITE_RADIUS
    at_once = side * side // 2 if search.board.settings.dimensions == 2 else side * side * side // 6
    search.mending.rewrites = _REWRITES * search.wave.cells // at_once + 1


def mend(search: Search) -> int:
    """Called when every cell is decided. Returns the status."""
    design, verdict, mending, best = search.design, search.design.verdict, search.mending, search.best
    mending.is_copying = False
    was_trusted = mending.is_trusted and best.exists
    mending.is_trusted = _is_far_from_a_count(search)
    if mending.is_trusted:
        passes = False
    else:  # the best map is known to pass the filters before its own. It is judged again only to get a new demand
        passes = judge(design, mending.filter if best.was_restored and not was_trusted else 0, finished=True)
    if not passes and search.attempt.patience == 0:
        return recover(search, faulty_cell(design), broken_constraint(design))
    if passes and mending.rewrites == 0:
        mending.saves_phase = mending.allows_cuts = False
        return SOLVED
    outcome = BETTER if was_trusted and not mending.is_trusted else _compare_with_best(search)
    needs_gain = len(search.job.guide) > 0  # a repair should change nothing for nothing
    if outcome == WORSE or (outcome == AS_GOOD and needs_gain and not best.was_restored):
        restore_best(search)
        return RUNNING
    keep_as_best(search)
    mending.filter, mending.fault = verdict.filter, verdict.fault
    mending.failures = 0 if passes or outcome == BETTER else mending.failures + 1
    is_hopeless = mending.failures > _FAILURES_ALLOWED * search.attempt.patience
    if not passes and (is_hopeless or search.wave.work > search.attempt.work_limit):
        blame(search, faulty_cell(design), broken_constraint(design))
        return STUCK
    _begin_mend(search)
    return RUNNING


def _is_far_from_a_count(search: Search) -> bool:
    """If so, the verdict has it. Counts cost nothing to judge, so the filters before them wait until it is near."""
    filters, first = search.recipe.filters, 0
    if not search.best.exists or search.mending.fault <= _NEAR or search.mending.filter == len(filters):
        return False
    if filters[search.mending.filter].kind != COUNT:
        return False
    while filters[first].kind != COUNT:
        first += 1
    return not (counts_hold(search.design) or judge(search.design, first, finished=True))


def _compare_with_best(search: Search) -> int:
    verdict, best_filter, best_fault = search.design.verdict, search.mending.filter, search.mending.fault
    if not search.best.exists or verdict.filter > best_filter:
        return BETTER
    if verdict.filter < best_filter:
        return WORSE
    return BETTER if verdict.fault < best_fault else WORSE if verdict.fault > best_fault else AS_GOOD


def _begin_mend(search: Search) -> None:
    wave, verdict, mending = search.wave, search.design.verdict, search.mending
    forget(search)
    reset_record(search)
    mending.total += 1
    mending.saves_phase = False
    mending.allows_cuts = mending.failures > _FAILURES_TO_ALLOW_CUTS and one_in(search.random, 2)
    if not verdict.fault:
        mending.rewrites -= 1
        enqueue(wave, below(search.random, wave.cells))
        reopen_around_queue(search, _REWRITE_RADIUS)
        return
    demands = verdict.demands[: verdict.demanded]
    for demand in demands:
        enqueue(wave, search.board.cell_of[demand.site])
        mending.saves_phase |= demand.state != ANYTHING
    is_far_off = search.recipe.filters[verdict.filter].kind == COUNT and verdict.fault > _NEAR  # so change is welcome
    mending.saves_phase &= not (is_far_off or one_in(search.random, 3))
    reopen_around_queue(search, reopening_radius(mending.failures + 1))
    for demand in demands:
        if demand.state != ANYTHING and not restrict(search.design.views, demand.view, demand.site, demand.state):
            restore_best(search)
            return
