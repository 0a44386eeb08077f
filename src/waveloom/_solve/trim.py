"""Takes back as much of a repair as the rules allow."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .._constraints.board import FREE
from .._model.rules import Flags
from .._model.tiles import TileGrid
from .search import Search
from .strategy import FOREVER

_RADII = (3, 6, 12, 4, 8, 2)  # of the boxes that are made anew, in turn
_TRIALS = 240
_SITES = 1 << 20  # in all trials together, since each costs a pass over the map
_PATIENCE = 24  # trials without a gain, for a repair of one place
_WORK = 1 << 18  # for each trial, besides that pass


def trimmed(search: Search, report: Callable[[float], object] | None = None) -> TileGrid:
    """The solved map. If it is a repair, boxes around its changes are repaired again, and kept if no more changes.

    The search mends one fault at a time and never returns to a mend, though a later one may make it needless.
    """
    problem, grid = search.problem, search.tiles()
    if not (canvas := problem.canvas) or (guide := canvas.guide) is None:
        return grid

    def changed(tiles: TileGrid) -> Flags:
        return np.asarray((guide != FREE) & (guide != tiles) & canvas.inside)

    dice, idle = np.random.PCG64(int(search.state.dice.state)), 0
    for number in range(min(_TRIALS, _SITES // grid.size)):
        changes = np.argwhere(changed(grid))
        late = search.timeout is not None and search.seconds >= search.timeout
        if late or not len(changes) or idle > _PATIENCE + len(changes) // 2:
            break
        radius, kept = _RADII[number % len(_RADII)], grid.copy()
        box = tuple(slice(max(0, at - radius), at + radius + 1) for at in changes[dice.random_raw() % len(changes)])
        kept[box] = canvas.kept[box]
        trial = Search(replace(problem, canvas=canvas._replace(kept=kept)), search.strategy, int(dice.random_raw()))
        trial.state.plan.last_work = _WORK + 16 * grid.size
        trial.advance(FOREVER, report and (lambda _: report(0.999)))
        search.seconds += trial.seconds
        count = changed(trial.tiles()).sum() if trial.status == "solved" else grid.size + 1
        idle = 0 if count < len(changes) else idle + 1
        if count <= len(changes):
            grid = trial.tiles()
    return grid
