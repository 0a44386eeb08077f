"""The wave: each cell's remaining patterns, the cells waiting to be propagated, and the trail that undoes changes.

Changes come in *epochs*: a decision, a ban or a reopening, with all that follows from it. The trail holds each cell's
row as it was before its first change in each epoch, so an epoch needs room for every cell at most.

A cell that still has many options tells its neighbours little, and at the highest cost. Propagation therefore passes
through a cell only once it has at most `reach` options. A decided cell always propagates, so this can delay a conflict
but never hide one.
"""

from .._abi.recipe import Link, words_for
from .._abi.structs import U8, U32, Array, Struct, Table
from .board import Board
from .grid import coordinate, length_of, list_neighbours, moved_to, opposite
from .primitives import Arena, allocate, inlined, leading_zeros
from .rows import add_pattern, count_patterns, remove_pattern

NO_CELL = -1
GROUP = 4  # directions are padded to a multiple of this, with "outside"
_LAST_EPOCH = 0xFFFFFFFF


class Wave(Struct):
    cells: int  # which is also the number of the cell that is "outside"
    patterns: int
    directions: int
    rows: Table[int]  # [cells + 1, words]; the last is always empty
    starts: Table[int]  # [cells, words] the rows before any decision
    neighbours: Table[U32]  # [cells, padded directions]
    reach: int  # at least 1
    work: int  # done so far, in units of about one small cell's visit

    queue: Array[U32]  # [a power of two > cells]
    head: int  # queue[head:tail], modulo its length, waits to be propagated
    tail: int
    is_queued: Array[U8]  # [cells + 1]

    trail_cells: Array[U32]
    trail_rows: Table[int]
    trail_length: int
    epoch: int
    saved_in: Array[U32]  # [cells + 1] the last epoch that put each on the trail

    options: Array[U32]  # [patterns] scratch: one cell's patterns


def lay_out_wave(wave: Wave, arena: Arena, board: Board, trail: int) -> None:
    cells, patterns, directions = board.cells.size, len(board.recipe.shown), board.recipe.first_pieces.width
    wave.cells, wave.patterns, wave.directions = cells, patterns, directions
    wave.rows = allocate(arena, cells + 1, words_for(patterns))
    wave.starts = allocate(arena, cells, words_for(patterns))
    wave.neighbours = allocate(arena, cells, (directions + GROUP - 1) // GROUP * GROUP)
    wave.queue = allocate(arena, 1 << 64 - leading_zeros(cells))
    wave.is_queued = allocate(arena, cells + 1)
    wave.saved_in = allocate(arena, cells + 1)
    wave.options = allocate(arena, patterns)
    wave.trail_cells = allocate(arena, trail)
    wave.trail_rows = allocate(arena, trail, words_for(patterns))


def link_cells(wave: Wave, board: Board) -> None:
    wave.neighbours.flat[:] = wave.cells
    list_neighbours(board.cells, wave.neighbours)
    for index in range(len(board.recipe.links)):
        direction = board.cells.directions + 2 * index
        for cell in range(wave.cells):
            wave.neighbours[cell][direction : direction + 2] = _image_of(board, board.recipe.links[index], cell)
    if len(board.job.drawn):
        for cell in range(wave.cells):
            if board.is_dead[cell]:
                _cut_off(wave, cell)


def _image_of(board: Board, link: Link, cell: int) -> int:
    along, length = coordinate(board.cells, cell, link.axis), length_of(board.sites, link.axis)
    image = length - board.settings.n - along if link.mirrors else along + length // 2
    return moved_to(board.cells, cell, link.axis, image % length_of(board.cells, link.axis))


def _cut_off(wave: Wave, cell: int) -> None:
    for direction in range(wave.directions):
        other = wave.neighbours[cell, direction]
        if other != wave.cells:
            wave.neighbours[cell, direction] = wave.neighbours[other, opposite(direction)] = wave.cells


def reset_wave(wave: Wave) -> None:
    """Returns to the start. In this first epoch every cell counts as saved already, since it is never undone."""
    wave.rows.flat[: len(wave.starts.flat)] = wave.starts.flat
    clear_queue(wave)
    wave.saved_in[:] = wave.epoch = 1
    wave.head = wave.tail = wave.trail_length = 0


@inlined
def enqueue(wave: Wave, cell: int) -> None:
    wave.queue[wave.tail & len(wave.queue) - 1] = cell
    wave.tail += 1 - wave.is_queued[cell]
    wave.is_queued[cell] = 1


@inlined
def dequeue(wave: Wave) -> int:
    cell = wave.queue[wave.head & len(wave.queue) - 1]
    wave.head += 1
    wave.is_queued[cell] = 0
    return cell


def clear_queue(wave: Wave) -> None:
    while wave.head != wave.tail:
        dequeue(wave)


@inlined
def begin_epoch(wave: Wave) -> None:
    assert wave.head == wave.tail
    if wave.epoch == _LAST_EPOCH:
        wave.saved_in[:] = wave.epoch = 0
    wave.epoch += 1
    wave.head = wave.tail = 0  # which keeps the queue within a few cache lines


@inlined
def has_room_for_an_epoch(wave: Wave) -> bool:
    return wave.trail_length + wave.cells < len(wave.trail_cells)


@inlined
def is_saved(wave: Wave, cell: int) -> bool:
    """Whether this epoch has put it on the trail."""
    return wave.saved_in[cell] == wave.epoch


@inlined
def save(wave: Wave, cell: int) -> None:
    """Must come before any change to a cell's row."""
    if not is_saved(wave, cell):
        wave.saved_in[cell] = wave.epoch
        wave.trail_cells[wave.trail_length] = cell
        wave.trail_rows[wave.trail_length] = wave.rows[cell]
        wave.trail_length += 1


def undo(wave: Wave, length: int) -> None:
    """Returns to when the trail had this length. The entries beyond it stay readable until the next change."""
    clear_queue(wave)
    wave.work += wave.trail_length - length
    while wave.trail_length > length:
        wave.trail_length -= 1
        wave.rows[wave.trail_cells[wave.trail_length]] = wave.trail_rows[wave.trail_length]


def clear_trail(wave: Wave) -> None:
    wave.trail_length = 0


def collapse(wave: Wave, cell: int, pattern: int) -> None:
    save(wave, cell)
    enqueue(wave, cell)
    wave.rows[cell] = 0
    add_pattern(wave.rows[cell], pattern)


def ban(wave: Wave, cell: int, pattern: int) -> None:
    assert count_patterns(wave.rows[cell]) > 1
    save(wave, cell)
    enqueue(wave, cell)
    remove_pattern(wave.rows[cell], pattern)


def reopen(wave: Wave, cell: int) -> None:
    save(wave, cell)
    wave.rows[cell] = wave.starts[cell]


def narrow(wave: Wave, cell: int, patterns: Array[int], keeping: bool) -> bool:
    """Keeps only these patterns of a cell, or else only the others. False if none is left."""
    row, flip, lost, left = wave.rows[cell], 0 if keeping else ~0, 0, 0
    for word in range(len(row)):
        lost |= row[word] & ~(patterns[word] ^ flip)
        left |= row[word] & (patterns[word] ^ flip)
    if lost:
        save(wave, cell)
        enqueue(wave, cell)
        for word in range(len(row)):
            row[word] &= patterns[word] ^ flip
    return left != 0
