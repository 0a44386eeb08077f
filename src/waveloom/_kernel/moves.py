"""Taking things back, with the agenda and the views kept in step."""

import numpy as np

from .agenda import rank
from .jit import compiled, signed
from .state import State
from .views import look
from .wave import begin_move, collapse, copy_row, enqueue, only_pattern, save, undo


@compiled
def rewind(state: State, mark: int) -> None:
    """Undoes moves back to a mark, and begins a new one there."""
    wave, progress = state.wave, state.progress
    undo(wave, mark)
    rank(state.agenda, wave, wave.trail_cells, mark, progress.reviewed)
    look(state.design.views, wave, wave.trail_cells, mark, progress.watched, 0)
    progress.reviewed = progress.watched = progress.told = progress.settled = mark
    begin_move(wave)


@compiled
def forget(state: State) -> None:
    """Empties the trail, so that nothing before now can be undone."""
    wave, progress = state.wave, state.progress
    rank(state.agenda, wave, wave.trail_cells, progress.reviewed, wave.at.top)
    look(state.design.views, wave, wave.trail_cells, progress.watched, wave.at.top, 0)
    wave.at.top = progress.depth = progress.exhaustive = 0
    progress.reviewed = progress.watched = progress.told = progress.settled = 0
    begin_move(wave)


@compiled
def repair_radius(streak: int) -> int:
    """Mostly small, and now and then larger: each area gets an equal share of the work.

    Filling a large hole tends to leave new faults in it, so a radius that only grows runs away.
    """
    return 2 + int(np.sqrt(4 * (streak & -streak)))


@compiled
def note_opened(state: State, cell: int) -> None:
    if not state.is_opened[cell]:
        state.is_opened[cell], state.opened[state.mend.opened] = True, cell
        state.mend.opened += 1


@compiled
def keep_mend(state: State) -> None:
    """Takes the wave, which must be decided, as the best finished map so far."""
    wave, mend = state.wave, state.mend
    for index in range(mend.opened if mend.active else len(state.solution)):
        cell = signed(state.opened[index]) if mend.active else index
        state.solution[cell], state.is_opened[cell] = only_pattern(wave, cell), False
    mend.opened = 0


@compiled
def reopen(state: State, radius: int) -> int:
    """Returns the cells within `radius` steps of the queued ones to their start, and queues their rim.

    Returns their number.
    """
    wave, done = state.wave, 0
    for _ in range(radius + 1):
        ring_end = wave.at.tail
        while done < ring_end:
            cell = wave.queue[done]
            done += 1
            save(wave, cell)
            copy_row(wave.starts, cell, wave.rows, cell)
            note_opened(state, cell)
            for direction in range(wave.neighbours.shape[1]):
                if wave.neighbours[cell, direction] != len(wave.neighbours):
                    enqueue(wave, wave.neighbours[cell, direction])
    return done


@compiled
def abandon_mend(state: State) -> None:
    """Returns to the best finished map so far."""
    wave = state.wave
    rewind(state, state.progress.settled)
    forget(state)
    for cell in state.opened[: state.mend.opened]:
        collapse(wave, cell, state.solution[cell])
    undo(wave, wave.at.top)  # only empties the queue: these patterns are known to fit
    forget(state)
    state.mend.abandoned = True
