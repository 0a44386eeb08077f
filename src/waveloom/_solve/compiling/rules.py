"""The sections that hold the model."""

import functools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._abi import recipe as abi
from ..._abi.exact import biases_of, log2, power
from ..._abi.structs import dtype_of
from ..._model.rules import Indices, Rules


@functools.lru_cache(maxsize=8)
def rule_sections(rules: Rules) -> dict[str, Any]:
    """Patterns that show the same face in a direction allow the same neighbours there, so they share their pieces."""
    words, firsts, runs = abi.words_for(len(rules.patterns)), [], list[NDArray[Any]]()
    for direction in range(2 * len(rules.joins)):
        near, far, pairs = rules.joins[direction // 2].towards(direction)
        face, word, patterns = _pieces(near, far, pairs, words)
        firsts.append(sum(map(len, runs)) + np.searchsorted(face, near))
        runs.append(run := np.zeros(len(face), dtype_of(abi.Piece)))
        run["patterns"], run["word"] = patterns.view(np.int64), direction * words + word
        run["goes_on"][:-1] = face[1:] == face[:-1]
    sections = {"shown": rules.shown, "first_pieces": np.stack(firsts, axis=1), "pieces": np.concatenate(runs)}
    if rules.ground is not None:
        sections["ground"] = rules.ground
    for name, counts in zip(("usual_heights", "tall_heights"), rules.heights or (), strict=False):
        sections[name] = np.where(counts > 0, biases_of(counts / rules.weights), abi.NEVER)
    return sections


def _pieces(near: Indices, far: Indices, pairs: Indices, words: int) -> tuple[Indices, Indices, NDArray[np.uint64]]:
    """Face, word and bits of what each near face allows, by face. One that allows nothing has an empty piece."""
    by_face = np.argsort(far, kind="stable")
    counts = np.bincount(far)[pairs[:, 1]]
    firsts = np.searchsorted(far[by_face], pairs[:, 1]) - (np.cumsum(counts) - counts)
    allowed = by_face[np.repeat(firsts, counts) + np.arange(counts.sum())]
    dead_ends = near[~np.isin(near, pairs[:, 0])]
    slots = np.concatenate([np.repeat(pairs[:, 0], counts) * words + allowed // 64, dead_ends * words])
    slots, slot_of = np.unique(slots, return_inverse=True)
    bits = np.zeros(len(slots), np.uint64)
    np.bitwise_or.at(bits, slot_of[: len(allowed)], np.uint64(1) << (allowed % 64).astype(np.uint64))
    return slots // words, slots % words, bits


@functools.lru_cache(maxsize=8)
def weight_sections(rules: Rules, rarity: float) -> dict[str, Any]:
    shares, usable = np.zeros_like(rules.weights), rules.weights > 0
    shares[usable] = power(rules.weights[usable], 1 - rarity)
    spare = (1 << abi.WEIGHT_BITS) - 1 - len(shares)
    weights = np.floor(shares * (spare / (math.fsum(shares) or 1))).clip(min=1)
    return {
        "frequencies": np.where(usable, (rules.weights / (math.fsum(rules.weights) or 1)).clip(min=1e-30), 0),
        "weights": weights.astype(np.uint32),
        "weight_logs": np.rint(weights * log2(weights) * abi.WEIGHT_LOG_SCALE).astype(np.int64),
    }
