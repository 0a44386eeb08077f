"""The search loop: propagate, filter, then decide or recover. It can pause anywhere without changing the map."""

from .agenda import NO_CELL, next_cell, rank
from .choice import choose
from .faces import propagate_by_faces
from .filters import judge, prune
from .jit import Entry, by_reference, compiled, signed
from .mending import finish
from .moves import forget
from .recovery import note_progress, recover
from .resembling import resemble
from .state import GOING, PAUSED, REQUEST, RULES, SEARCHING, SETTLED, STEPPED, TRAIL_FULL, UNSEEN, State
from .steering import take_aim
from .tables import propagate_by_table
from .views import look, note_everything
from .wave import NO_CONFLICT, begin_move, collapse, copy_row, narrow

_RANKED_AT_ONCE = 4096
_JUDGED_AT_EACH_STEP = 4096  # cells, in an exhaustive search
_FAILURES_FOR_DOUBT = 8  # of mends that kept too close to the map under repair
_SHAPING_STREAK = 32  # repairs, after which a dull map is better than none


@compiled
def _propagate(state: State) -> int:
    """Runs until the queue is empty or it is time to pause. Returns the cell that was emptied, if any."""
    if len(state.table):
        return propagate_by_table(state.wave, state.table)
    return propagate_by_faces(state.wave, state.faces)


@compiled
def _rank_start(state: State) -> None:
    """Puts some more cells in the agenda and the views. The first time, keeps their rows for later starts."""
    wave, progress = state.wave, state.progress
    count = min(progress.unranked, _RANKED_AT_ONCE)
    progress.unranked -= count
    for index in range(count):
        wave.trail_cells[index] = progress.unranked + index
        if not progress.decisions:
            copy_row(wave.rows, progress.unranked + index, wave.starts, progress.unranked + index)
    rank(state.agenda, wave, wave.trail_cells, 0, count)
    look(state.design.views, wave, wave.trail_cells, 0, count, 0)
    wave.at.work += count


@compiled
def _filter(state: State) -> int:
    """Shows the filters what the last move changed. What they change is a move of its own."""
    wave, progress, views = state.wave, state.progress, state.design.views
    if progress.watched == UNSEEN:
        note_everything(views)
        take_aim(state.odds.leans.aims, views)
    else:
        look(views, wave, wave.trail_cells, progress.watched, wave.at.top, 1)
    progress.watched = wave.at.top
    views.at.shaping = not progress.exhaustive and state.plan.patience > 0 and progress.streak < _SHAPING_STREAK
    begin_move(wave)
    conflict = prune(state.design, wave) if progress.filtering else NO_CONFLICT
    return GOING if conflict == NO_CONFLICT else recover(state, conflict, state.design.verdict.filter)


@compiled
def _grant_requests(state: State) -> int:
    requests, count = state.requests, state.progress.requests
    state.progress.requests = 0
    begin_move(state.wave)
    for index in range(count):
        if not narrow(state.wave, requests.cells[index], requests.rows[index], True):
            return recover(state, requests.cells[index], REQUEST)
    return GOING


@compiled
def _decide(state: State) -> int:
    wave, design, plan, progress, decisions = state.wave, state.design, state.plan, state.progress, state.decisions
    rank(state.agenda, wave, wave.trail_cells, progress.reviewed, wave.at.top)
    progress.reviewed = wave.at.top
    note_progress(state)
    cell = next_cell(state.agenda)
    if len(design.filters) and progress.exhaustive and progress.judged != wave.at.move:
        progress.judged = signed(wave.at.move)
        if not progress.depth or len(state.solution) <= _JUDGED_AT_EACH_STEP:
            judge(design, wave, 0, cell == NO_CELL)
            if design.verdict.fault:
                return recover(state, design.views.cells[design.demands[0, 1]], design.verdict.filter)
    resembling = state.patching.stage != SEARCHING
    if cell == NO_CELL:
        return resemble(state) if resembling else finish(state)
    if progress.decisions == plan.last_decision:
        return STEPPED
    stale = wave.at.top > plan.trail_kept or (len(design.filters) > 0 and plan.patience > 0 and progress.exhaustive > 0)
    if stale and not resembling:  # a patch is discarded by undoing all of it
        forget(state)
    if wave.at.top + len(wave.rows) > len(wave.trail_cells):
        return TRAIL_FULL
    wave.at.reach = progress.reach
    doubt = plan.sparing * state.mend.failures // _FAILURES_FOR_DOUBT
    pattern = choose(state.odds, wave, design.views, state.dice, cell, progress.filtering > 0, resembling, doubt)
    decisions.marks[progress.depth] = progress.settled = wave.at.top
    decisions.cells[progress.depth] = progress.last_cell = cell
    decisions.patterns[progress.depth] = pattern
    progress.depth += 1
    progress.decisions += 1
    begin_move(wave)
    collapse(wave, cell, pattern)
    return GOING


@Entry
def advance(whole: State) -> int:
    state: State = by_reference(whole)
    wave, at, progress, status = state.wave, state.wave.at, state.progress, GOING
    while status == GOING:
        conflict = _propagate(state)
        unfiltered = len(state.design.filters) > 0 and progress.watched != at.top
        if conflict != NO_CONFLICT:
            status = recover(state, conflict, RULES)
        elif at.work >= at.pause_at:
            status = PAUSED
        elif progress.unranked:
            _rank_start(state)
        elif unfiltered or progress.requests:
            if at.top + len(wave.rows) > len(wave.trail_cells):
                status = TRAIL_FULL
            else:
                status = _filter(state) if unfiltered else _grant_requests(state)
        elif state.plan.hooked and progress.told != at.top:
            status = SETTLED
        else:
            status = _decide(state)
    return status
