"""Which cell is decided next: a priority queue on each cell's entropy, option count or position.

The queue is a tournament tree with a wide fan, so a node is one vector minimum. Ranking a cell only
marks its block of siblings as stale; the forty or so cells that a decision changes share few blocks.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .bits import count_bits, item, least
from .chance import scramble
from .exact import log2_of
from .jit import Scalars, compiled, inlined
from .wave import Wave

ENTROPY, FEWEST, SCANLINE = range(3)
FAN = 32
DECIDED = 0xFFFFFFFF  # the key of a cell with one pattern left
NO_CELL = -1
WEIGHT_BITS = 26  # all weights together stay under 2**26
WEIGHT_LOG_SCALE = 128  # so the sum of w × log2(w) × 128 fits in the 38 bits above them
ENTROPY_SCALE = 1 << 26  # key units in one bit of entropy
OPTION_SCALE = 1 << 16  # and in one option


class Ranking(Scalars):
    order: int
    noise: int  # keys get up to this much added, to break ties
    salt: np.uint64
    undecided: int  # cells
    stale: int  # blocks


class Agenda(NamedTuple):
    keys: NDArray[np.uint32]  # [blocks, FAN]; node i is the least of block i + 1, and the last nodes are the cells
    first_leaf: int  # the node of cell 0
    stale_blocks: NDArray[np.uint32]  # [2 × blocks + 8]
    is_stale: NDArray[np.uint8]  # [blocks]
    byte_sums: NDArray[np.uint64]  # [row bytes, 256] weights, with their w × log2(w) above, of a byte's patterns
    ranking: Ranking


@inlined
def _entropy(sums: np.uint64) -> float:
    total = sums & np.uint64((1 << WEIGHT_BITS) - 1)
    return float(log2_of(total) - np.int64(sums >> np.uint64(WEIGHT_BITS)) / (np.int64(total) * WEIGHT_LOG_SCALE))


@inlined
def _key(agenda: Agenda, wave: Wave, cell: int) -> int:
    rows, byte_sums, ranking = wave.rows, agenda.byte_sums, agenda.ranking
    options, sums = 0, np.uint64(0)
    for word in range(rows.shape[1]):
        bits = rows[cell, word]
        options += count_bits(bits)
        if ranking.order == ENTROPY:
            for byte in range(8):
                sums += item(byte_sums, (word * 8 + byte) * 256 + np.uint8(bits >> np.uint64(8 * byte)))
    if ranking.order == SCANLINE:
        key = np.int64(cell)
    else:
        noise = (np.int64(scramble(ranking.salt + np.uint64(cell)) >> np.uint64(32)) * ranking.noise) >> 32
        if ranking.order == FEWEST:
            key = options * OPTION_SCALE + noise
        else:
            key = np.int64((_entropy(sums) + 1) * ENTROPY_SCALE) + noise
    return int(key) | DECIDED * (options == 1)


@inlined
def _set_node(agenda: Agenda, node: int, key: int) -> None:
    block = np.uint32(node) // np.uint32(FAN)
    agenda.keys[block, node & (FAN - 1)] = key
    agenda.stale_blocks[np.uint32(agenda.ranking.stale)] = block
    agenda.ranking.stale += not agenda.is_stale[block]
    agenda.is_stale[block] = True


@compiled
def rank(agenda: Agenda, wave: Wave, cells: NDArray[np.uint32], first: int, end: int) -> None:
    """Brings the keys of `cells[first:end]` up to date."""
    keys, ranking = agenda.keys, agenda.ranking
    for index in range(first, end):
        cell = cells[np.uint32(index)]
        key, node = _key(agenda, wave, cell), agenda.first_leaf + cell
        ranking.undecided += (key != DECIDED) - (keys[np.uint32(node) // np.uint32(FAN), node & (FAN - 1)] != DECIDED)
        _set_node(agenda, node, key)


@compiled
def next_cell(agenda: Agenda) -> int:
    """The undecided cell with the least key."""
    keys, ranking, done = agenda.keys, agenda.ranking, 0
    while done < ranking.stale:
        block = agenda.stale_blocks[done]
        agenda.is_stale[block] = False
        if block:
            _set_node(agenda, block - 1, least(keys, block * FAN, FAN))
        done += 1
    ranking.stale = 0
    key, node = least(keys, 0, FAN), -1
    if key == DECIDED:
        return NO_CELL
    while node < agenda.first_leaf:
        block, child = node + 1, 0
        while keys[block, child] != key:
            child += 1
        node = block * FAN + child
    return node - agenda.first_leaf
