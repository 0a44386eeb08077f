"""Propagation for up to 256 patterns, under any rules: one table look-up for each byte of a row.

Whether a neighbour changes is close to a coin toss, so the loop does not branch on it. It always
writes the neighbour, a trail entry and a queue entry, and moves the cursors only if they count.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .bits import any_bit, empty, load, store
from .jit import compiled
from .wave import NO_CONFLICT, Wave

GROUP = 4  # directions whose supports are looked up together

# [direction groups × bytes × 256, GROUP × words]: what the patterns in one byte of a row allow beside them.
Table = NDArray[np.uint64]


def _for_rows_of(words: int) -> Callable[[Wave, Table], int]:
    group_words = GROUP * words

    @compiled
    def propagate(wave: Wave, table: Table) -> int:
        rows, neighbours, supports = wave.rows, wave.neighbours, wave.scratch
        queue, queued, saved_in = wave.queue, wave.queued, wave.saved_in
        trail_cells, trail_rows, at = wave.trail_cells, wave.trail_rows, wave.at
        row_bytes, used_bytes = rows.view(np.uint8), (len(wave.bit_of) + 7) // 8
        head, tail, top, move, ring = at.head, at.tail, at.top, at.move, np.uint32(len(queue) - 1)
        stop, conflict = head + at.pause_at - at.work, NO_CONFLICT
        while head != tail and head < stop and conflict == NO_CONFLICT:
            cell = queue[head & ring]
            head += 1
            queued[cell] = False
            page = 0
            for column in range(0, supports.shape[1], group_words):
                support = empty(group_words)
                for byte in range(used_bytes):
                    support = support | load(table, page + row_bytes[cell, byte], 0, group_words)
                    page += 256
                store(supports, 0, column, support)
            for direction in range(neighbours.shape[1]):
                other = neighbours[cell, direction]
                before = load(rows, other, 0, words)
                after = before & load(supports, 0, direction * words, words)
                changed = any_bit(before ^ after)
                store(rows, other, 0, after)
                trail_cells[np.uint32(top)] = other
                store(trail_rows, top, 0, before)
                saved = saved_in[other]
                top += changed & (saved != move)
                saved_in[other] = max(saved, move * changed)
                queue[tail & ring] = other
                tail += changed > queued[other]
                queued[other] |= changed
                if changed > any_bit(after):
                    conflict = other
                    break
        at.work += head - at.head
        at.head, at.tail, at.top = head, tail, top
        return conflict

    return propagate


_one_word, _two_words, _four_words = map(_for_rows_of, (1, 2, 4))


@compiled
def propagate_by_table(wave: Wave, table: Table) -> int:
    if wave.words == 1:
        return _one_word(wave, table)
    if wave.words == 2:
        return _two_words(wave, table)
    return _four_words(wave, table)
