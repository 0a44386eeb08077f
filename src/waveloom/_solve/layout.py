"""Sets of patterns as rows of bits, and the tables that propagation reads."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._kernel.faces import VECTOR, Faces
from .._kernel.tables import WIDTHS
from .._kernel.wave import GROUP
from .._model.rules import Flags, Indices, Rules

Words = NDArray[np.uint64]

_NO_TABLE = np.zeros((0, 0, 0, 0), np.uint64)


@dataclass(frozen=True, eq=False)
class Layout:
    """Has either a table or pieces."""

    patterns: int
    words: int  # in a row
    table: Words
    first_piece: NDArray[np.uint32]
    places: NDArray[np.uint32]
    masks: Words

    def pack(self, options: Flags) -> Words:
        """[..., patterns] to [..., words]."""
        return _to_words(options, self.words)

    def unpack(self, rows: Words) -> Flags:
        return np.unpackbits(rows.view(np.uint8), axis=-1, count=self.patterns, bitorder="little").view(bool)

    def faces(self) -> Faces:
        """With scratch for one search."""
        pieces = len(self.masks)
        scratch = np.zeros(pieces, np.uint8), np.zeros(pieces + 1, np.uint32), aligned((self.words,))
        return Faces(self.first_piece, self.places, self.masks, *scratch)


@functools.lru_cache(maxsize=8)
def lay_out(rules: Rules) -> Layout:
    """Past the widest table, tables would leave the processor's cache."""
    return by_table(rules) if len(rules.patterns) <= 64 * WIDTHS[-1] else by_faces(rules)


def aligned(shape: tuple[int, ...]) -> Words:
    """Zeros that begin on a cache line, so that no vector straddles two. Untouched pages cost nothing."""
    count = math.prod(shape)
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


def _to_words(bits: Flags, words: int) -> Words:
    packed = np.zeros((*bits.shape[:-1], 8 * words), np.uint8)
    packed[..., : (bits.shape[-1] + 7) // 8] = np.packbits(bits, axis=-1, bitorder="little")
    return packed.view(np.uint64)


def by_table(rules: Rules) -> Layout:
    patterns = len(rules.patterns)
    words = next(words for words in WIDTHS if words * 64 >= patterns)
    tables = [table for joins in rules.joins for follows in [joins.table()] for table in (follows.T, follows)]
    allowed = np.pad(_to_words(np.array(tables), words), [(0, -len(tables) % GROUP), (0, -patterns % 8), (0, 0)])
    grouped = allowed.reshape(-1, GROUP, allowed.shape[1], words).swapaxes(1, 2).reshape(-1, GROUP * words)
    table = per_byte(grouped, np.bitwise_or).reshape(len(allowed) // GROUP, -1, 256, GROUP * words)
    return Layout(patterns, words, table, np.zeros((0, 0), np.uint32), np.zeros(0, np.uint32), np.zeros(0, np.uint64))


def by_faces(rules: Rules) -> Layout:
    patterns = len(rules.patterns)
    words = -(-patterns // (64 * VECTOR)) * VECTOR
    first_piece, places = [], []
    masks: list[Words] = []
    for direction in range(2 * len(rules.joins)):
        near, far, pairs = rules.joins[direction // 2].towards(direction)
        face, word, mask = _pieces(near, far, pairs, words)
        first_piece.append(sum(map(len, masks)) + np.searchsorted(face, near))
        places.append(2 * (direction * words + word) + np.append(face[1:] == face[:-1], False))
        masks.append(mask)
    firsts = np.stack(first_piece, axis=1).astype(np.uint32)
    return Layout(patterns, words, _NO_TABLE, firsts, np.concatenate(places).astype(np.uint32), np.concatenate(masks))


def _pieces(near: Indices, far: Indices, pairs: Indices, words: int) -> tuple[Indices, Indices, Words]:
    """Face, word and mask of what each near face allows, by face. One that allows nothing has an empty piece."""
    by_face = np.argsort(far, kind="stable")
    counts = np.bincount(far)[pairs[:, 1]]
    firsts = np.searchsorted(far[by_face], pairs[:, 1]) - (np.cumsum(counts) - counts)
    allowed = by_face[np.repeat(firsts, counts) + np.arange(counts.sum())]
    dead_ends = np.setdiff1d(near, pairs[:, 0])
    slots = np.concatenate([np.repeat(pairs[:, 0], counts) * words + allowed // 64, dead_ends * words])
    slots, slot_of = np.unique(slots, return_inverse=True)
    masks = np.zeros(len(slots), np.uint64)
    np.bitwise_or.at(masks, slot_of[: len(allowed)], np.uint64(1) << (allowed % 64).astype(np.uint64))
    return slots // words, slots % words, masks
