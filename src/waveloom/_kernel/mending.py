"""What follows a finished map that breaks a constraint: redo a part of it, and keep the better of the two."""

from .chance import below
from .filters import judge
from .filters.design import ANYTHING
from .jit import compiled
from .moves import abandon_mend, forget, keep_mend, reopen, repair_radius
from .recovery import recover
from .state import GOING, SOLVED, STUCK, State
from .views import restrict
from .wave import enqueue

REWRITE_RADIUS = 12
_MENDS_ALLOWED = 32  # without progress, for each unit of patience


@compiled
def _gain(state: State) -> int:
    """Above 0 if the map is better than the best so far, and below if it is worse."""
    verdict, mend = state.design.verdict, state.mend
    return verdict.filter - mend.filter or mend.fault - verdict.fault if mend.active else 1


@compiled
def _begin_mend(state: State) -> None:
    wave, design, progress, mend = state.wave, state.design, state.progress, state.mend
    forget(state)
    progress.fewest_undecided, progress.filtering = len(state.solution) + 1, True
    progress.repairs += 1
    if not design.verdict.fault:
        mend.rewrites -= 1
        enqueue(wave, below(state.dice, len(state.solution)))
        reopen(state, REWRITE_RADIUS)
        return
    demands = design.demands[: design.verdict.demands]
    for index in range(len(demands)):
        enqueue(wave, design.views.cells[demands[index, 1]])
    reopen(state, design.verdict.radius + repair_radius(mend.failures + 1))
    for index in range(len(demands)):
        view, site, wanted = demands[index, 0], demands[index, 1], demands[index, 2]
        if wanted != ANYTHING and not restrict(design.views, wave, view, site, wanted):
            abandon_mend(state)
            return


@compiled
def finish(state: State) -> int:
    """Called when every cell is decided."""
    design, verdict, mend, plan = state.design, state.design.verdict, state.mend, state.plan
    judge(design, state.wave, mend.filter * mend.abandoned, True)
    if verdict.fault and not plan.patience:
        return recover(state, design.views.cells[design.demands[0, 1]], verdict.filter)
    gain = _gain(state)
    if gain < 0 or (gain == 0 and plan.sparing and not mend.abandoned):
        abandon_mend(state)
        return GOING
    keep_mend(state)
    mend.filter, mend.fault, mend.abandoned = verdict.filter, verdict.fault, False
    mend.failures = 0 if gain or not verdict.fault else mend.failures + 1
    mend.active = verdict.fault > 0 or mend.rewrites > 0
    if not mend.active:
        return SOLVED
    if verdict.fault and (mend.failures > _MENDS_ALLOWED * plan.patience or state.wave.at.work > plan.last_work):
        state.progress.trouble, state.progress.culprit = design.views.cells[design.demands[0, 1]], verdict.filter
        return STUCK
    _begin_mend(state)
    return GOING
