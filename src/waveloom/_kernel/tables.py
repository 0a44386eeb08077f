"""Propagation for up to 256 patterns: one table look-up for each byte of a row.

Whether a neighbour changes is close to a coin toss, so the loop does not branch on it. It always
writes the neighbour, a trail entry and a queue entry, and moves the cursors only if they count.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .bits import empty, item, load, population, store
from .jit import compiled
from .wave import GROUP, NO_CONFLICT, Wave

WIDTHS = (1, 2, 4)  # of a row, in words

# [direction groups, bytes, 256, GROUP × words]: what the patterns in one byte of a row allow beside them.
Table = NDArray[np.uint64]


def _for_rows_of(words: int) -> Callable[[Wave, Table], int]:
    group_words = GROUP * words

    @compiled
    def propagate(wave: Wave, table: Table) -> int:
        rows, neighbours, supports = wave.rows, wave.neighbours, wave.supports
        queue, queued, saved_in = wave.queue, wave.queued, wave.saved_in
        trail_cells, trail_rows, at = wave.trail_cells, wave.trail_rows, wave.at
        row_bytes, (groups, used_bytes, _, _) = rows.view(np.uint8), table.shape
        head, tail, top, move, reach, ring = at.head, at.tail, at.top, at.move, at.reach, np.uint32(len(queue) - 1)
        stop, conflict = head + at.pause_at - at.work, NO_CONFLICT
        while head != tail and head < stop and conflict == NO_CONFLICT:
            cell = queue[head & ring]
            head += 1
            queued[cell] = False
            for group in range(groups):
                support = empty(group_words)
                for byte in range(used_bytes):
                    entry = (group * used_bytes + byte) * 256 + item(row_bytes, cell * words * 8 + byte)
                    support = support | load(table, entry * group_words, group_words)
                store(supports, 0, support)
                for direction in range(GROUP):
                    other = item(neighbours, (cell * groups + group) * GROUP + direction)
                    before = load(rows, other * words, words)
                    after = before & load(supports, direction * words, words)
                    store(rows, other * words, after)
                    left = population(after)
                    changed = left != population(before)
                    trail_cells[np.uint32(top)] = other
                    store(trail_rows, top * words, before)
                    saved = saved_in[other]
                    top += changed & (saved != move)
                    saved_in[other] = max(saved, move * changed)
                    queue[tail & ring] = other
                    telling = changed & (left <= reach)
                    tail += telling > queued[other]
                    queued[other] |= telling
                    if changed > left:
                        conflict = other
        at.work += head - at.head
        at.head, at.tail, at.top = head, tail, top
        return conflict

    return propagate


_one_word, _two_words, _four_words = map(_for_rows_of, WIDTHS)


@compiled
def propagate_by_table(wave: Wave, table: Table) -> int:
    if wave.rows.shape[1] == 1:
        return _one_word(wave, table)
    if wave.rows.shape[1] == 2:
        return _two_words(wave, table)
    return _four_words(wave, table)


@compiled
def gather_by_table(wave: Wave, table: Table, cell: int) -> None:
    """Fills `wave.supports`."""
    row_bytes, (groups, used_bytes, _, group_words) = wave.rows.view(np.uint8), table.shape
    for group in range(groups):
        for word in range(group_words):
            support = np.uint64(0)
            for byte in range(used_bytes):
                support |= table[group, byte, row_bytes[cell, byte], word]
            wave.supports[group * group_words + word] = support
    wave.at.work += 1
