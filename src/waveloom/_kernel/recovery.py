"""What the search does at a conflict, from the cheapest step to the dearest.

1. *Backtrack*: undo the last decision and ban it. If there is none, and the history is complete, there is no map.
2. After too many of those in a row, *reopen* the cells around the conflict, and leave the rest of the map as it is.
3. If reopening does not get the search any further, the attempt is stuck. A mend just restores the best map.

Getting further than ever before, a *record*, resets the counts.
"""

from .._abi.job import IMPOSSIBLE, RUNNING
from .best import reopen_around_queue, restore_best
from .history import backtrack, return_to
from .primitives import sqrt
from .state import STUCK, Search
from .wave import NO_CELL, enqueue

# Propagation reaches further while there is more than one conflict for this many decided cells, and back when not.
_CONFLICT_PRICE = 200
_CONFLICTS_ON_TRUST = 5
_CHEAP_REACH = 32  # beyond it a cell costs in proportion, so it counts as several
_NEAR, _NEAR_WITH_CONSTRAINTS, _MOST_DOUBLINGS = 256, 32, 8  # filters need a full reach at once, but not far
_STREAK_ALLOWED = 64  # reopenings without a record, for each unit of patience
_STREAK_IN_A_MEND = 3
_CELLS_ON_TRUST = 1024  # that count as decided before any is


def reset_recovery(search: Search) -> None:
    """A short reach saves most of the work of propagating, for a few conflicts. If they are many, it grows."""
    recovery, patterns = search.recovery, search.wave.patterns
    recovery.short_reach = max(4, min(14, patterns // 9), patterns // 27)
    restarts, is_constrained = search.attempt.restarts, search.board.settings.constrained
    recovery.reach = recovery.least_reach = patterns if restarts or is_constrained else recovery.short_reach
    recovery.near = (_NEAR_WITH_CONSTRAINTS if is_constrained else _NEAR) << min(restarts, _MOST_DOUBLINGS)
    search.recovery.reopened = 0
    reset_record(search)


def reset_record(search: Search) -> None:
    search.recovery.fewest_undecided = search.wave.cells + 1


def note_progress(search: Search) -> None:
    recovery, undecided = search.recovery, search.ranking.undecided
    if undecided < recovery.fewest_undecided:
        recovery.credit += (recovery.fewest_undecided - undecided) * max(1, recovery.reach // _CHEAP_REACH)
        recovery.fewest_undecided = undecided
        recovery.backtracks = recovery.streak = 0
        if recovery.reach > recovery.least_reach and recovery.credit > _CONFLICTS_ON_TRUST * _CONFLICT_PRICE:
            recovery.reach, recovery.credit = max(recovery.reach // 2, recovery.least_reach), 0


def blame(search: Search, cell: int, culprit: int) -> None:
    """Makes this the spot that a failure is explained by."""
    record, wave = search.blame, search.wave
    record.cell, record.culprit, record.reason = cell, culprit, search.design.verdict.reason
    for direction in range(wave.directions):
        record.around[direction] = wave.rows[wave.neighbours[cell, direction]]


def reopening_radius(streak: int) -> int:
    """Mostly small, and now and then larger, as in Luby's sequence: each area gets an equal share of the work.

    Filling a large hole tends to leave new faults in it, so a radius that only grows runs away.
    """
    largest_power_of_two = streak & -streak  # that divides it
    return 2 + int(sqrt(4.0 * largest_power_of_two))


def recover(search: Search, cell: int, culprit: int) -> int:
    """Returns the status. If that is RUNNING, the wave has no empty row, and its queue holds what must propagate."""
    attempt, history, recovery = search.attempt, search.history, search.recovery
    _note_conflict(search, cell, culprit)
    if history.is_complete and history.depth == 0:
        return IMPOSSIBLE
    is_affordable = search.wave.work <= attempt.work_limit and search.blame.conflicts <= attempt.conflict_limit
    if is_affordable and history.depth > 0 and recovery.backtracks < attempt.backtracks_allowed:
        recovery.backtracks += 1
        backtrack(search)
        return RUNNING
    if search.best.exists:  # so this is a mend, and another is cheaper than a long struggle with this one
        had_nothing_to_undo = recovery.backtracks == 0  # so the reopened cells themselves have no answer
        if had_nothing_to_undo or recovery.streak >= _STREAK_IN_A_MEND:
            restore_best(search)
            return RUNNING
    return_to(search, history.settled)
    if not (search.best.exists or (is_affordable and _is_converging(search))):
        return STUCK
    recovery.backtracks = 0
    recovery.streak += 1
    recovery.reopenings += 1
    enqueue(search.wave, cell)
    recovery.reopened += reopen_around_queue(search, reopening_radius(recovery.streak))
    return RUNNING


def _note_conflict(search: Search, cell: int, culprit: int) -> None:
    recovery, record = search.recovery, search.blame
    record.conflicts += 1
    record.counts[cell] += 1
    if record.cell == NO_CELL or record.counts[cell] >= record.counts[record.cell]:
        blame(search, cell, culprit)
    if recovery.backtracks == 0:  # the rest are the same trouble
        recovery.credit -= _CONFLICT_PRICE
    if recovery.credit < -_CONFLICTS_ON_TRUST * _CONFLICT_PRICE:
        recovery.reach = min(2 * recovery.reach, search.wave.patterns)
        recovery.credit = 0


def _is_converging(search: Search) -> bool:
    recovery, patience = search.recovery, search.attempt.patience
    decided = search.wave.cells - recovery.fewest_undecided + _CELLS_ON_TRUST
    return recovery.reopened < patience * decided and recovery.streak < patience * _STREAK_ALLOWED
