"""Where each pattern's bit goes in a row, and the tables that propagation reads."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._kernel.faces import SPREADS, VECTOR, Runs
from .._kernel.state import BY_FACES, BY_PAIRS, BY_TABLE, Supports
from .._kernel.tables import GROUP
from .._model.rules import Flags, Indices, Joins, Rules

Words = NDArray[np.uint64]

_MOST_FOR_TABLES = 256  # patterns; past this the tables leave the processor's cache
_NO_TABLE = np.zeros((0, 0), np.uint64)
_NO_RUNS = Runs(_NO_TABLE, _NO_TABLE, _NO_TABLE, np.zeros((0, 3), np.int64))


@dataclass(frozen=True, eq=False)
class Layout:
    words: int  # in a lane
    bit_of: NDArray[np.uint32]  # [patterns, lanes]
    supports: Supports

    @property
    def row_words(self) -> int:
        return int(self.words * self.bit_of.shape[1])

    @functools.cached_property
    def pattern_at(self) -> NDArray[np.uint32]:
        patterns = np.zeros(self.row_words * 64, np.uint32)
        patterns[self.bit_of] = np.arange(len(self.bit_of))[:, None]
        return patterns

    def pack(self, options: Flags) -> Words:
        """[..., patterns] to [..., row words]."""
        bits = np.zeros((*options.shape[:-1], self.row_words * 64), bool)
        bits[..., self.bit_of] = options[..., None]
        return _to_words(bits)

    def unpack(self, rows: Words) -> Flags:
        first_lane = np.ascontiguousarray(rows[..., : self.words]).view(np.uint8)
        return np.unpackbits(first_lane, axis=-1, bitorder="little").view(bool)[..., self.bit_of[:, 0]]


@functools.lru_cache(maxsize=8)
def lay_out(rules: Rules) -> Layout:
    if len(rules.patterns) <= _MOST_FOR_TABLES:
        return by_table(rules)
    return by_faces(rules) if all(map(pairs_off, rules.joins)) else by_pairs(rules)


def pairs_off(joins: Joins) -> bool:
    """Whether each face fits at most one other."""
    return all(len(np.unique(faces)) == len(faces) for faces in joins.pairs.T)


def aligned(shape: tuple[int, ...]) -> Words:
    """Zeros that begin on a cache line, so that no vector straddles two. Untouched pages cost nothing."""
    count = int(np.prod(shape))
    spare = np.zeros(count + 8, np.uint64)
    first = -spare.ctypes.data // 8 % 8
    return spare[first : first + count].reshape(shape)


def per_byte(values: Words, combine: Callable[..., Any]) -> Words:
    """[bits, ...] to [bytes, 256, ...]: the values of each byte's set bits, combined."""
    values = values.reshape(-1, 8, 1, *values.shape[1:])
    table = aligned((len(values), 256, *values.shape[3:]))
    for bit in range(8):
        combine(table[:, : 1 << bit], values[:, bit], out=table[:, 1 << bit : 2 << bit])
    return table


def _to_words(bits: Flags) -> Words:
    return np.ascontiguousarray(np.packbits(bits, axis=-1, bitorder="little")).view(np.uint64)


def _in_order(rules: Rules) -> NDArray[np.uint32]:
    return np.arange(len(rules.patterns), dtype=np.uint32).reshape(-1, 1).copy()


def _allowed(rules: Rules, words: int) -> Words:
    """[directions, patterns, words]"""
    tables = (table for joins in rules.joins for follows in [joins.table()] for table in (follows.T, follows))
    return np.stack([_to_words(np.pad(table, [(0, 0), (0, words * 64 - len(table))])) for table in tables])


