"""Rewrites patches of a valid map, and keeps those that bring its mix nearer to what is wanted.

A patch mostly begins with a pattern that its area lacks, and takes in every cell that this forces to change. That is
how a whole house arrives, however large. Judging the constraints costs a pass over the map, so patches are judged in
batches, which grow while they pass. `solution` always holds the last map that passed.
"""

import numpy as np

from .chance import below, fraction
from .choice import natural_shares
from .faces import gather_by_faces
from .filters import judge
from .filters.amounts import counts_hold
from .jit import compiled, signed
from .mix import NO_AREA, derive_wanted, recount, want
from .moves import abandon_mend, forget, keep_mend, note_opened, rewind
from .state import GOING, JUDGING, PATCHING, SOLVED, SURVEYING, UNCHECKED, State
from .tables import gather_by_table
from .wave import Wave, ban, collapse, copy_row, dequeue, enqueue, has_pattern, is_saved, narrow, save

_SURVEYED_AT_ONCE = 256  # cells
_LARGEST_FOOTPRINT = 2048  # cells
_WIDEST_MARGIN = 5
_SEEDED = 0.6  # of the patches begin with a pattern that is lacking
_BACKTRACKS = 4  # in one patch
_SLACK, _SLACK_ENDS = 0.5, 0.7  # the likeness that a patch may lose at first, and the share of the effort until none


@compiled
def _survey(state: State) -> None:
    """Adds what some more cells should hold to what is wanted. After the last, counts what they do hold."""
    wave, mix, patching, shares = state.wave, state.odds.mix, state.patching, state.odds.running_totals
    cells = len(state.solution)
    for cell in range(patching.surveyed, min(cells, patching.surveyed + _SURVEYED_AT_ONCE)):
        patching.surveyed += 1
        area = signed(mix.areas[cell])
        if area != NO_AREA:
            count = natural_shares(state.odds, wave, cell)
            want(mix, area, wave.options[:count], shares)
            wave.at.work += count >> 2
            wave.trail_cells[0] = cell
            recount(mix, wave, wave.trail_cells[:1])
    if patching.surveyed == cells:
        for area in range(len(mix.sizes)):
            if mix.sizes[area]:
                derive_wanted(mix, area, state.odds.natural)
        patching.stage, patching.batch = PATCHING, 1


@compiled
def _lacking_pattern(state: State, cell: int) -> int:
    """One that the cell may hold and its area is short of, or -1."""
    wave, mix, shares = state.wave, state.odds.mix, state.odds.running_totals
    area, chosen, total = mix.areas[cell], -1, 0.0
    count = natural_shares(state.odds, wave, cell)
    for option in range(count):
        pattern = signed(wave.options[option])
        wanted = mix.wanted[area, pattern]
        if wanted > mix.counts[area, pattern] and pattern != mix.counted[cell]:
            urge = (wanted - mix.counts[area, pattern]) / np.sqrt(wanted)
            total += urge
            if fraction(state.dice) * total < urge:
                # A preference may want it in this area, but not at this cell.
                suits = fraction(state.dice) * wanted < shares[option] * mix.sizes[area]
                chosen = pattern if suits else -1
    wave.at.work += count >> 2
    return chosen


@compiled
def _open(wave: Wave, cell: int) -> None:
    save(wave, cell)
    copy_row(wave.starts, cell, wave.rows, cell)


@compiled
def _force(state: State, first: int, pattern: int) -> bool:
    """Puts a pattern in a cell, and opens the cells that cannot then stay as they are. False if it cannot be there."""
    wave, words = state.wave, state.wave.rows.shape[1]
    collapse(wave, first, pattern)
    while wave.at.head != wave.at.tail:
        cell = dequeue(wave)
        if len(state.table):
            gather_by_table(wave, state.table, cell)
        else:
            gather_by_faces(wave, state.faces, cell)
        for direction in range(len(state.scene)):
            other, allowed = wave.neighbours[cell, direction], wave.supports[direction * words :][:words]
            if other == len(wave.neighbours):
                continue
            if not is_saved(wave, other):
                if has_pattern(allowed, state.odds.mix.counted[other]):
                    continue
                _open(wave, other)
                enqueue(wave, other)
            if not narrow(wave, other, allowed, True) or wave.at.top > _LARGEST_FOOTPRINT:
                return False
    return True


