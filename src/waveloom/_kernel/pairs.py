"""Propagation for many patterns under any rules: the union of what each remaining pattern allows."""

import numpy as np
from numpy.typing import NDArray

from .bits import any_bit, empty, load, lowest_bit, store, without_lowest_bit
from .faces import VECTOR
from .jit import compiled
from .wave import NO_CONFLICT, Wave, dequeue, touch

# [directions × patterns, words]: what one pattern allows beside it.
Allowed = NDArray[np.uint64]


@compiled
def _find_unsupported(wave: Wave, allowed: Allowed, cell: int, other: int, direction: int) -> bool:
    """Puts in scratch the patterns of `other` that nothing in `cell` allows, and says if there are any."""
    rows, lost, words = wave.rows, wave.scratch, wave.words
    for column in range(0, words, VECTOR):
        store(lost, 0, column, load(rows, other, column, VECTOR))
    for word in range(words):
        bits = rows[cell, word]
        while bits:
            row, found = direction * len(wave.bit_of) + word * 64 + lowest_bit(bits), empty(VECTOR)
            for column in range(0, words, VECTOR):
                unsupported = load(lost, 0, column, VECTOR)
                unsupported = unsupported ^ (unsupported & load(allowed, row, column, VECTOR))
                store(lost, 0, column, unsupported)
                found = found | unsupported
            wave.at.work += 1 + (words >> 6)
            if not any_bit(found):
                return False
            bits = without_lowest_bit(bits)
    return True


@compiled
def propagate_by_pairs(wave: Wave, allowed: Allowed) -> int:
    at = wave.at
    while at.head != at.tail and at.work < at.pause_at:
        cell = dequeue(wave)
        for direction in range(wave.neighbours.shape[1]):
            other = wave.neighbours[cell, direction]
            if _find_unsupported(wave, allowed, cell, other, direction):
                touch(wave, other)
                left = np.uint64(0)
                for word in range(wave.words):
                    wave.rows[other, word] ^= wave.scratch[0, word]
                    left |= wave.rows[other, word]
                if not left:
                    return int(other)
    return NO_CONFLICT
