"""The search loop: propagate, filter, then decide or recover. It can pause anywhere without changing the map."""

from .._abi.job import CALLER, CANDIDATE, MODEL, RUNNING, SETTLED, SOLVED, STEPPED
from .attempts import begin_next_attempt, repeat_background, take_in_start
from .best import drop_best
from .choice import choose
from .filters import broken_constraint, judge, prune
from .filters.design import faulty_cell
from .history import decide, forget, update_ranking, update_views
from .mending import mend
from .patching import NOT_PATCHING, begin_patching, discard_patch, patch, recover_in_patch
from .propagation import propagate
from .ranking import next_cell
from .recovery import note_progress, recover
from .state import STUCK, UNSEEN, Search
from .steering import take_aim
from .wave import NO_CELL, begin_epoch, has_room_for_an_epoch

TRAIL_KEPT = 4096  # entries: enough to undo many epochs, and few enough to stay in cache
_JUDGED_AT_EACH_STEP = 4096  # cells, in a search that could end in a proof
_CUTTING_STREAK = 3  # reopenings, after which a region may be cut off, for a mend to bridge at a better place
_SHAPING_STREAK = 32  # reopenings, after which a dull map is better than none


def advance(search: Search, until: int) -> int:
    """Runs until that much work is done, or there is something to tell the caller. Returns the status."""
    wave, history, status = search.wave, search.history, RUNNING
    if search.rejected != NO_CELL:
        cell, search.rejected, search.is_offered = search.rejected, NO_CELL, False
        status = _at_conflict(search, cell, CALLER)
    while status == RUNNING:
        conflict = _propagate(search, until)
        if conflict != NO_CELL:
            status = _at_conflict(search, conflict, MODEL)
        elif wave.work >= until:
            break
        elif search.attempt.unranked:
            take_in_start(search)
        elif not has_room_for_an_epoch(wave):
            _make_room(search)
        elif len(search.recipe.filters) and history.viewed != wave.trail_length:
            status = _filter(search)
        elif search.board.settings.hooked and history.reported != wave.trail_length:
            begin_epoch(wave)  # for what the caller may rule out
            status = SETTLED
        else:
            status = _at_fixed_point(search)
    return status


def _propagate(search: Search, until: int) -> int:
    """Where lines never end, a decision's effects cross the map. Far away they matter little, but cost as much."""
    wave, recovery = search.wave, search.recovery
    if search.attempt.unranked or search.attempt.keeps_whole_trail:
        wave.reach = wave.patterns
        return propagate(search.propagator, wave, until)
    wave.reach = recovery.reach
    while wave.head < min(wave.tail, recovery.near) and wave.work < until:
        conflict = propagate(search.propagator, wave, min(until, wave.work + recovery.near - wave.head))
        if conflict != NO_CELL:
            return conflict
    wave.reach = recovery.short_reach
    return propagate(search.propagator, wave, until)


def _is_patching(search: Search) -> bool:
    return search.patching.stage != NOT_PATCHING


def _at_conflict(search: Search, cell: int, culprit: int) -> int:
    if _is_patching(search):
        recover_in_patch(search)
        return RUNNING
    status = recover(search, cell, culprit)
    return begin_next_attempt(search) if status == STUCK else status


def _make_room(search: Search) -> None:
    if _is_patching(search):  # which could not be undone without its trail
        discard_patch(search)
    else:
        forget(search)


def _filter(search: Search) -> int:
    """Shows the filters what the last epoch changed. What they change is an epoch of its own."""
    design, is_start = search.design, search.history.viewed == UNSEEN
    update_views(search)
    if is_start:
        take_aim(design.steering)
    begin_epoch(search.wave)
    if search.mending.is_copying:
        return RUNNING
    has_time = search.attempt.patience > 0 and search.recovery.streak < _SHAPING_STREAK
    design.may_shape = has_time and not search.history.is_complete
    design.may_fall_apart = search.recovery.streak >= _CUTTING_STREAK or search.mending.allows_cuts
    cell, constraint = prune(design)
    return RUNNING if cell == NO_CELL else _at_conflict(search, cell, constraint)


def _at_fixed_point(search: Search) -> int:
    """Nothing more follows from the decisions so far."""
    wave, history, has_filters = search.wave, search.history, len(search.recipe.filters) > 0
    update_ranking(search)
    note_progress(search)
    cell = next_cell(search.ranking)
    if has_filters and history.is_complete and search.judged != wave.epoch:
        search.judged = wave.epoch
        is_cheap = history.depth == 0 or wave.cells <= _JUDGED_AT_EACH_STEP
        if is_cheap and not judge(search.design, 0, finished=cell == NO_CELL):
            return _at_conflict(search, faulty_cell(search.design), broken_constraint(search.design))
    if cell == NO_CELL:
        return _at_finished_map(search)
    if history.total == search.decision_limit:
        return STEPPED
    # With filters, a local attempt gives up its claim to a proof at once, so that they may shape the map.
    should_shape = has_filters and search.attempt.patience > 0 and history.is_complete
    needs_trail = search.attempt.keeps_whole_trail or _is_patching(search)
    if not needs_trail and (wave.trail_length > TRAIL_KEPT or should_shape):
        forget(search)
    decide(search, cell, choose(search, cell, _is_patching(search)))
    return RUNNING


def _at_finished_map(search: Search) -> int:
    if _is_patching(search):
        return patch(search)
    if search.attempt.is_for_background:
        repeat_background(search)
        return RUNNING
    if not search.is_offered:
        status = mend(search)
        if status != SOLVED:
            return begin_next_attempt(search) if status == STUCK else status
        drop_best(search)
        if search.board.settings.hooked:
            search.is_offered = True
            return CANDIDATE
    return begin_patching(search)
