"""The search loop: propagate, then decide or recover. It can pause anywhere without changing the map."""

from .agenda import NO_CELL, next_cell, rank
from .choice import choose
from .faces import propagate_by_faces
from .jit import Entry, by_reference, compiled
from .recovery import note_progress, recover
from .state import GOING, PAUSED, SOLVED, STEPPED, TRAIL_FULL, State
from .tables import propagate_by_table
from .wave import NO_CONFLICT, begin_move, collapse, copy_row, list_options

_RANKED_AT_ONCE = 4096


@compiled
def _propagate(state: State) -> int:
    """Runs until the queue is empty or it is time to pause. Returns the cell that was emptied, if any."""
    if len(state.table):
        return propagate_by_table(state.wave, state.table)
    return propagate_by_faces(state.wave, state.faces)


@compiled
def _rank_start(state: State) -> None:
    """Keeps some more cells' settled rows for repairs and restarts, and puts the cells in the agenda."""
    wave, progress = state.wave, state.progress
    count = min(progress.unranked, _RANKED_AT_ONCE)
    progress.unranked -= count
    for index in range(count):
        wave.trail_cells[index] = progress.unranked + index
        copy_row(wave.rows, progress.unranked + index, wave.starts, progress.unranked + index)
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
            list_options(wave, cell)
            state.solution[cell] = wave.options[0]
        return SOLVED
    if progress.decisions == state.plan.last_decision:
        return STEPPED
    if wave.at.top > state.plan.trail_kept:
        wave.at.top = progress.reviewed = progress.depth = progress.exhaustive = 0
    if wave.at.top + len(wave.rows) > len(wave.trail_cells):
        return TRAIL_FULL
    wave.at.reach = progress.reach
    pattern = choose(state.odds, wave, state.dice, cell)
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
