"""Everything one search reads and writes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .agenda import Agenda
from .chance import Dice
from .choice import Odds
from .faces import Faces
from .jit import Scalars
from .tables import Table
from .wave import Wave

# Why the kernel returned. After the first three it can be called again to go on.
PAUSED, STEPPED, TRAIL_FULL, SOLVED, IMPOSSIBLE, STUCK = range(6)
GOING = -1


class Plan(Scalars):
    """How the driver wants this attempt made."""

    last_decision: int  # stop once this many are made and propagated
    last_conflict: int  # the attempt is stuck after this many
    last_work: int  # or at a conflict after this much work
    backtracks: int  # in a row, before a repair
    patience: int  # cells that repairs may reopen for each one decided; 0 for no repairs
    trail_kept: int  # entries; older moves are forgotten


class Progress(Scalars):
    decisions: int  # in all attempts, as are the next two
    conflicts: int
    repairs: int
    last_cell: int  # of the last decision
    trouble: int  # the cell with the most conflicts, or -1
    unranked: int  # cells not yet in the agenda at the start of an attempt
    reviewed: int  # trail entries that the agenda has seen
    settled: int  # trail entries before the current move
    depth: int  # decisions that can be undone
    exhaustive: int  # whether no option was yet dropped without proof
    fewest_undecided: int  # in this attempt
    backtracks: int  # since the last repair or record
    reach: int  # of propagation, once the start is settled
    credit: int  # cells decided, less a price for each conflict, since the reach last grew
    streak: int  # repairs since the last record
    reopened: int  # cells, in this attempt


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
    solution: NDArray[np.uint32]  # [cells] patterns, once solved
    plan: Plan
    progress: Progress
