"""Everything one search reads and writes. Each record says which module writes it."""

from .._abi.job import Job
from .._abi.recipe import Recipe
from .._abi.structs import U8, U32, Array, Struct, Table
from .board import Board
from .filters.design import Design
from .grid import Grid
from .mix import Mix
from .preferences import Preferences
from .propagation import Propagator
from .random import Random
from .ranking import Ranking
from .start import Start
from .wave import Wave

FOREVER = 1 << 62
STUCK = -1  # a status within the kernel: the attempt has failed, and the next should begin
UNSEEN = -1  # in place of a length of the trail, before the start was seen


class Attempt(Struct):
    """How the current attempt is made. Written by `attempts`."""

    rung: int  # of the ladder
    restarts: int
    backtracks_allowed: int  # in a row, before a reopening
    patience: int  # scales how long it may reopen and mend without a gain; 0 if it may only backtrack
    keeps_whole_trail: bool
    conflict_limit: int  # it is stuck after this many
    work_limit: int  # or at a conflict after this much
    budget: int  # of work, for all attempts
    is_for_background: bool  # whether only a small wrapping corner of the map is being solved
    background: Grid
    unranked: int  # cells that are not yet in the ranking and the views
    knows_starts: bool  # whether `wave.starts` has been propagated


class Decision(Struct):
    trail_length: int  # before it
    cell: U32
    pattern: U32


class History(Struct):
    """The decisions that can be undone, and how much of the trail each reader has seen. Written by `history`."""

    decisions: Array[Decision]  # [cells]
    depth: int
    is_complete: bool  # whether no option was yet dropped without proof, so that running out of them proves something
    settled: int  # the trail's length before the last decision or ban, when the wave was consistent
    ranked: int
    viewed: int
    reported: int  # to the caller
    total: int  # decisions in all attempts
    last_cell: int


class Recovery(Struct):
    """How well the attempt is getting over its conflicts. Written by `recovery`."""

    fewest_undecided: int  # ever, in this attempt or mend
    backtracks: int  # since the last reopening or record
    streak: int  # reopenings since the last record
    reopened: int  # cells, in this attempt
    reach: int  # of propagation, once the start is settled
    least_reach: int  # in this attempt
    near: int  # the visits of an epoch, after which it has only the short reach
    short_reach: int
    credit: int  # cells decided, less a price for each conflict, since the reach last changed
    reopenings: int  # in all attempts


class Blame(Struct):
    """Where the conflicts were, for explaining a failure. Written by `recovery`."""

    conflicts: int
    counts: Array[U32]  # [cells]
    cell: int  # with the most
    culprit: int  # of its last conflict
    reason: int
    around: Table[int]  # [directions, words] its neighbours' rows then


class Best(Struct):
    """The best finished map so far, and the cells that may have changed since. Written by `best`."""

    exists: bool
    patterns: Array[U32]  # [cells]
    changed: Array[U32]  # [cells]
    changed_count: int
    is_changed: Array[U8]  # [cells]
    was_restored: bool  # whether the wave has just returned to it


class Mending(Struct):
    """Written by `mending`."""

    filter: int  # the first that the best map breaks
    fault: int
    failures: int  # mends since it last got better
    total: int  # mends in all attempts
    is_trusted: bool  # whether the best map has changed since the filters before the counts last judged it
    allows_cuts: bool  # whether this mend may cut a region, to be judged only by the result
    saves_phase: bool  # whether this mend gives each cell its old pattern, where that still fits
    rewrites: int  # mends still to make at random, with no fault
    is_copying: bool  # whether a map under repair is still being copied as it is, with no filters


class Patching(Struct):
    """Written by `patching`."""

    stage: int
    live: Array[U32]  # the cells where a patch may begin
    allowed: int  # cells that patches may open in all
    spent: int
    surveyed: int  # cells
    cells: int  # of the current patch, which are the first on the trail; 0 between patches
    backtracks: int  # in it
    unjudged: int  # patches that were kept since the constraints were last judged
    batch: int  # of them that are judged together


class Search(Struct):
    """Its own fields are written by `search`, and by `interface` between slices."""

    has_avx2: bool  # first, where the library looks for it
    status: int
    decision_limit: int  # it stops once this many are made and propagated
    rejected: int  # a cell at which the caller has refused the wave, or NO_CELL
    is_offered: bool  # whether the caller has been shown a finished map
    judged: int  # the last epoch in which the filters judged an unfinished map

    recipe: Recipe
    job: Job
    random: Random
    board: Board
    wave: Wave
    propagator: Propagator
    start: Start
    ranking: Ranking
    preferences: Preferences
    mix: Mix
    design: Design
    scores: Array[int]  # [patterns] scratch: each option's bias
    shares: Array[float]  # [patterns] scratch

    attempt: Attempt
    history: History
    recovery: Recovery
    blame: Blame
    best: Best
    mending: Mending
    patching: Patching
