"""Everything one search reads and writes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .agenda import Agenda
from .chance import Dice
from .choice import Odds
from .faces import Faces
from .filters.design import Design
from .jit import Scalars
from .tables import Table
from .wave import Wave

# Why the kernel returned. After all but the last two it can be called again to go on.
PAUSED, STEPPED, TRAIL_FULL, SETTLED, UNCHECKED, SOLVED, IMPOSSIBLE, STUCK = range(8)
GOING = -1
RULES, REQUEST = -1, -2  # what raised a conflict, if no filter did
SEARCHING, SURVEYING, PATCHING, JUDGING = range(4)  # the stages of a search that resembles
UNSEEN = -1  # in place of a count of trail entries, before the start was seen


class Plan(Scalars):
    """How the driver wants this attempt made."""

    last_decision: int  # stop once this many are made and propagated
    last_conflict: int  # the attempt is stuck after this many
    last_work: int  # or at a conflict after this much work
    backtracks: int  # in a row, before a repair
    patience: int  # cells that repairs may reopen for each one decided; 0 for no repairs
    trail_kept: int  # entries; older moves are forgotten
    sparing: int  # whether a mend is kept only if it is better, not just as good
    hooked: int  # whether to return each time the wave has settled


class Progress(Scalars):
    decisions: int  # in all attempts, as are the next two
    conflicts: int
    repairs: int
    last_cell: int  # of the last decision
    trouble: int  # the cell with the most conflicts, or -1
    culprit: int  # of its last conflict
    unranked: int  # cells not yet in the agenda at the start of an attempt
    reviewed: int  # trail entries that the agenda has seen
    watched: int  # that the views have
    told: int  # and that the driver has
    settled: int  # trail entries before the last decision, ban or repair
    judged: int  # the last move after which the filters judged an unfinished map
    filtering: int  # whether filters prune and steer
    requests: int  # waiting
    depth: int  # decisions that can be undone
    exhaustive: int  # whether no option was yet dropped without proof
    fewest_undecided: int  # in this attempt
    backtracks: int  # since the last repair or record
    reach: int  # of propagation, once the start is settled
    credit: int  # cells decided, less a price for each conflict, since the reach last grew
    streak: int  # repairs since the last record
    reopened: int  # cells, in this attempt


class Mend(Scalars):
    active: int  # whether `solution` holds a finished map to return to
    filter: int  # the first that it breaks
    fault: int
    abandoned: int  # whether the wave has just returned to it
    failures: int  # mends since it last got better
    opened: int  # cells that may differ from it
    rewrites: int  # mends still to make at random, with no fault


class Patching(Scalars):
    stage: int
    allowed: int  # cells that patches may open in all
    spent: int
    surveyed: int  # cells
    cells: int  # of the current patch, which are the first on the trail; 0 between patches
    backtracks: int  # in it
    unjudged: int  # patches that were kept since the constraints were last judged
    batch: int  # of them that are judged together
    refused: int  # whether they break a constraint


class Requests(NamedTuple):
    """From the driver: cells, and the patterns that each may keep."""

    cells: NDArray[np.uint32]
    rows: NDArray[np.uint64]


class Decisions(NamedTuple):
    marks: NDArray[np.int64]  # [cells] trail entries before each
    cells: NDArray[np.uint32]  # [cells]
    patterns: NDArray[np.uint32]  # [cells]


class State(NamedTuple):
    wave: Wave
    table: Table  # empty if there are faces
    faces: Faces
    agenda: Agenda
    odds: Odds
    dice: Dice
    decisions: Decisions
    failures: NDArray[np.uint32]  # [cells] conflicts at each
    scene: NDArray[np.uint64]  # [directions, words] the trouble cell's neighbours at its last conflict
    solution: NDArray[np.uint32]  # [cells] the patterns of the best finished map
    opened: NDArray[np.uint32]  # [cells] those reopened since then
    is_opened: NDArray[np.uint8]  # [cells]
    design: Design
    requests: Requests
    mend: Mend
    changeable: NDArray[np.uint32]  # the cells where a patch may begin
    patching: Patching
    plan: Plan
    progress: Progress
