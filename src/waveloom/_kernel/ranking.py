"""Which cell is decided next: a priority queue on each cell's entropy, number of options, or position.

The queue is a tournament tree with a wide fan, so a node is one vector minimum. Ranking a cell only marks its block of
siblings as stale; the forty or so cells that a decision changes share few blocks.
"""

from .._abi.recipe import ENTROPY, FEWEST, SCANLINE, WEIGHT_BITS, WEIGHT_LOG_SCALE, Recipe
from .._abi.structs import U8, U32, Array, Struct
from .logarithms import log2_of
from .primitives import Arena, allocate, byte_of, inlined, least, unsigned_shift, wrapping_add
from .random import scramble
from .rows import count_patterns
from .wave import NO_CELL, Wave

_FAN_BITS = 5
_FAN = 1 << _FAN_BITS
_BATCH = 256  # cells
_DECIDED = 0xFFFFFFFF  # the key of a cell with one pattern left
_ENTROPY_SCALE = 1 << 26  # key units in one bit of entropy
_OPTION_SCALE = 1 << 16  # and in one option


class Ranking(Struct):
    order: int
    noise: int  # keys get up to this much added, to break ties
    salt: int
    byte_sums: Array[int]  # [row bytes × 256] the weights of a byte's patterns, with their w × log2(w) above
    keys: Array[U32]  # node i is the least of block i + 1, and the last nodes are the cells
    first_leaf: int  # the node of cell 0
    undecided: int  # cells
    batch: Array[U32]  # scratch
    stale_blocks: Array[U32]
    stale: int
    is_stale: Array[U8]  # [blocks]


def lay_out_ranking(ranking: Ranking, arena: Arena, wave: Wave) -> None:
    ranking.first_leaf = inner = (wave.cells - 2) // (_FAN - 1) if wave.cells > _FAN else 0
    ranking.byte_sums = allocate(arena, (wave.patterns + 31) // 32 * 4 * 256)
    ranking.batch = allocate(arena, _BATCH)
    ranking.keys = allocate(arena, (inner + 1) * _FAN)
    ranking.stale_blocks = allocate(arena, 2 * inner + 10)
    ranking.is_stale = allocate(arena, inner + 1)


def prepare_ranking(ranking: Ranking, recipe: Recipe) -> None:
    ranking.keys[:] = _DECIDED
    for pattern in range(len(recipe.weights)):
        sums, bit = ranking.byte_sums[(pattern >> 3) * 256 :], 1 << (pattern & 7)
        own = recipe.weights[pattern] | recipe.weight_logs[pattern] << WEIGHT_BITS
        for lower in range(bit):
            sums[lower + bit] = wrapping_add(sums[lower], own)


def set_order(ranking: Ranking, order: int, noise: float, salt: int) -> None:
    """Every cell must then be ranked again."""
    ranking.order, ranking.salt = order, salt
    if order != FEWEST:
        ranking.noise = int(noise * _ENTROPY_SCALE)
    else:  # less than one option's worth would break no more ties
        ranking.noise = int(max(noise, 1.0) * _OPTION_SCALE) if noise > 0 else 0


@inlined
def _entropy(ranking: Ranking, row: Array[int]) -> float:
    sums, byte_sums = 0, ranking.byte_sums
    for half in range(0, len(byte_sums) >> 8, 4):
        for byte in range(4):
            sums = wrapping_add(sums, byte_sums[(half + byte) * 256 + byte_of(row, half + byte)])
    total = sums & (1 << WEIGHT_BITS) - 1
    return log2_of(total) - unsigned_shift(sums, WEIGHT_BITS) / (total * WEIGHT_LOG_SCALE)


@inlined
def _key(ranking: Ranking, row: Array[int], cell: int) -> int:
    """Of an undecided cell."""
    if ranking.order == SCANLINE:
        return cell
    noise = unsigned_shift(scramble(wrapping_add(ranking.salt, cell)), 32) * ranking.noise >> 32
    if ranking.order == ENTROPY:
        return int((_entropy(ranking, row) + 1) * _ENTROPY_SCALE) + noise
    return count_patterns(row) * _OPTION_SCALE + noise


@inlined
def _set_node(ranking: Ranking, node: int, key: int) -> None:
    block = node >> _FAN_BITS
    ranking.keys[node] = key
    ranking.stale_blocks[ranking.stale] = block
    ranking.stale += 1 - ranking.is_stale[block]
    ranking.is_stale[block] = 1


def rank(ranking: Ranking, wave: Wave, cells: Array[U32]) -> None:
    """Brings their keys up to date. Which are decided is hard to predict, so a first pass sorts them out."""
    for first in range(0, len(cells), _BATCH):
        batch, count = cells[first : min(first + _BATCH, len(cells))], 0
        for cell in batch:
            options, node = count_patterns(wave.rows[cell]), ranking.first_leaf + cell
            assert options > 0
            ranking.undecided -= ranking.keys[node] != _DECIDED
            _set_node(ranking, node, _DECIDED)
            ranking.batch[count] = cell
            count += options > 1
        for cell in ranking.batch[:count]:
            node = ranking.first_leaf + cell
            ranking.undecided += ranking.keys[node] == _DECIDED
            ranking.keys[node] = _key(ranking, wave.rows[cell], cell)


def next_cell(ranking: Ranking) -> int:
    """The undecided cell with the least key, if any."""
    keys, done = ranking.keys, 0
    while done < ranking.stale:
        block = ranking.stale_blocks[done]
        ranking.is_stale[block] = 0
        if block:
            _set_node(ranking, block - 1, least(keys, block * _FAN, _FAN))
        done += 1
    ranking.stale = 0
    key, node = least(keys, 0, _FAN), -1
    if key == _DECIDED:
        return NO_CELL
    while node < ranking.first_leaf:
        node = (node + 1) * _FAN
        while keys[node] != key:
            node += 1
    return node - ranking.first_leaf
