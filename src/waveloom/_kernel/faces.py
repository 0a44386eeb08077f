"""Propagation for any number of patterns, at a cost that follows the options left, not the patterns.

Patterns that show the same face in a direction allow the same neighbours there. A face's neighbours
are a short run of *pieces*, each of which is one word of a bit set.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .bits import any_bit, empty, item, load, population, store
from .jit import compiled, inlined
from .wave import NO_CONFLICT, Wave, dequeue, enqueue, list_options, save

VECTOR = 4  # words; a row is a whole number of vectors


class Faces(NamedTuple):
    first_piece: NDArray[np.uint32]  # [patterns, directions] of the face that each shows
    places: NDArray[np.uint32]  # [pieces] twice its word in `wave.supports`, plus 1 if the run goes on
    masks: NDArray[np.uint64]  # [pieces]
    listed: NDArray[np.uint8]  # [pieces] scratch, all zero between visits
    pieces: NDArray[np.uint32]  # [pieces + 1] scratch
    last_row: NDArray[np.uint64]  # [words] the row that `wave.supports` was gathered for


@inlined
def _is_last_row(wave: Wave, faces: Faces, cell: int) -> bool:
    """True of nearly every cell at the start, when rows are fullest."""
    words, differences = wave.rows.shape[1], empty(VECTOR)
    for word in range(0, words, VECTOR):
        row = load(wave.rows, cell * words + word, VECTOR)
        differences = differences | row ^ load(faces.last_row, word, VECTOR)
        store(faces.last_row, word, row)
    return not any_bit(differences)


@compiled
def _gather(wave: Wave, faces: Faces, cell: int) -> None:
    """Runs are of unpredictable length, so each piece lists the next without a branch."""
    options, supports = wave.options, wave.supports
    first_piece, places, masks, listed, pieces = (
        faces.first_piece,
        faces.places,
        faces.masks,
        faces.listed,
        faces.pieces,
    )
    directions, count, done = first_piece.shape[1], 0, 0
    for option in range(list_options(wave, wave.rows[cell])):
        for axis in range(0, directions, 2):
            for direction in range(2):
                piece = item(first_piece, options[option] * directions + axis + direction)
                pieces[np.uint32(count)] = piece
                count += 1 - listed[piece]
                listed[piece] = 1
    for word in range(len(supports)):
        supports[word] = 0
    while done < count:
        piece = item(pieces, done)
        listed[piece] = 0
        place = places[piece]
        supports[place >> np.uint32(1)] |= masks[piece]
        pieces[np.uint32(count)] = piece + 1
        count += place & 1
        done += 1
    wave.at.work += count >> 4


@inlined
def gather_by_faces(wave: Wave, faces: Faces, cell: int) -> None:
    """Fills `wave.supports`."""
    wave.at.work += wave.rows.shape[1] >> 2
    if not _is_last_row(wave, faces, cell):
        _gather(wave, faces, cell)


@inlined
def _narrow(wave: Wave, cell: int, direction: int) -> bool:
    """Keeps the cell's patterns that are supported from a direction. False if that removes the last."""
    rows, supports, words = wave.rows, wave.supports, wave.rows.shape[1]
    lost, left = empty(VECTOR), 0
    for word in range(0, words, VECTOR):
        row = load(rows, cell * words + word, VECTOR)
        lost = lost | row ^ (row & load(supports, direction * words + word, VECTOR))
    if not any_bit(lost):
        return True
    save(wave, cell)
    for word in range(0, words, VECTOR):
        row = load(rows, cell * words + word, VECTOR) & load(supports, direction * words + word, VECTOR)
        store(rows, cell * words + word, row)
        left += population(row)
    if left <= wave.at.reach:
        enqueue(wave, cell)
    return left > 0


@compiled
def propagate_by_faces(wave: Wave, faces: Faces) -> int:
    at = wave.at
    while at.head != at.tail and at.work < at.pause_at:
        cell = dequeue(wave)
        gather_by_faces(wave, faces, cell)
        for direction in range(faces.first_piece.shape[1]):
            if not _narrow(wave, wave.neighbours[cell, direction], direction):
                return int(wave.neighbours[cell, direction])
    return NO_CONFLICT
