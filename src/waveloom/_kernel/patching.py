"""Rewrites *patches* of a valid map, and keeps those that improve it.

A map that should resemble its sample improves as its mix nears what is wanted. A patch then mostly begins with a
pattern that its area lacks, and takes in every cell that this forces to change. That is how a whole house arrives,
however large. A repaired map improves as it nears the original, since a later mend may make an earlier one needless.

Judging the constraints costs a pass over the map, so patches are judged in batches, which grow while they pass. The
best map is always the last that passed.
"""

from .._abi.job import CANDIDATE, FREE, RUNNING, SOLVED
from .._abi.structs import U32, Array
from .best import keep_as_best, note_change, restore_best
from .board import sites_shown_by
from .choice import list_natural_shares
from .filters import judge
from .filters.connection import has_island
from .filters.counts import counts_hold
from .history import backtrack, forget, return_to
from .mix import derive_wanted, recount, want
from .primitives import Arena, allocate, sqrt
from .propagation import support_of_row
from .random import below, fraction
from .rows import NO_PATTERN, has_pattern, only_pattern
from .state import Search
from .wave import collapse, dequeue, enqueue, is_saved, narrow, reopen

NOT_PATCHING, SURVEYING, PATCHING, OFFERING = range(4)

_PATCHED = 60  # times that each cell is in a patch, with the usual effort
_SMALL_MAP = 256  # cells, that are added to each map's, so that a small one gets enough effort
_TRIMMED = 3000  # cells in patches, for each site that a repair changed
_MOST_TRIMMED = 1 << 18
_SURVEYED_AT_ONCE = 64  # cells
_LARGEST_FOOTPRINT = 2048  # cells
_WIDEST_MARGIN = 5
_SEEDED = 0.6  # of the patches begin with a pattern that is lacking
_BACKTRACKS, _BACKTRACKS_IN_A_REPAIR = 4, 32  # in one patch
_SLACK, _SLACK_ENDS = 0.5, 0.7  # the likeness that a patch may lose at first, and the share of the effort until none


def lay_out_patching(search: Search, arena: Arena) -> None:
    if len(search.mix.sizes) or len(search.job.guide):
        search.patching.live = allocate(arena, search.wave.cells)


def _is_repair(search: Search) -> bool:
    return len(search.job.guide) > 0


def begin_patching(search: Search) -> int:
    """Comes when the map is finished and valid. Returns the status."""
    patching, count = search.patching, 0
    if not len(patching.live):
        return SOLVED
    keep_as_best(search)
    for cell in range(search.wave.cells):
        if (
            _changes_in(search, cell, search.best.patterns[cell]) > 0
            if _is_repair(search)
            else not search.board.is_dead[cell]
        ):
            patching.live[count] = cell
            count += 1
    if not count:
        return SOLVED
    patching.live, patching.batch = patching.live[:count], 1
    if _is_repair(search):
        patching.stage, patching.allowed = PATCHING, min(_TRIMMED * count, _MOST_TRIMMED)
    else:
        patching.stage, patching.allowed = (
            SURVEYING,
            max(1, int(search.board.settings.resemble * _PATCHED * (count + _SMALL_MAP))),
        )
    return RUNNING


def patch(search: Search) -> int:
    """Called whenever every cell is decided. Returns the status."""
    patching = search.patching
    is_spent = patching.spent >= patching.allowed
    if patching.stage == SURVEYING:
        _survey(search)
    elif patching.stage == OFFERING:
        _end_batch(search, passed=True)
    elif patching.cells:
        _keep_patch_if_better(search)
    elif patching.unjudged >= patching.batch or (patching.unjudged and is_spent):
        passed = judge(search.design, 0, finished=True)
        if passed and search.board.settings.hooked:
            patching.stage = OFFERING
            return CANDIDATE
        _end_batch(search, passed)
    elif is_spent:
        return SOLVED
    else:
        _begin_patch(search)
    return RUNNING


def recover_in_patch(search: Search) -> None:
    """Another patch is cheaper than a long search in this one."""
    patching = search.patching
    if patching.stage == OFFERING:
        _end_batch(search, passed=False)
    elif search.history.depth and patching.backtracks < (
        _BACKTRACKS_IN_A_REPAIR if _is_repair(search) else _BACKTRACKS
    ):
        patching.backtracks += 1
        backtrack(search)
    else:
        discard_patch(search)


def discard_patch(search: Search) -> None:
    if search.patching.cells:
        return_to(search, 0)
    else:  # the caller has refused a map that it had accepted
        restore_best(search)
    search.patching.cells = 0


def _survey(search: Search) -> None:
    """Adds what some more cells should hold to what is wanted, and what they do hold to the counts."""
    mix, patching = search.mix, search.patching
    for cell in patching.live[patching.surveyed : min(len(patching.live), patching.surveyed + _SURVEYED_AT_ONCE)]:
        want(mix, mix.area_of[cell], list_natural_shares(search, cell), search.shares)
        recount(mix, cell)
        patching.surveyed += 1
    if patching.surveyed == len(patching.live):
        for area in range(len(mix.sizes)):
            if mix.sizes[area]:
                derive_wanted(mix, area)
        patching.stage = PATCHING


