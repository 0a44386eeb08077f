"""Rules learnt from samples."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from .._errors import BadInput
from .._grid import ORIENTATIONS, Grid, Orientation, Stagger
from .limits import MAX_PATTERNS
from .objects import cut_by_edges
from .rules import Flags, Indices, Joins, Rules
from .side_view import heights_of
from .tiles import Sample, TileGrid, number_tiles
from .windows import heights, keys, windows


def learn(
    samples: Sequence[Sample],
    *,
    overlapping: bool,
    n: int,
    symmetry: int,
    periodic_input: bool,
    ground: bool,
    side_view: bool = False,
    whole: bool = False,
) -> Rules:
    """The overlapping model, or else the adjacent one, whose patterns are single tiles."""
    n, dimensions = n if overlapping else 1, samples[0].labels.ndim
    wraps = (periodic_input and not side_view, *[periodic_input] * (dimensions - 1))
    _check_shapes(samples, n, wraps)
    upright = [way for way in ORIENTATIONS[:symmetry] if not (side_view and dimensions == 2 and way.turns)]
    samples, ways = zip(*(view for sample in samples for view in _views(sample, upright)), strict=True)
    tiles, grids = number_tiles(samples)
    found, stagger = [], samples[0].stagger
    for sample, grid, orientations in zip(samples, grids, ways, strict=True):
        blocks, seen = _count_windows(grid, n, wraps, len(tiles))
        _check_count(len(blocks), sample)
        found += [(way.of_array(blocks), _turned_heights(seen, way, grid.ndim, ground)) for way in orientations]
    names = [
        PurePath(sample.origin).name for sample, orientations in zip(samples, ways, strict=True) for _ in orientations
    ]
    owners = np.repeat(names, [len(blocks) for blocks, _ in found])
    blocks, seen = (np.concatenate(part) for part in zip(*found, strict=True))
    used = seen.any(axis=1)
    patterns, seen, which = _merge(blocks[used], seen[used], len(tiles))
    origins = {name: np.isin(np.arange(len(patterns)), which[owners[used] == name]) for name in dict.fromkeys(names)}
    _check_count(len(patterns), samples[0])
    turned = tuple(
        (way.of_array(grid), sample.stagger)
        for sample, grid, orientations in zip(samples, grids, ways, strict=True)
        for way in orientations
    )
    contacts = () if overlapping else _contacts(turned, wraps, len(tiles))
    if overlapping:
        joins = tuple(overlaps(patterns, axis, len(tiles)) for axis in range(dimensions))
    else:
        joins = tuple(_joins_of(pairs, len(tiles)) for pairs in contacts)
    rules = Rules(
        tiles,
        patterns,
        seen.sum(axis=1).astype(float),
        joins,
        _ground(seen) if ground else None,
        stagger=stagger,
        symmetry=symmetry,
        origins=origins,
        samples=turned,
        contacts=contacts,
        cut=cut_by_edges(turned, len(tiles)) if whole else None,
    )
    return replace(rules, heights=heights_of(rules, wraps)) if side_view else rules


def _views(sample: Sample, orientations: Sequence[Orientation]) -> list[tuple[Sample, Sequence[Orientation]]]:
    """Tiles that turn with their sample make it another sample in each orientation."""
    if not (turned := sample.turned):
        return [(sample, orientations)]

    def facing(way: Orientation) -> Sample:
        return replace(sample, tile_of=lambda label: turned(sample.tile_of(label), way))

    return [(facing(way) if number else sample, [way]) for number, way in enumerate(orientations)]


def _check_shapes(samples: Sequence[Sample], n: int, wraps: tuple[bool, ...]) -> None:
    for sample in samples:
        if sample.labels.ndim != samples[0].labels.ndim:
            raise BadInput(
                f"{sample.origin}: it is {sample.labels.ndim}D, but {samples[0].origin} is "
                f"{samples[0].labels.ndim}D. Samples that are learnt together must agree."
            )
        if _lattice(sample) != _lattice(samples[0]):
            raise BadInput(f"{sample.origin}: its grid is not like that of {samples[0].origin}. Learn them apart.")
        if min(Grid(sample.labels.shape, wraps).windows(n).shape) < 1:
            raise BadInput(
                f"{sample.origin}: it is {Grid(sample.labels.shape, ())}, too small for a window {n} wide. "
                "Use a smaller -n, --periodic-input or --model adjacent."
            )


def _lattice(sample: Sample) -> Stagger | None:
    return sample.stagger and sample.stagger._replace(odd=True)


def _check_count(patterns: int, sample: Sample) -> None:
    if patterns > MAX_PATTERNS:
        fewer = "--tile-size if it is a picture of tiles, fewer colours (--colors 4), " if sample.is_image else ""
        raise BadInput(
            f"{sample.origin}: it gives at least {patterns:,} patterns, and the limit is {MAX_PATTERNS:,}. "
            f"Use {fewer}a smaller -n, a lower --symmetry or a smaller sample."
        )


def _count_windows(grid: TileGrid, n: int, wraps: tuple[bool, ...], tiles: int) -> tuple[TileGrid, Indices]:
    """The distinct windows, and [windows, n + 1] how often each is seen at each height."""
    view = windows(grid, n, wraps)
    places = view.shape[: grid.ndim]
    _, firsts, which = np.unique(keys(view, dimensions=grid.ndim, tiles=tiles), return_index=True, return_inverse=True)
    slots = which.reshape(places[0], -1) * (n + 1) + heights(grid.shape, n, wraps[0])[:, None]
    seen = np.bincount(slots.ravel(), minlength=len(firsts) * (n + 1)).reshape(-1, n + 1)
    return view[np.unravel_index(firsts[: MAX_PATTERNS + 1], places)], seen


def _turned_heights(seen: Indices, way: Orientation, dimensions: int, ground: bool) -> Indices:
    """A window that holds the ground may not be used on its side or upside down."""
    if not ground or dimensions == 3 or way.turns == 0:
        return seen
    return np.where(np.arange(seen.shape[1]) == seen.shape[1] - 1, seen, 0)


def _merge(blocks: TileGrid, seen: Indices, tiles: int) -> tuple[TileGrid, Indices, Indices]:
    """The distinct blocks, how often each is seen, and which of them each block is."""
    block_keys = keys(blocks, dimensions=blocks.ndim - 1, tiles=tiles)
    _, firsts, which = np.unique(block_keys, return_index=True, return_inverse=True)
    total = np.zeros((len(firsts), seen.shape[1]), np.intp)
    np.add.at(total, which, seen)
    return blocks[firsts], total, which


def _ground(seen: Indices) -> Flags:
    """A sample that does not wrap says nothing of the windows that cross a wrapping map's bottom edge."""
    allowed: Flags = seen.T > 0
    allowed[:-1][~allowed[:-1].any(axis=1)] = True
    return allowed


