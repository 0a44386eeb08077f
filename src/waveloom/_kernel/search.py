"""The search loop: propagate, then decide or recover. It can pause anywhere without changing the map."""

from .agenda import NO_CELL, next_cell, rank
from .choice import choose
from .faces import propagate_by_faces
from .jit import Entry, by_reference, compiled
from .pairs import propagate_by_pairs
from .recovery import note_progress, recover
from .state import BY_FACES, BY_TABLE, GOING, PAUSED, SOLVED, STEPPED, TRAIL_FULL, State
from .tables import propagate_by_table
from .wave import NO_CONFLICT, begin_move, clear, first_pattern, flip, touch

_RANKED_AT_ONCE = 4096


@compiled
def _propagate(state: State) -> int:
    """Runs until the queue is empty or it is time to pause. Returns the cell that was emptied, if any."""
    supports = state.supports
    if supports.method == BY_TABLE:
        return propagate_by_table(state.wave, supports.table)
    if supports.method == BY_FACES:
        return propagate_by_faces(state.wave, supports.runs)
    return propagate_by_pairs(state.wave, supports.table)


@compiled
def _rank_start(state: State) -> None:
    """Puts some more cells in the agenda. The start is not on the trail, so all of them must be."""
    wave, progress = state.wave, state.progress
    count = min(progress.unranked, _RANKED_AT_ONCE)
    progress.unranked -= count
    for index in range(count):
        wave.trail_cells[index] = progress.unranked + index
    rank(state.agenda, wave, wave.trail_cells, 0, count)
    wave.at.work += count


@compiled
def _decide(state: State) -> int:
    wave, progress, decisions = state.wave, state.progress, state.decisions
    rank(state.agenda, wave, wave.trail_cells, progress.reviewed, wave.at.top)
    progress.reviewed = wave.at.top
    note_progress(state)
    cell = next_cell(state.agenda)
    if cell == NO_CELL:
        for cell in range(len(state.solution)):
            state.solution[cell] = first_pattern(wave, cell)
        return SOLVED
    if progress.decisions == state.plan.last_decision:
        return STEPPED
    if wave.at.top > state.plan.trail_kept:
        wave.at.top = progress.reviewed = progress.depth = progress.exhaustive = 0
    if wave.at.top + len(wave.rows) > len(wave.trail_cells):
        return TRAIL_FULL
    pattern = choose(state.odds, wave, state.dice, cell)
    decisions.marks[progress.depth] = progress.settled = wave.at.top
    decisions.cells[progress.depth] = progress.last_cell = cell
    decisions.patterns[progress.depth] = pattern
    progress.depth += 1
    progress.decisions += 1
    begin_move(wave)
    touch(wave, cell)
    clear(wave, cell)
    flip(wave, cell, pattern)
    return GOING


@Entry
def advance(whole: State) -> int:
    state: State = by_reference(whole)
    at, status = state.wave.at, GOING
    while status == GOING:
        conflict = _propagate(state)
        if conflict != NO_CONFLICT:
            status = recover(state, conflict)
        elif at.work >= at.pause_at:
            status = PAUSED
        elif state.progress.unranked:
            _rank_start(state)
        else:
            status = _decide(state)
    return status