def by_table(rules: Rules) -> Layout:
    patterns = len(rules.patterns)
    words = next(words for words in (1, 2, 4) if words * 64 >= patterns)
    allowed = _allowed(rules, words)
    allowed = np.pad(allowed, [(0, -len(allowed) % GROUP), (0, -patterns % 8), (0, 0)])
    grouped = allowed.reshape(-1, GROUP, allowed.shape[1], words).swapaxes(1, 2).reshape(-1, GROUP * words)
    table = per_byte(grouped, np.bitwise_or).reshape(-1, GROUP * words)
    return Layout(words, _in_order(rules), Supports(BY_TABLE, table, _NO_RUNS))


def by_pairs(rules: Rules) -> Layout:
    words = _whole_vectors(len(rules.patterns))
    return Layout(words, _in_order(rules), Supports(BY_PAIRS, _allowed(rules, words).reshape(-1, words), _NO_RUNS))


def _whole_vectors(bits: int) -> int:
    return -(-bits // (64 * VECTOR)) * VECTOR


def by_faces(rules: Rules) -> Layout:
    run_of = [_runs_of_patterns(joins) for joins in rules.joins]
    lengths = [np.max([np.bincount(side, minlength=sides.max() + 1) for side in sides], axis=0) for sides in run_of]
    firsts = [_place_runs(length) for length in lengths]
    words = _whole_vectors(max(int((first + length).max()) for first, length in zip(firsts, lengths, strict=True)))
    lanes = [first[side] + _count_off(side) for first, sides in zip(firsts, run_of, strict=True) for side in sides]
    bit_of = np.stack(lanes, axis=1) + np.arange(len(lanes)) * words * 64

    run_at = np.full((len(firsts), words * 64 + 64), -1)  # for each bit of a lane, and a margin
    long = []
    for axis, (first, length) in enumerate(zip(firsts, lengths, strict=True)):
        for run, (begin, end) in enumerate(zip(first, first + length, strict=True)):
            if end - begin > 64:
                long.append((axis, begin // 64, -(-end // 64)))
            else:
                run_at[axis, begin:end] = run

    def same_run(distance: int) -> Flags:
        same: Flags = (run_at >= 0) & (run_at == np.roll(run_at, -distance, axis=1))
        return same[:, :-64]

    used = run_at[:, :-64] >= 0
    spreads = _to_words(np.stack([same_run(1 << step) for step in range(SPREADS)], axis=1)).reshape(-1, words)
    tops, bottoms = (_to_words(used & ~same_run(distance)) for distance in (1, -1))
    runs = Runs(tops, bottoms, spreads, np.array(long, np.int64).reshape(-1, 3))
    return Layout(words, bit_of.astype(np.uint32), Supports(BY_FACES, _NO_TABLE, runs))


def _runs_of_patterns(joins: Joins) -> Indices:
    """[2, patterns] for the lanes behind and ahead. Faces that fit nothing share a last run on each side."""
    runs = []
    for side, (faces, paired) in enumerate([(joins.behind, joins.pairs[:, 1]), (joins.ahead, joins.pairs[:, 0])]):
        run_of_face = np.full(faces.max() + 1, len(paired) + side)
        run_of_face[paired] = np.arange(len(paired))
        runs.append(run_of_face[faces])
    return np.array(runs)


def _place_runs(lengths: Indices) -> Indices:
    """The first bit of each run. Longest first, each goes in the fullest word that has room for all of it."""
    firsts, words = np.zeros_like(lengths), 0
    with_room: list[list[int]] = [[] for _ in range(65)]  # words, by their free bits
    for run in np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]:
        length = int(lengths[run])
        room = next((room for room in range(length, 64) if with_room[room]), 64)
        word = with_room[room].pop() if room < 64 else words
        words = max(words, word + -(-length // 64))
        firsts[run] = word * 64 + 64 - room
        with_room[max(room - length, 0)].append(word)
    return firsts


def _count_off(groups: Indices) -> Indices:
    """Numbers the members of each group from 0."""
    order = np.argsort(groups, kind="stable")
    places = np.empty_like(groups)
    places[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return places
