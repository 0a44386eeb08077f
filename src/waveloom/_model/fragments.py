"""Patterns that let a prefab hold what the model lacks.

A *fragment* is one window of a prefab. Towards the prefab's other windows it has faces that nothing else has, so one
fragment forces all the rest. Outwards it has the faces of the model.
"""

import collections
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from .._errors import BadInput
from .._grid import Position
from .learn import overlaps
from .limits import MAX_PATTERNS
from .rules import Heights, Indices, Joins, Rules
from .tiles import TileGrid

HOLE = -1
_ANY = -1  # in place of a face
_RARITY = 8  # of a whole prefab, beside the model's usual pattern


class Shape(NamedTuple):
    """A prefab, turned one way."""

    grid: TileGrid
    fragments: tuple[tuple[int, Position], ...]  # each one's pattern, and where its window begins
    witness: int  # the first of them that is a whole window which the model lacks, or -1


class _Fragment(NamedTuple):
    shape: int
    windows: tuple[int, ...]  # of that shape, along each axis
    begins: tuple[int, ...]  # among them
    tiles: TileGrid
    like: int  # the model's pattern that it stands for, or -1
    share: float  # among the fragments that can fill this window's holes
    is_given: bool  # whether it has no hole


def with_fragments(rules: Rules, grids: Sequence[TileGrid]) -> tuple[Rules, list[Shape]]:
    margins = [_margins(rules, grid) for grid in grids]
    padded = [np.pad(grid, margin, constant_values=HOLE) for grid, margin in zip(grids, margins, strict=True)]
    fragments: list[_Fragment] = []
    for shape, grid in enumerate(padded):
        for fragment in _fragments_of(rules, shape, grid):
            fragments.append(fragment)
            if len(rules.patterns) + len(fragments) > MAX_PATTERNS:
                raise BadInput(
                    f"the prefabs take the model over {MAX_PATTERNS:,} patterns. Give them fewer holes, "
                    "and a rim of the model's own tiles."
                )
    shapes = []
    for shape, (grid, margin) in enumerate(zip(grids, margins, strict=True)):
        own = [(pattern, one) for pattern, one in enumerate(fragments, len(rules.patterns)) if one.shape == shape]
        places = tuple(
            (pattern, tuple(np.subtract(one.begins, np.array(margin)[:, 0]).tolist())[::-1]) for pattern, one in own
        )
        shapes.append(Shape(grid, places, next((index for index, (_, one) in enumerate(own) if one.like < 0), -1)))
    return _extended(rules, fragments) if fragments else rules, shapes


def _margins(rules: Rules, grid: TileGrid) -> list[tuple[int, int]]:
    """Holes before and after along each axis, so that each window with a tile that the model lacks is a fragment."""
    strangers, reach = np.argwhere((grid != HOLE) & ~np.isin(grid, rules.patterns)), rules.n - 1
    return [
        (reach - int(along.min(initial=reach)), reach - int((length - 1 - along).min(initial=reach)))
        for along, length in zip(strangers.T, grid.shape, strict=True)
    ]


def _fragments_of(rules: Rules, shape: int, grid: TileGrid) -> Iterator[_Fragment]:
    """A window that has holes must fit the model, in which anything may stand for a tile that it lacks."""
    if min(grid.shape) < rules.n:  # so every window is only partly in it
        return
    windows = sliding_window_view(grid, (rules.n,) * grid.ndim)
    usable, known = np.flatnonzero(rules.weights > 0), np.isin(np.arange(len(rules.tiles) + 1), rules.patterns)
    for index in np.ndindex(windows.shape[: grid.ndim]):
        window, place = windows[index], (shape, windows.shape[: grid.ndim], index)
        if (window != HOLE).all():
            equal = np.flatnonzero((rules.shown == window.ravel()).all(axis=1))
            yield _Fragment(*place, window, equal[0] if len(equal) else -1, 1, True)
            continue
        fitting = usable[(rules.patterns[usable] == window)[:, known[window]].all(axis=1)]
        total = math.fsum(rules.weights[fitting])
        for like in fitting:
            tiles = np.where(window == HOLE, rules.patterns[like], window)
            yield _Fragment(*place, tiles, like, rules.weights[like] / total, False)


def _extended(rules: Rules, fragments: Sequence[_Fragment]) -> Rules:
    likes = np.array([one.like for one in fragments])
    patterns = np.concatenate([rules.patterns, [one.tiles for one in fragments]]).astype(rules.patterns.dtype)
    usual = np.median(rules.weights[rules.weights > 0]) if rules.weights.any() else 1
    weights = [usual * one.share / (_RARITY * math.prod(one.windows)) for one in fragments]

    def extend(table: NDArray[Any]) -> NDArray[Any]:
        """A window that the model lacks may lie at any height."""
        return np.hstack([table, np.where(likes < 0, np.ones((), table.dtype), table[:, likes])])

    joins = []
    for axis, own in enumerate(rules.joins):
        outer = overlaps(patterns, axis, len(rules.tiles)) if rules.n > 1 else _with_likes(own, likes)
        joins.append(_with_seams(outer, fragments, rules.dimensions - 1 - axis))
    return replace(
        rules,
        patterns=patterns,
        weights=np.concatenate([rules.weights, weights]),
        joins=tuple(joins),
        ground=None if rules.ground is None else extend(rules.ground),
        heights=rules.heights and Heights(*map(extend, rules.heights)),
        origins={name: np.pad(flags, (0, len(likes))) for name, flags in rules.origins.items()},
        without_fragments=rules,
    )


def _with_likes(joins: Joins, likes: Indices) -> Joins:
    """Of single tiles. Anything may touch one that the model lacks."""
    order = np.append(np.arange(len(joins.ahead)), likes)
    return Joins.of_table(np.pad(joins.table(), (0, 1), constant_values=True)[np.ix_(order, order)])


def _with_seams(outer: Joins, fragments: Sequence[_Fragment], axis: int) -> Joins:
    """Gives each seam within a shape its own faces. They fit as usual, or always if neither side has a hole."""
    is_given = {(one.shape, one.begins): one.is_given for one in fragments}
    first = len(outer.ahead) - len(fragments)
    sides = []
    for faces, step in (outer.ahead, 1), (outer.behind, -1):
        named: list[tuple[object, int]] = [(None, face) for face in faces.tolist()]
        for number, one in enumerate(fragments, first):
            other = one.shape, (*one.begins[:axis], one.begins[axis] + step, *one.begins[axis + 1 :])
            if 0 <= other[1][axis] < one.windows[axis]:
                seam = min(other, (one.shape, one.begins))
                named[number] = seam, _ANY if one.is_given and is_given.get(other) else named[number][1]
        sides.append(named)
    ahead, behind = ({name: number for number, name in enumerate(dict.fromkeys(named))} for named in sides)
    partners = collections.defaultdict(list, {_ANY: [_ANY]})
    for face, partner in outer.pairs.tolist():
        partners[face].append(partner)
    pairs = [
        (number, behind[seam, partner])
        for (seam, face), number in ahead.items()
        for partner in partners[face]
        if (seam, partner) in behind
    ]
    numbered = [
        np.array([numbers[name] for name in named]) for numbers, named in zip((behind, ahead), sides[::-1], strict=True)
    ]
    return Joins(numbered[0], numbered[1], np.array(pairs, np.intp).reshape(-1, 2))
