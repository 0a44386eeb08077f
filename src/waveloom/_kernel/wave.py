"""The wave: each cell's remaining patterns, the cells waiting to be propagated, and the undo trail.

Changes come in *moves*: a decision, a ban or a repair, with all that follows from it. The trail
holds each cell's row as it was before its first change in each move.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .bits import lowest_bit
from .jit import Scalars, compiled, inlined

NO_CONFLICT = -1


class Cursors(Scalars):
    head: int  # queue[head:tail], modulo its length, waits to be propagated
    tail: int
    top: int  # entries on the trail
    move: np.uint32  # number of the current move
    work: int  # done so far, in units of about one small cell's visit
    pause_at: int  # propagation stops, to be resumed, once `work` reaches this


class Wave(NamedTuple):
    rows: NDArray[np.uint64]  # [cells + 1, row words] a bit set of patterns; the last, always empty, is "outside"
    neighbours: NDArray[np.uint32]  # [cells, directions]; direction d is opposite to d ^ 1
    bit_of: NDArray[np.uint32]  # [patterns, lanes] where a row holds each pattern, once in each lane
    pattern_at: NDArray[np.uint32]  # [row bits] the inverse
    words: int  # in one lane. Only propagation looks past the first lane
    starts: NDArray[np.uint64]  # [kinds, row words] the rows that cells begin with
    start_of: NDArray[np.uint32]  # [cells] index into `starts`
    queue: NDArray[np.uint32]  # [a power of two > cells]
    queued: NDArray[np.uint8]  # [cells + 1]
    trail_cells: NDArray[np.uint32]  # [capacity]
    trail_rows: NDArray[np.uint64]  # [capacity, row words]
    saved_in: NDArray[np.uint32]  # [cells + 1] the last move that put the cell on the trail
    scratch: NDArray[np.uint64]  # [1, directions rounded up to 4 × words]
    at: Cursors


@inlined
def enqueue(wave: Wave, cell: int) -> None:
    at = wave.at
    wave.queue[at.tail & np.uint32(len(wave.queue) - 1)] = cell
    at.tail += not wave.queued[cell]
    wave.queued[cell] = True


@inlined
def dequeue(wave: Wave) -> int:
    at = wave.at
    cell: int = wave.queue[at.head & np.uint32(len(wave.queue) - 1)]
    at.head += 1
    wave.queued[cell] = False
    return cell


@inlined
def copy_row(source: NDArray[np.uint64], row: int, target: NDArray[np.uint64], to: int) -> None:
    for word in range(source.shape[1]):
        target[to, word] = source[row, word]


@compiled
def touch(wave: Wave, cell: int) -> None:
    """Must come before any change to a cell's row: saves it for undoing and queues it for propagation."""
    at = wave.at
    if wave.saved_in[cell] != at.move:
        wave.saved_in[cell] = at.move
        wave.trail_cells[at.top] = cell
        copy_row(wave.rows, cell, wave.trail_rows, at.top)
        at.top += 1
    enqueue(wave, cell)


@inlined
def begin_move(wave: Wave) -> None:
    """The queue must be empty. Rewinding it keeps it within a few cache lines."""
    wave.at.move += np.uint32(1)
    wave.at.head = wave.at.tail = 0


@compiled
def undo(wave: Wave, mark: int) -> None:
    """Returns to when the trail held `mark` entries. The entries stay readable until the next move."""
    at = wave.at
    while at.head != at.tail:
        dequeue(wave)
    at.work += at.top - mark
    while at.top > mark:
        at.top -= 1
        copy_row(wave.trail_rows, at.top, wave.rows, wave.trail_cells[at.top])


@inlined
def flip(wave: Wave, cell: int, pattern: int) -> None:
    """Removes a pattern that the cell has, or adds one that it lacks."""
    rows, bit_of = wave.rows, wave.bit_of
    for lane in range(bit_of.shape[1]):
        bit = bit_of[pattern, lane]
        rows[cell, bit >> 6] ^= np.uint64(1) << np.uint64(bit & 63)


@inlined
def clear(wave: Wave, cell: int) -> None:
    rows = wave.rows
    for word in range(rows.shape[1]):
        rows[cell, word] = 0


@compiled
def first_pattern(wave: Wave, cell: int) -> int:
    word = 0
    while not wave.rows[cell, word]:
        word += 1
    return int(wave.pattern_at[word * 64 + lowest_bit(wave.rows[cell, word])])