def _begin_patch(search: Search) -> None:
    wave, patching = search.wave, search.patching
    forget(search)
    cell, pattern = patching.live[below(search.random, len(patching.live))], NO_PATTERN
    if not _is_repair(search) and fraction(search.random) < _SEEDED:
        pattern = _lacking_pattern(search, cell)
    if pattern == NO_PATTERN:
        reopen(wave, cell)
    elif _force(search, cell, pattern):
        for forced in wave.trail_cells[: wave.trail_length]:
            enqueue(wave, forced)
    else:
        patching.spent += wave.trail_length
        return_to(search, 0)
        return
    _open_margin(search)
    for opened in wave.trail_cells[: wave.trail_length]:
        for other in wave.neighbours[opened]:
            if other != wave.cells and not is_saved(wave, other):
                enqueue(wave, other)
    patching.cells, patching.backtracks = wave.trail_length, 0
    patching.spent += patching.cells


def _lacking_pattern(search: Search, cell: int) -> int:
    """One that the cell may hold and its area is short of, if there is any."""
    mix, area, chosen, total = search.mix, search.mix.area_of[cell], NO_PATTERN, 0.0
    options = list_natural_shares(search, cell)
    for index in range(len(options)):
        pattern = options[index]
        wanted, count = mix.wanted[area, pattern], mix.counts[area, pattern]
        if wanted > count and pattern != mix.counted[cell]:
            urge = (wanted - count) / sqrt(wanted)
            total += urge
            if fraction(search.random) * total < urge:
                # A preference may want it in this area, but not at this cell.
                suits = fraction(search.random) * wanted < search.shares[index] * mix.sizes[area]
                chosen = pattern if suits else NO_PATTERN
    return chosen


def _force(search: Search, first: int, pattern: int) -> bool:
    """Puts a pattern in a cell, and reopens the cells that cannot then stay as they are. False if it has no room."""
    wave = search.wave
    collapse(wave, first, pattern)
    while wave.head != wave.tail:
        cell = dequeue(wave)
        supports = support_of_row(search.propagator, wave, wave.rows[cell])
        for direction in range(wave.directions):
            other = wave.neighbours[cell, direction]
            if other == wave.cells:
                continue
            if not is_saved(wave, other):
                if has_pattern(supports[direction], search.mix.counted[other]):
                    continue
                reopen(wave, other)
                enqueue(wave, other)
            if not narrow(wave, other, supports[direction], keeping=True) or wave.trail_length > _LARGEST_FOOTPRINT:
                return False
    return True


def _open_margin(search: Search) -> None:
    """Round the cells on the trail, and of another width on each side."""
    wave = search.wave
    for direction in range(wave.directions):
        done = 0
        for _ in range(1 + below(search.random, _WIDEST_MARGIN)):
            ring, done = wave.trail_cells[done : wave.trail_length], wave.trail_length
            for cell in ring:
                other = wave.neighbours[cell, direction]
                if other != wave.cells and not is_saved(wave, other):
                    reopen(wave, other)


def _changes_in(search: Search, cell: int, pattern: int) -> int:
    """Of the sites that a cell shows, those that a pattern would leave unlike the map under repair."""
    changes = 0
    for site in sites_shown_by(search.board, cell):
        tile = search.job.guide[site]
        changes += tile != FREE and tile != search.recipe.shown[pattern, search.board.place_of[site]]
    return changes


def _recount(search: Search, cells: Array[U32]) -> float:
    gain = 0.0
    if not _is_repair(search):
        for cell in cells:
            gain += recount(search.mix, cell)
    return gain


def _slack(search: Search) -> float:
    """What a patch may lose and still be kept. A little at first lets the map drift to where gains are."""
    patching = search.patching
    if _is_repair(search):
        return 0.0
    return max(0.0, _SLACK * (1 - patching.spent / (_SLACK_ENDS * patching.allowed))) * fraction(search.random)


def _gain(search: Search, cells: Array[U32]) -> float:
    """Of the current patch. The mix's counts then include it."""
    if not _is_repair(search):
        return _recount(search, cells)
    wave = search.wave
    gain = 0
    for entry in range(len(cells)):
        before, after = only_pattern(wave.trail_rows[entry]), only_pattern(wave.rows[cells[entry]])
        gain += _changes_in(search, cells[entry], before) - _changes_in(search, cells[entry], after)
    return gain


def _keep_patch_if_better(search: Search) -> None:
    patching = search.patching
    cells = search.wave.trail_cells[: patching.cells]
    if _gain(search, cells) >= -_slack(search) and counts_hold(search.design) and not has_island(search.design, cells):
        for cell in cells:
            note_change(search, cell)
        patching.cells = 0
        patching.unjudged += 1
        forget(search)
    else:
        discard_patch(search)
        _recount(search, cells)  # which takes it out of the counts again


def _end_batch(search: Search, passed: bool) -> None:
    patching = search.patching
    if passed:
        patching.batch += 0 if _is_repair(search) else patching.batch // 4 + 1
    else:
        restore_best(search)
        _recount(search, search.best.changed[: search.best.changed_count])
        patching.batch = max(1, patching.batch // 2)
    keep_as_best(search)
    patching.stage, patching.unjudged = PATCHING, 0
