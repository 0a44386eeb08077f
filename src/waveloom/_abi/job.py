"""What a caller asks of the kernel beyond the recipe, and what it hears back."""

from .structs import I32, U8, Array, Struct, Table

FREE = -1  # in place of a tile

# The status of a search. After the first four it can be advanced again.
RUNNING, STEPPED, SETTLED, CANDIDATE, SOLVED, IMPOSSIBLE, OUT_OF_BUDGET, OUT_OF_MEMORY = range(8)
# Why a search could not begin.
DAMAGED, TOO_NEW, WRONG_SIZE, WRONG_JOB, TOO_LITTLE_MEMORY = range(-1, -6, -1)
# What raised a conflict, if none of the recipe's constraints did.
MODEL, CALLER = -1, -2
# What is wrong with a map, where its constraint alone does not say.
UNSAID, NO_START, NO_ROUTE, KEY_OUT_OF_REACH, PICKUP_OUT_OF_REACH, TRAP, LOCK_SKIPPED, NO_ROOM = range(8)
# What `waveloom_read_rows` reads.
WAVE, STARTS, AROUND_TROUBLE = range(3)


class Job(Struct):
    """The arrays must last as long as the search. Those by site have x fastest, and any may be empty."""

    seed: int
    width: int
    height: int
    depth: int  # 1 in 2D
    drawn: Array[I32]  # [sites] the tile that each must keep, or FREE
    mask: Array[U8]  # [sites] 0 outside the map, where `drawn` gives a blank tile
    guide: Array[I32]  # [sites] the tile that each should keep, or FREE, in a map under repair
    work_allowed: int  # 0 for the recipe's budget
    # For a part of an endless world
    is_part: bool  # the recipe's boxes may then reach outside it
    x: int
    y: int
    z: int
    initial: Array[I32]  # [sites] a map that obeys the model and the pins, to be rewritten in patches
    scope_of: Array[I32]  # [constraints] a row of `scopes`, or -1
    scopes: Table[U8]  # [rows, sites] those that a constraint speaks of
    zones: Array[I32]  # [sites]
    strict: Array[U8]  # [sites] those that must obey their zone


class Report(Struct):
    status: int
    progress: float  # 1 only for a finished map
    work: int  # in units of about one small cell's visit
    decisions: int
    conflicts: int
    reopenings: int
    restarts: int
    last_cell: int  # of the last decision
    trouble: int  # the cell with the most conflicts, or -1
    trouble_conflicts: int
    culprit: int  # the constraint behind its last conflict, or MODEL or CALLER
    reason: int  # for that conflict
