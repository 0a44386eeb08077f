"""Arc consistency: each cell keeps only the patterns that its neighbours *support*.

Up to 256 patterns, a table gives the support of each byte of a row. Past that the table would leave the processor's
cache, so support is gathered from the recipe's pieces, at a cost that follows the options left and not the patterns.
"""

from collections.abc import Callable

from .._abi.recipe import Piece, Recipe
from .._abi.structs import U8, U32, Array, Struct, Table
from .primitives import (
    Arena,
    allocate,
    any_bit,
    byte_of,
    inlined,
    load,
    lowest_bit,
    no_bits,
    nonzero_bytes,
    population,
    store,
    without_lowest_bit,
)
from .rows import list_patterns
from .wave import GROUP, NO_CELL, Wave, dequeue, enqueue, save

_VECTOR = 4  # words


class Propagator(Struct):
    supports: Table[int]  # [padded directions, words] what one row allows on each side of it
    table: Table[int]  # [groups × bytes × 256, GROUP × words] what the patterns in one byte of a row allow
    scratch: Array[int]  # [GROUP × words]
    first_pieces: Table[U32]
    pieces: Array[Piece]
    listed: Array[U32]  # [pieces + 1] scratch
    is_listed: Array[U8]  # [pieces] all zero between visits
    last_row: Array[int]  # that `supports` was gathered for


def lay_out_propagator(propagator: Propagator, arena: Arena, recipe: Recipe, wave: Wave) -> None:
    words, groups = wave.rows.width, wave.neighbours.width // GROUP
    propagator.first_pieces, propagator.pieces = recipe.first_pieces, recipe.pieces
    propagator.supports = allocate(arena, wave.neighbours.width, words)
    propagator.listed = allocate(arena, len(recipe.pieces) + 1)
    propagator.is_listed = allocate(arena, len(recipe.pieces))
    propagator.last_row = allocate(arena, words)
    if words <= _VECTOR:
        propagator.table = allocate(arena, groups * _bytes_used(wave) * 256, GROUP * words)
        propagator.scratch = allocate(arena, GROUP * words)


@inlined
def _bytes_used(wave: Wave) -> int:
    return wave.patterns + 7 >> 3


