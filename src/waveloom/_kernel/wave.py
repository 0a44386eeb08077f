"""The wave: each cell's remaining patterns, the cells waiting to be propagated, and the undo trail.

Changes come in *moves*: a decision, a ban or a repair, with all that follows from it. The trail
holds each cell's row as it was before its first change in each move.

A cell that still has many options tells its neighbours little, and at the highest cost. Propagation
therefore passes through a cell only once it has at most `reach` options. A decided cell always
propagates, so this can delay a conflict but never hide one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .bits import count_bits, lowest_bit, without_lowest_bit
from .jit import Scalars, compiled, inlined

NO_CONFLICT = -1
GROUP = 4  # directions are padded to a multiple of this, with "outside"


class Cursors(Scalars):
    head: int  # queue[head:tail], modulo its length, waits to be propagated
    tail: int
    top: int  # entries on the trail
    move: np.uint32  # number of the current move
    reach: int  # at least 1
    work: int  # done so far, in units of about one small cell's visit
    pause_at: int  # propagation stops, to be resumed, once `work` reaches this


class Wave(NamedTuple):
    rows: NDArray[np.uint64]  # [cells + 1, words] a bit set of patterns; the last, always empty, is "outside"
    neighbours: NDArray[np.uint32]  # [cells, directions]; direction d is opposite to d ^ 1
    starts: NDArray[np.uint64]  # [cells, words] the rows before any decision
    queue: NDArray[np.uint32]  # [a power of two > cells]
    queued: NDArray[np.uint8]  # [cells + 1]
    trail_cells: NDArray[np.uint32]  # [capacity]
    trail_rows: NDArray[np.uint64]  # [capacity, words]
    saved_in: NDArray[np.uint32]  # [cells + 1] the last move that put the cell on the trail
    supports: NDArray[np.uint64]  # [directions × words] scratch: what one cell allows beside it
    options: NDArray[np.uint32]  # [patterns] scratch: one cell's patterns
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


@inlined
def has_pattern(row: NDArray[np.uint64], pattern: int) -> bool:
    return bool(row[pattern >> 6] >> np.uint64(pattern & 63) & np.uint64(1))


@compiled
def only_pattern(wave: Wave, cell: int) -> int:
    """Of a decided cell, or else -1."""
    count = pattern = 0
    for word in range(wave.rows.shape[1]):
        bits = wave.rows[cell, word]
        if bits:
            count, pattern = count + count_bits(bits), word * 64 + lowest_bit(bits)
    return pattern if count == 1 else -1


@inlined
def is_saved(wave: Wave, cell: int) -> bool:
    """Whether the current move has put it on the trail."""
    return bool(wave.saved_in[cell] == wave.at.move)


@compiled
def save(wave: Wave, cell: int) -> None:
    """Must come before any change to a cell's row."""
    at = wave.at
    if not is_saved(wave, cell):
        wave.saved_in[cell] = at.move
        wave.trail_cells[at.top] = cell
        copy_row(wave.rows, cell, wave.trail_rows, at.top)
        at.top += 1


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


@compiled
def collapse(wave: Wave, cell: int, pattern: int) -> None:
    save(wave, cell)
    enqueue(wave, cell)
    for word in range(wave.rows.shape[1]):
        wave.rows[cell, word] = np.uint64(word == pattern >> 6) << np.uint64(pattern & 63)


@compiled
def ban(wave: Wave, cell: int, pattern: int) -> None:
    """The cell must have another pattern."""
    save(wave, cell)
    enqueue(wave, cell)
    wave.rows[cell, pattern >> 6] &= ~(np.uint64(1) << np.uint64(pattern & 63))


@compiled
def narrow(wave: Wave, cell: int, patterns: NDArray[np.uint64], keeping: bool) -> bool:
    """Keeps only these patterns of a cell, or else only the others. False if none is left."""
    flip, lost, left = np.uint64(0) if keeping else ~np.uint64(0), np.uint64(0), np.uint64(0)
    for word in range(len(patterns)):
        lost |= wave.rows[cell, word] & ~(patterns[word] ^ flip)
        left |= wave.rows[cell, word] & (patterns[word] ^ flip)
    if lost:
        save(wave, cell)
        enqueue(wave, cell)
        for word in range(len(patterns)):
            wave.rows[cell, word] &= patterns[word] ^ flip
    return bool(left)


@compiled
def list_options(wave: Wave, row: NDArray[np.uint64]) -> int:
    """Puts a row's patterns in `wave.options`, and returns their number."""
    options, count = wave.options, 0
    for word in range(len(row)):
        bits = row[word]
        while bits:
            options[np.uint32(count)] = word * 64 + lowest_bit(bits)
            count += 1
            bits = without_lowest_bit(bits)
    return count
