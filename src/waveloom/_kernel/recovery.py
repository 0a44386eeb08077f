"""What the search does at a conflict: undo and ban, or reopen the cells around it."""

import numpy as np

from .agenda import rank
from .jit import compiled
from .state import GOING, IMPOSSIBLE, STUCK, State
from .wave import Wave, ban, begin_move, copy_row, enqueue, save, undo

# Propagation reaches further while there is more than one conflict for this many decided cells.
_CONFLICT_PRICE = 200
_CONFLICTS_ON_TRUST = 8


@compiled
def note_progress(state: State) -> None:
    """Getting further than ever before ends a streak of failures."""
    progress, undecided = state.progress, state.agenda.ranking.undecided
    if undecided < progress.fewest_undecided:
        progress.credit += progress.fewest_undecided - undecided
        progress.fewest_undecided = undecided
        progress.backtracks = progress.streak = 0


@compiled
def _note_conflict(state: State, cell: int) -> None:
    wave, progress, failures = state.wave, state.progress, state.failures
    progress.conflicts += 1
    progress.credit -= _CONFLICT_PRICE
    if progress.credit < -_CONFLICTS_ON_TRUST * _CONFLICT_PRICE:
        wave.at.reach = progress.reach = min(2 * progress.reach, len(wave.options))
        progress.credit = 0
    failures[cell] += 1
    if progress.trouble < 0 or failures[cell] >= failures[progress.trouble]:
        progress.trouble = cell
        for direction in range(len(state.scene)):
            copy_row(wave.rows, wave.neighbours[cell, direction], state.scene, direction)


@compiled
def _rewind(state: State, mark: int) -> None:
    """Undoes moves back to a mark, and begins a new one there."""
    wave, progress = state.wave, state.progress
    undo(wave, mark)
    rank(state.agenda, wave, wave.trail_cells, mark, progress.reviewed)
    progress.reviewed = progress.settled = mark
    begin_move(wave)


@compiled
def _reopen(wave: Wave, centre: int, radius: int) -> int:
    """Returns the cells within `radius` steps to their start, and queues their rim. Returns their number."""
    enqueue(wave, centre)
    done = 0
    for _ in range(radius + 1):
        ring_end = wave.at.tail
        while done < ring_end:
            cell = wave.queue[done]
            done += 1
            save(wave, cell)
            copy_row(wave.starts, cell, wave.rows, cell)
            for direction in range(wave.neighbours.shape[1]):
                if wave.neighbours[cell, direction] != len(wave.neighbours):
                    enqueue(wave, wave.neighbours[cell, direction])
    return done


@compiled
def repair_radius(streak: int) -> int:
    """Mostly small, and now and then larger: each area gets an equal share of the work.

    Filling a large hole tends to leave new faults in it, so a radius that only grows runs away.
    """
    return 2 + int(np.sqrt(4 * (streak & -streak)))


@compiled
def recover(state: State, conflict: int) -> int:
    wave, plan, progress, decisions = state.wave, state.plan, state.progress, state.decisions
    _note_conflict(state, conflict)
    if progress.exhaustive and not progress.depth:
        return IMPOSSIBLE
    if progress.conflicts > plan.last_conflict or wave.at.work > plan.last_work:
        _rewind(state, progress.settled)
        return STUCK
    if progress.depth and progress.backtracks < plan.backtracks:
        progress.backtracks += 1
        progress.depth -= 1
        _rewind(state, decisions.marks[progress.depth])
        ban(wave, decisions.cells[progress.depth], decisions.patterns[progress.depth])
        return GOING
    _rewind(state, progress.settled)
    cells = len(wave.neighbours)
    if progress.reopened >= plan.patience * (cells - progress.fewest_undecided + 1024):
        return STUCK
    progress.depth = progress.exhaustive = progress.backtracks = 0
    progress.streak += 1
    progress.repairs += 1
    reopened = _reopen(wave, conflict, repair_radius(progress.streak))
    progress.reopened += reopened
    return STUCK if reopened == cells else GOING