def prepare_propagator(propagator: Propagator, wave: Wave) -> None:
    """An entry of the table is that of its highest bit, joined with that of the bits below."""
    table, width = propagator.table, propagator.table.width
    if not len(table):
        return
    for pattern in range(wave.patterns):
        supports, bit = support_of_pattern(propagator, pattern).flat, 1 << (pattern & 7)
        for group in range(wave.neighbours.width // GROUP):
            first = (group * _bytes_used(wave) + (pattern >> 3)) * 256
            for lower in range(first, first + bit):
                for word in range(0, width, _VECTOR):
                    both = load(table[lower], word, _VECTOR) | load(supports, group * width + word, _VECTOR)
                    store(table[lower + bit], word, both)


def support_of_pattern(propagator: Propagator, pattern: int) -> Table[int]:
    """Until the next call, like the next."""
    propagator.supports.flat[:] = propagator.last_row[:] = 0
    propagator.last_row[pattern >> 6] = 1 << (pattern & 63)
    for first in propagator.first_pieces[pattern]:
        for piece in propagator.pieces[first:]:
            propagator.supports.flat[piece.word] |= piece.patterns
            if not piece.goes_on:
                break
    return propagator.supports


@inlined
def support_of_row(propagator: Propagator, wave: Wave, row: Array[int]) -> Table[int]:
    wave.work += len(row) >> 2
    differences = 0
    for word in range(len(row)):
        differences |= row[word] ^ propagator.last_row[word]
        propagator.last_row[word] = row[word]
    if differences:  # seldom at the start, when rows are fullest
        _gather(propagator, wave, row)
    return propagator.supports


def _gather(propagator: Propagator, wave: Wave, row: Array[int]) -> None:
    """Patterns share runs, which are of unpredictable length. So each piece lists the next without a branch."""
    listed, is_listed, supports, count, done = propagator.listed, propagator.is_listed, propagator.supports.flat, 0, 0
    for pattern in list_patterns(row, wave.options):
        firsts = propagator.first_pieces[pattern]
        for axis in range(0, len(firsts), 2):
            for index in firsts[axis], firsts[axis + 1]:
                listed[count] = index
                count += 1 - is_listed[index]
                is_listed[index] = 1
    supports[:] = 0
    while done < count:
        index = listed[done]
        piece, is_listed[index] = propagator.pieces[index], 0
        supports[piece.word] |= piece.patterns
        listed[count] = index + 1
        count += piece.goes_on
        done += 1
    wave.work += count >> 4


def propagate(propagator: Propagator, wave: Wave, until: int) -> int:
    """Runs until the queue is empty or that much work is done. Returns the cell that was emptied, if any."""
    if wave.rows.width == 1:
        return _by_table_of_one(propagator, wave, until)
    if wave.rows.width == 2:
        return _by_table_of_two(propagator, wave, until)
    if wave.rows.width == 4:
        return _by_table_of_four(propagator, wave, until)
    return _by_pieces(propagator, wave, until)


def _by_pieces(propagator: Propagator, wave: Wave, until: int) -> int:
    while wave.head != wave.tail and wave.work < until:
        cell = dequeue(wave)
        supports = support_of_row(propagator, wave, wave.rows[cell])
        for direction in range(wave.directions):
            if not _keep_supported(wave, wave.neighbours[cell, direction], supports[direction]):
                return wave.neighbours[cell, direction]
    return NO_CELL


@inlined
def _keep_supported(wave: Wave, cell: int, support: Array[int]) -> bool:
    """False if that removes the cell's last pattern."""
    row, lost, left = wave.rows[cell], no_bits(_VECTOR), 0
    for word in range(0, len(row), _VECTOR):
        before = load(row, word, _VECTOR)
        lost = lost | before ^ (before & load(support, word, _VECTOR))
    if not any_bit(lost):
        return True
    save(wave, cell)
    for word in range(0, len(row), _VECTOR):
        after = load(row, word, _VECTOR) & load(support, word, _VECTOR)
        store(row, word, after)
        left += population(after)
    if left <= wave.reach:
        enqueue(wave, cell)
    return left > 0


def _by_table(words: int) -> Callable[[Propagator, Wave, int], int]:
    """Whether a neighbour changes is close to a coin toss, so the loop does not branch on it.

    It always writes the neighbour, a trail entry and a queue entry, and moves the cursors only if they count.
    """
    group_words = GROUP * words

    def by_table(propagator: Propagator, wave: Wave, until: int) -> int:
        table, supports, rows, neighbours = propagator.table.flat, propagator.scratch, wave.rows.flat, wave.neighbours
        queue, is_queued, saved_in, ring = wave.queue, wave.is_queued, wave.saved_in, len(wave.queue) - 1
        head, tail, length, epoch, reach = wave.head, wave.tail, wave.trail_length, wave.epoch, wave.reach
        stop, conflict, used = head + until - wave.work, NO_CELL, _bytes_used(wave)
        while head != tail and head < stop and conflict == NO_CELL:
            cell = queue[head & ring]
            head += 1
            is_queued[cell] = 0
            for group in range(neighbours.width >> 2):
                support = no_bits(group_words)
                pending = nonzero_bytes(load(rows, cell * words, words))
                while pending:
                    byte, pending = lowest_bit(pending), without_lowest_bit(pending)
                    entry = (group * used + byte) * 256 + byte_of(rows, cell * words * 8 + byte)
                    support = support | load(table, entry * group_words, group_words)
                store(supports, 0, support)
                for direction in range(GROUP):
                    other = neighbours[cell, group * GROUP + direction]
                    before = load(rows, other * words, words)
                    after = before & load(supports, direction * words, words)
                    store(rows, other * words, after)
                    left = population(after)
                    changed = left != population(before)
                    wave.trail_cells[length] = other
                    store(wave.trail_rows.flat, length * words, before)
                    saved = saved_in[other]
                    length += changed & (saved != epoch)
                    saved_in[other] = max(saved, epoch * changed)
                    queue[tail & ring] = other
                    telling = changed & (left <= reach)
                    tail += telling > is_queued[other]
                    is_queued[other] |= telling
                    if changed & (left == 0):
                        conflict = other
        wave.work += head - wave.head
        wave.head, wave.tail, wave.trail_length = head, tail, length
        return conflict

    return by_table


_by_table_of_one, _by_table_of_two, _by_table_of_four = map(_by_table, (1, 2, 4))
