"""Propagation for many patterns whose faces pair off, as overlaps and sockets do.

A row holds its set once for each direction. In a direction's *lane*, the patterns that show the
same face that way are one run of bits, and the opposite lane keeps the same run for the patterns
that fit them. One subtraction then tells which runs of a word are empty, and a pattern costs
further work only at the moment it is removed.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .bits import any_bit, count_bits, empty, load, lowest_bit, shift_down, store, without_lowest_bit
from .jit import compiled, inlined
from .wave import NO_CONFLICT, Wave, clear, dequeue, flip, touch

VECTOR = 4  # words; a lane is a whole number of vectors
SPREADS = 6  # doublings that cover a word


class Runs(NamedTuple):
    tops: NDArray[np.uint64]  # [axes, words] the highest bit of each run within a word
    bottoms: NDArray[np.uint64]  # [axes, words] and its lowest
    spreads: NDArray[np.uint64]  # [axes × SPREADS, words] bits in the same run as the bit 1, 2, 4... above
    long: NDArray[np.int64]  # [runs, 3] axis, first word and end word of each run of over 64 bits


@inlined
def _occupied(lane: Any, tops: Any, bottoms: Any) -> Any:
    """The top bit of each run that has a bit set. An empty run borrows its own top bit."""
    return (((lane | tops) - bottoms) | lane) & tops


@inlined
def _mark_lost_runs(wave: Wave, runs: Runs, cell: int, other: int, direction: int) -> bool:
    """Puts in scratch the top bit of each run that is empty in `cell` but not in `other`."""
    rows, words, axis = wave.rows, wave.words, direction >> 1
    found = empty(VECTOR)
    for word in range(0, words, VECTOR):
        tops, bottoms = load(runs.tops, axis, word, VECTOR), load(runs.bottoms, axis, word, VECTOR)
        ours = _occupied(load(rows, cell, direction * words + word, VECTOR), tops, bottoms)
        theirs = _occupied(load(rows, other, (direction ^ 1) * words + word, VECTOR), tops, bottoms)
        lost = theirs ^ (theirs & ours)
        store(wave.scratch, 0, word, lost)
        found = found | lost
    return bool(any_bit(found))


@compiled
def _mark_lost_long_runs(wave: Wave, runs: Runs, cell: int, other: int, direction: int) -> bool:
    rows, words, found = wave.rows, wave.words, False
    for run in range(len(runs.long)):
        if runs.long[run, 0] != direction >> 1:
            continue
        ours = theirs = np.uint64(0)
        for word in range(runs.long[run, 1], runs.long[run, 2]):
            ours |= rows[cell, direction * words + word]
            theirs |= rows[other, (direction ^ 1) * words + word]
        if theirs and not ours:
            found = True
            for word in range(runs.long[run, 1], runs.long[run, 2]):
                wave.scratch[0, word] = ~np.uint64(0)
    return found


@inlined
def _fill_marked_runs(wave: Wave, runs: Runs, axis: int) -> None:
    spreads, first = runs.spreads, axis * SPREADS
    for word in range(0, wave.words, VECTOR):
        marks = load(wave.scratch, 0, word, VECTOR)
        marks = marks | shift_down(marks, 1) & load(spreads, first, word, VECTOR)
        marks = marks | shift_down(marks, 2) & load(spreads, first + 1, word, VECTOR)
        marks = marks | shift_down(marks, 4) & load(spreads, first + 2, word, VECTOR)
        marks = marks | shift_down(marks, 8) & load(spreads, first + 3, word, VECTOR)
        marks = marks | shift_down(marks, 16) & load(spreads, first + 4, word, VECTOR)
        marks = marks | shift_down(marks, 32) & load(spreads, first + 5, word, VECTOR)
        store(wave.scratch, 0, word, marks)


@compiled
def _remove_marked(wave: Wave, cell: int, lane: int) -> bool:
    """Removes the patterns that scratch marks in one lane from all lanes. False if none is left."""
    rows, marks, words, pattern_at = wave.rows, wave.scratch, wave.words, wave.pattern_at
    first, removed, present = lane * words, 0, 0
    for word in range(words):
        marks[0, word] &= rows[cell, first + word]
        removed += count_bits(marks[0, word])
        present += count_bits(rows[cell, first + word])
    if 2 * removed > present:  # rebuilding from the survivors is cheaper
        for word in range(words):
            marks[0, word] ^= rows[cell, first + word]
        clear(wave, cell)
    for word in range(words):
        bits = marks[0, word]
        while bits:
            flip(wave, cell, pattern_at[np.uint32((first + word) * 64 + lowest_bit(bits))])
            bits = without_lowest_bit(bits)
    wave.at.work += min(removed, present - removed) >> 3
    return removed < present


@compiled
def propagate_by_faces(wave: Wave, runs: Runs) -> int:
    at = wave.at
    while at.head != at.tail and at.work < at.pause_at:
        cell = dequeue(wave)
        at.work += wave.words >> 1
        for direction in range(wave.neighbours.shape[1]):
            other = wave.neighbours[cell, direction]
            lost = _mark_lost_runs(wave, runs, cell, other, direction)
            if len(runs.long):
                lost |= _mark_lost_long_runs(wave, runs, cell, other, direction)
            if lost:
                touch(wave, other)
                _fill_marked_runs(wave, runs, direction >> 1)
                if not _remove_marked(wave, other, direction ^ 1):
                    return int(other)
    return NO_CONFLICT
