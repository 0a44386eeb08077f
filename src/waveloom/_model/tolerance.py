"""Edges that nearly match, as those of textured tiles and of JPEGs do."""

import logging
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from .rules import Flags, Rules
from .tiles import Pixels, Tile

Differences = NDArray[np.uint8]  # [axis, a, b] between the edges that touch when b follows a

_STRETCHES = 13  # along an edge. Each is a quarter of it, so they begin a sixteenth apart
_MOST_CHOSEN = 80  # beyond this, edges are plainly of different colours
_MOST_CHOSEN_IF_FLAT = 8  # without grain, any difference that can be seen was meant
_FLAT_COLOURS = 16
_USUAL_EDGE = 75  # a percentile
_LEAST_REACH, _REACH = 12, 4  # how far above the usual edge's nearest partner a tolerance is sought

_warn = logging.getLogger("waveloom").warning


def with_tolerance(exact: Rules, also_joining: Callable[[Flags], Rules], tolerance: float | None) -> Rules:
    """The rules of tiles that join by their art. `also_joining` gives them with more pairs, by [axis, a, b]."""
    partners = _partners(exact.tiles)
    if tolerance == 0 or (tolerance is None and _is_exact(exact, partners)):
        return exact
    arts = [tile.art for tile in exact.tiles if tile.art is not None]
    differences = edge_differences(arts)
    if tolerance is not None:
        return also_joining(differences <= tolerance)
    chosen = _chosen(differences, partners, _MOST_CHOSEN_IF_FLAT if _is_flat(arts) else _MOST_CHOSEN)
    near = also_joining(differences <= chosen)
    together = _most_together(near)
    if together > _most_together(exact):
        _warn(f"The tiles' edges do not match exactly. Chose --tolerance {chosen}; a higher one joins more.")
        return near
    if together < min(2, len({tile.name for tile in exact.tiles})):
        _warn(
            "The tiles' edges differ too much to fill a map together, at any tolerance that would hide the seams. "
            "Try --symmetry 8, give them sockets or neighbors, or learn from a map that is made of them."
        )
    return exact


def edge_differences(arts: Sequence[Pixels]) -> Differences:
    """The most by which a channel differs, when each is averaged over a stretch so that grain cancels out."""
    differences = np.zeros((2, len(arts), len(arts)), np.uint8)
    for table, views in zip(differences, ([art.swapaxes(0, 1) for art in arts], arts), strict=True):
        ahead, behind = (_stretches(np.array([view[end] for view in views])) for end in (-1, 0))
        for first, second in zip(ahead[:, :, None], behind[:, None, :], strict=True):
            np.maximum(table, np.maximum(first, second) - np.minimum(first, second), out=table)
    return differences


def _stretches(edges: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """From [tile, pixel, RGBA], the means by [stretch and channel, tile]. A colour counts as far as it is opaque."""
    colours = edges.astype(np.float64)
    colours[..., :3] *= colours[..., 3:] / 255
    length = max(1, edges.shape[1] // 4)
    starts = np.unique(np.linspace(0, edges.shape[1] - length, _STRETCHES).round().astype(int))
    means = [colours[:, start : start + length].mean(axis=1).T for start in starts]
    return np.concatenate(means).round().astype(np.uint8)


def _partners(tiles: Sequence[Tile]) -> Flags:
    """[a, b] the pairs whose match says something of the art. Any edge at all matches its own mirror image."""
    _, names = np.unique([tile.name for tile in tiles], return_inverse=True)
    partners: Flags = (names[:, None] != names) | np.eye(len(tiles), dtype=bool)
    return partners


def _is_exact(rules: Rules, partners: Flags) -> bool:
    """Whether most edges have a partner that is the same, pixel for pixel."""
    follows = np.array([joins.table() for joins in rules.joins]) & partners
    return bool(np.mean([follows.any(axis=1), follows.any(axis=2)]) > 0.5)


def _is_flat(arts: Sequence[Pixels]) -> bool:
    """Whether the edges have few colours, and most are the same as the line of pixels within them."""
    rims = [np.rot90(art, turns)[:2] for art in arts for turns in range(4)]
    colours = np.unique(np.ascontiguousarray(np.concatenate([rim[0] for rim in rims])).view(np.uint32))
    return len(colours) <= _FLAT_COLOURS and bool(np.mean([np.array_equal(rim[0], rim[-1]) for rim in rims]) > 0.5)


def _chosen(differences: Differences, partners: Flags, most: int) -> int:
    """Pairs that belong together differ by about as much as each other, and the rest by more.

    So this is the tolerance, among those that give most edges a partner, after which the pairs grow most slowly.
    """
    telling = np.where(partners, differences, 255)
    usual = np.percentile([telling.min(axis=1), telling.min(axis=2)], _USUAL_EDGE)
    least = int(np.clip(np.ceil(usual), 1, most))
    candidates = np.arange(least, min(_LEAST_REACH + _REACH * least, most) + 1)
    pairs = 1 + np.bincount(differences[:, partners].ravel(), minlength=256).cumsum()
    growth = pairs[candidates * 5 // 4 + 2] / pairs[candidates]
    return int(candidates[growth.argmin()])


def _most_together(rules: Rules) -> int:
    return max((len({rules.tiles[tile].name for tile in family}) for family in families(rules)), default=0)


def families(rules: Rules) -> Iterator[list[int]]:
    """The tiles of a tile set that can lie far from a map's edges, in groups that are linked by their joins."""
    touching = np.any([joins.table() for joins in rules.joins], axis=0)
    touching |= touching.T
    left = rules.endless()
    while left.any():
        front, family = np.flatnonzero(left)[:1], list[int]()
        while front.size:
            left[front] = False
            family += front.tolist()
            front = np.flatnonzero(touching[front].any(axis=0) & left)
        yield family
