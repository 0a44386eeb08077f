"""Pairs that a recipe allows or bans, whatever the sample shows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from .._errors import BadInput
from .._grid import ORIENTATIONS
from .rules import Flags, Heights, Joins, Rules
from .tileset import Pair


def with_exceptions(rules: Rules, pairs: Sequence[Pair]) -> Rules:
    """Of a learnt model. A later pair wins."""
    if rules.n == 1:
        return _with_pairs(rules, pairs)
    if any(pair.touch for pair in pairs):
        raise BadInput(
            "only the adjacent model can allow a pair that the sample lacks. Draw it, or use --model adjacent."
        )
    kept = np.ones(len(rules.patterns), bool)
    for axis, firsts, seconds, _ in _turned(rules, pairs):
        lines = rules.patterns.swapaxes(1, -1 - axis)
        kept &= ~(firsts[lines[:, :-1]] & seconds[lines[:, 1:]]).reshape(len(kept), -1).any(axis=1)
    if not kept.any():
        raise BadInput("every window of the sample has a pair that they ban. Ban fewer.")
    return _with_only(rules, kept)


def _turned(rules: Rules, pairs: Sequence[Pair]) -> Iterator[tuple[int, Flags, Flags, bool]]:
    """Each pair's axis and tiles, in each orientation that the sample was learnt in."""
    ways = [way for way in ORIENTATIONS[: rules.symmetry] if not (way.turns and rules.is_upright)]
    images = [rules.images(way) for way in ways]
    for pair in pairs:
        ends = [rules.vocabulary.tiles([name])[:-1] for name in (pair.first, pair.second)]
        for way, image in zip(ways, images, strict=True):
            first, second = (np.isin(np.arange(len(image)), image[end]) for end in ends)
            axis, forwards = divmod(way.of_direction(2 * pair.axis + 1), 2)
            yield (axis, first, second, pair.touch) if forwards else (axis, second, first, pair.touch)


def _with_pairs(rules: Rules, pairs: Sequence[Pair]) -> Rules:
    follows = [joins.table() for joins in rules.joins]
    for axis, firsts, seconds, touch in _turned(rules, pairs):
        follows[axis][np.ix_(firsts, seconds)] = touch
    contacts = tuple(seen[table[seen[:, 0], seen[:, 1]]] for seen, table in zip(rules.contacts, follows, strict=True))
    return replace(rules, joins=tuple(map(Joins.of_table, follows)), contacts=contacts)


def _with_only(rules: Rules, kept: Flags) -> Rules:
    return replace(
        rules,
        patterns=rules.patterns[kept],
        weights=rules.weights[kept],
        joins=tuple(Joins.of_equal_faces(joins.behind[kept], joins.ahead[kept]) for joins in rules.joins),
        ground=None if rules.ground is None else rules.ground[:, kept],
        heights=rules.heights and Heights(*(counts[:, kept] for counts in rules.heights)),
        origins={name: patterns[kept] for name, patterns in rules.origins.items()},
    )