@compiled
def _widen(state: State) -> None:
    """Opens a margin round the cells on the trail, of another width on each side."""
    wave = state.wave
    for direction in range(len(state.scene)):
        done = 0
        for _ in range(1 + below(state.dice, _WIDEST_MARGIN)):
            ring = wave.trail_cells[done : wave.at.top]
            done = wave.at.top
            for cell in ring:
                other = wave.neighbours[cell, direction]
                if other != len(wave.neighbours) and not is_saved(wave, other):
                    _open(wave, other)


@compiled
def _begin_patch(state: State) -> None:
    wave, patching = state.wave, state.patching
    forget(state)
    cell = signed(state.changeable[below(state.dice, len(state.changeable))])
    pattern = _lacking_pattern(state, cell) if fraction(state.dice) < _SEEDED else -1
    if pattern < 0:
        _open(wave, cell)
        _widen(state)
    elif _force(state, cell, pattern):
        for index in range(wave.at.top):
            enqueue(wave, wave.trail_cells[index])
        _widen(state)
    else:
        patching.spent += wave.at.top
        rewind(state, 0)
        return
    for cell in wave.trail_cells[: wave.at.top]:
        for other in wave.neighbours[cell]:
            if other != len(wave.neighbours) and not is_saved(wave, other):
                enqueue(wave, other)
    patching.cells, patching.backtracks = wave.at.top, 0
    patching.spent += patching.cells
    wave.at.reach = state.progress.reach


@compiled
def _discard_patch(state: State) -> None:
    rewind(state, 0)
    state.patching.cells = state.progress.depth = 0


@compiled
def recover_in_patch(state: State) -> int:
    """Another patch is cheaper than a long search in this one."""
    progress, patching, decisions = state.progress, state.patching, state.decisions
    if progress.depth and patching.backtracks < _BACKTRACKS:
        patching.backtracks += 1
        progress.depth -= 1
        rewind(state, decisions.marks[progress.depth])
        ban(state.wave, decisions.cells[progress.depth], decisions.patterns[progress.depth])
    else:
        _discard_patch(state)
    return GOING


@compiled
def _keep_patch_if_better(state: State) -> None:
    wave, mix, patching = state.wave, state.odds.mix, state.patching
    cells = wave.trail_cells[: patching.cells]
    slack = max(0.0, _SLACK * (1 - patching.spent / (_SLACK_ENDS * patching.allowed)))
    if recount(mix, wave, cells) >= -slack * fraction(state.dice) and counts_hold(state.design):
        for cell in cells:
            note_opened(state, cell)
        patching.unjudged += 1
        patching.cells = 0
    else:
        _discard_patch(state)
        recount(mix, wave, cells)


@compiled
def _end_batch(state: State, passed: bool) -> None:
    patching = state.patching
    if passed:
        patching.batch += patching.batch // 4 + 1
    else:
        state.progress.settled = state.wave.at.top
        abandon_mend(state)
        recount(state.odds.mix, state.wave, state.opened[: state.mend.opened])
        patching.batch = max(1, patching.batch // 2)
    keep_mend(state)
    patching.stage, patching.unjudged = PATCHING, 0


@compiled
def resemble(state: State) -> int:
    """Called whenever every cell is decided."""
    patching, design = state.patching, state.design
    if patching.stage == SURVEYING:
        _survey(state)
    elif patching.stage == JUDGING:
        _end_batch(state, not patching.refused)
    elif patching.cells:
        _keep_patch_if_better(state)
    elif patching.unjudged >= patching.batch or (patching.unjudged and patching.spent >= patching.allowed):
        judge(design, state.wave, 0, True)
        patching.stage, patching.refused = JUDGING, design.verdict.fault > 0
        if state.plan.hooked and not patching.refused:
            return UNCHECKED
    elif patching.spent < patching.allowed:
        _begin_patch(state)
    else:
        return SOLVED
    return GOING
