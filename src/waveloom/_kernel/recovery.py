"""What the search does at a conflict: undo and ban, or reopen the cells around it."""

from .jit import compiled
from .moves import abandon_mend, reopen, repair_radius, rewind
from .resembling import recover_in_patch
from .state import GOING, IMPOSSIBLE, SEARCHING, STUCK, State
from .wave import ban, copy_row, enqueue

# Propagation reaches further while there is more than one conflict for this many decided cells.
_CONFLICT_PRICE = 200
_CONFLICTS_ON_TRUST = 8
_STREAK_ALLOWED = 64  # repairs without progress, for each unit of patience
_STREAK_IN_A_MEND = 3


@compiled
def note_progress(state: State) -> None:
    """Getting further than ever before ends a streak of failures."""
    progress, undecided = state.progress, state.agenda.ranking.undecided
    if undecided < progress.fewest_undecided:
        progress.credit += progress.fewest_undecided - undecided
        progress.fewest_undecided = undecided
        progress.backtracks = progress.streak = 0


@compiled
def _note_conflict(state: State, cell: int, culprit: int) -> None:
    wave, progress, failures = state.wave, state.progress, state.failures
    progress.conflicts += 1
    progress.credit -= _CONFLICT_PRICE
    if progress.credit < -_CONFLICTS_ON_TRUST * _CONFLICT_PRICE:
        wave.at.reach = progress.reach = min(2 * progress.reach, len(wave.options))
        progress.credit = 0
    failures[cell] += 1
    if progress.trouble < 0 or failures[cell] >= failures[progress.trouble]:
        progress.trouble, progress.culprit = cell, culprit
        for direction in range(len(state.scene)):
            copy_row(wave.rows, wave.neighbours[cell, direction], state.scene, direction)


@compiled
def recover(state: State, conflict: int, culprit: int) -> int:
    wave, plan, progress, decisions = state.wave, state.plan, state.progress, state.decisions
    if state.patching.stage != SEARCHING:
        return recover_in_patch(state)
    _note_conflict(state, conflict, culprit)
    if progress.exhaustive and not progress.depth:
        return IMPOSSIBLE
    affordable = wave.at.work <= plan.last_work and progress.conflicts <= plan.last_conflict
    if affordable and progress.depth and progress.backtracks < plan.backtracks:
        progress.backtracks += 1
        progress.depth -= 1
        rewind(state, decisions.marks[progress.depth])
        ban(wave, decisions.cells[progress.depth], decisions.patterns[progress.depth])
        return GOING
    if state.mend.active and (progress.streak >= _STREAK_IN_A_MEND or not progress.backtracks):
        abandon_mend(state)
        return GOING
    rewind(state, progress.settled)
    earned = plan.patience * (len(wave.neighbours) - progress.fewest_undecided + 1024)
    converging = progress.reopened < earned and progress.streak < _STREAK_ALLOWED * plan.patience
    if not (state.mend.active or (affordable and converging)):
        return STUCK
    progress.depth = progress.exhaustive = progress.backtracks = 0
    progress.streak += 1
    progress.repairs += 1
    enqueue(wave, conflict)
    progress.reopened += reopen(state, repair_radius(progress.streak))
    return GOING