def overlaps(patterns: TileGrid, axis: int, tiles: int) -> Joins:
    parts = (np.delete(patterns, end, axis=-1 - axis) for end in (-1, 0))
    faces = np.unique(keys(*parts, dimensions=patterns.ndim - 1, tiles=tiles), return_inverse=True)[1]
    return Joins.of_equal_faces(*faces.reshape(2, -1))


def _contacts(
    grids: Sequence[tuple[TileGrid, Stagger | None]], wraps: tuple[bool, ...], tiles: int
) -> tuple[Indices, ...]:
    found: dict[int, list[TileGrid]] = {}
    for grid, stagger in grids:
        own = list(wraps)
        if stagger:  # an odd number of lines would meet out of step
            own[stagger.columns] &= grid.shape[stagger.columns] % 2 == 0
        for axis, ahead in enumerate(Grid(grid.shape, tuple(own), stagger).neighbours().T[1::2]):
            inside = ahead < grid.size
            found.setdefault(axis, []).append(grid.ravel()[inside] * tiles + grid.ravel()[ahead[inside]])
    counted = (np.unique(np.concatenate(pairs), return_counts=True) for pairs in found.values())
    return tuple(np.column_stack([*np.divmod(pairs, tiles), counts]) for pairs, counts in counted)


def _joins_of(contacts: Indices, tiles: int) -> Joins:
    follows = np.zeros((tiles, tiles), bool)
    follows[contacts[:, 0], contacts[:, 1]] = True
    return Joins.of_table(follows)
