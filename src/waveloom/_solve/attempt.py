"""Sets the kernel's state for the beginning of an attempt."""

import math

import numpy as np

from .._kernel.agenda import ENTROPY_SCALE, FEWEST, OPTION_SCALE
from .._kernel.mending import REWRITE_RADIUS
from .._kernel.state import SURVEYING, UNSEEN, State
from .layout import Words
from .strategy import FOREVER, Attempt

TRAIL_KEPT = 4096  # entries: enough to undo many moves, and few enough to stay in cache
_REWRITES = 6  # of each cell of a background, on average


def begin(state: State, attempt: Attempt, reach: int, noise: float) -> None:
    wave, plan, progress, mend, ranking = state.wave, state.plan, state.progress, state.mend, state.agenda.ranking
    cells = len(wave.starts)
    plan.last_conflict = progress.conflicts + attempt.conflicts
    plan.backtracks, plan.patience = attempt.backtracks, attempt.patience
    plan.trail_kept = FOREVER if attempt.exhaustive else TRAIL_KEPT

    wave.rows[:cells], wave.queued[:] = wave.starts, False
    # Every cell counts as saved already: the start is never undone.
    wave.saved_in[:], wave.at.move = 1, np.uint32(1)
    wave.at.head = wave.at.tail = wave.at.top = 0
    wave.at.work += 4096  # what this function costs on the smallest map

    progress.unranked, progress.fewest_undecided, progress.exhaustive, progress.reach = cells, cells + 1, True, reach
    progress.reviewed = progress.settled = progress.depth = progress.reopened = progress.requests = 0
    progress.watched = progress.told = progress.judged = UNSEEN
    progress.filtering = attempt.exhaustive or not plan.sparing  # a map under repair is first copied as it is
    state.is_opened[:] = mend.opened = mend.active = mend.abandoned = mend.failures = mend.rewrites = 0

    ranking.order, ranking.salt = attempt.order, state.dice.state
    ranking.noise = int((noise and max(noise, 1)) * OPTION_SCALE if attempt.order == FEWEST else noise * ENTROPY_SCALE)


def lay_background(state: State, small: Words, shape: tuple[int, ...]) -> None:
    """Repeats the rows of a small finished map, [(z,) y, x, words], and asks for enough rewrites to hide that."""
    state.wave.rows[:-1] = np.tile(small, (*np.floor_divide(shape, small.shape[:-1]), 1)).reshape(-1, small.shape[-1])
    at_once = (2 * REWRITE_RADIUS) ** len(shape) // math.factorial(len(shape))
    state.mend.rewrites = _REWRITES * math.prod(shape) // at_once + 1


def begin_patches(state: State, cells: int) -> None:
    """Comes when the map is finished and valid."""
    state.patching.stage, state.patching.allowed = SURVEYING, max(1, cells)
    state.mend.active = state.progress.filtering = True
    state.mend.failures = state.progress.exhaustive = state.progress.streak = 0
