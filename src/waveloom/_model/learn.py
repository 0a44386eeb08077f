"""Rules learnt from samples."""

from collections.abc import Sequence

import numpy as np

from .._errors import BadInput
from .._grid import ORIENTATIONS, Grid, Orientation
from .limits import MAX_PATTERNS
from .rules import Flags, Indices, Joins, Rules
from .tiles import Sample, TileGrid, number_tiles
from .windows import heights, keys, windows


def learn(
    samples: Sequence[Sample], *, overlapping: bool, n: int, symmetry: int, periodic_input: bool, ground: bool
) -> Rules:
    """The overlapping model, or else the adjacent one, whose patterns are single tiles."""
    n = n if overlapping else 1
    _check_shapes(samples, n, periodic_input)
    tiles, grids = number_tiles(samples)
    orientations = ORIENTATIONS[:symmetry]
    found = []
    for sample, grid in zip(samples, grids, strict=True):
        blocks, seen = _count_windows(grid, n, periodic_input, len(tiles))
        _check_count(len(blocks), sample)
        found += [(way.of_array(blocks), _turned_heights(seen, way, grid.ndim, ground)) for way in orientations]
    blocks, seen = (np.concatenate(part) for part in zip(*found, strict=True))
    patterns, seen = _merge(blocks, seen, len(tiles))
    _check_count(len(patterns), samples[0])
    if overlapping:
        joins = tuple(_overlaps(patterns, axis, len(tiles)) for axis in range(grids[0].ndim))
    else:
        joins = _contacts(grids, orientations, periodic_input, len(tiles))
    return Rules(tiles, patterns, seen.sum(axis=1).astype(float), joins, _ground(seen) if ground else None)


def _check_shapes(samples: Sequence[Sample], n: int, periodic_input: bool) -> None:
    for sample in samples:
        if sample.labels.ndim != samples[0].labels.ndim:
            raise BadInput(
                f"{sample.origin}: it is {sample.labels.ndim}D, but {samples[0].origin} is "
                f"{samples[0].labels.ndim}D. Samples that are learnt together must agree."
            )
        if min(sample.labels.shape) < n and not periodic_input:
            raise BadInput(
                f"{sample.origin}: it is {Grid(sample.labels.shape, ())}, too small for a window {n} wide. "
                "Use a smaller -n, --periodic-input or --model adjacent."
            )


def _check_count(patterns: int, sample: Sample) -> None:
    if patterns > MAX_PATTERNS:
        fewer = "fewer colours (--colors 4), " * sample.is_image
        raise BadInput(
            f"{sample.origin}: it gives at least {patterns:,} patterns, and the limit is {MAX_PATTERNS:,}. "
            f"Use {fewer}a smaller -n, a lower --symmetry or a smaller sample."
        )


def _count_windows(grid: TileGrid, n: int, wraps: bool, tiles: int) -> tuple[TileGrid, Indices]:
    """The distinct windows, and [windows, n + 1] how often each is seen at each height."""
    view = windows(grid, n, (wraps,) * grid.ndim)
    places = view.shape[: grid.ndim]
    _, firsts, which = np.unique(keys(view, dimensions=grid.ndim, tiles=tiles), return_index=True, return_inverse=True)
    slots = which.reshape(places[0], -1) * (n + 1) + heights(grid.shape, n, wraps)[:, None]
    seen = np.bincount(slots.ravel(), minlength=len(firsts) * (n + 1)).reshape(-1, n + 1)
    return view[np.unravel_index(firsts[: MAX_PATTERNS + 1], places)], seen


def _turned_heights(seen: Indices, way: Orientation, dimensions: int, ground: bool) -> Indices:
    """A window that holds the ground may not be used on its side or upside down."""
    if not ground or dimensions == 3 or way.turns == 0:
        return seen
    return np.where(np.arange(seen.shape[1]) == seen.shape[1] - 1, seen, 0)


def _merge(blocks: TileGrid, seen: Indices, tiles: int) -> tuple[TileGrid, Indices]:
    blocks, seen = blocks[seen.any(axis=1)], seen[seen.any(axis=1)]
    block_keys = keys(blocks, dimensions=blocks.ndim - 1, tiles=tiles)
    _, firsts, which = np.unique(block_keys, return_index=True, return_inverse=True)
    total = np.zeros((len(firsts), seen.shape[1]), np.intp)
    np.add.at(total, which, seen)
    return blocks[firsts], total


def _ground(seen: Indices) -> Flags:
    """A sample that does not wrap says nothing of the windows that cross a wrapping map's bottom edge."""
    allowed: Flags = seen.T > 0
    allowed[:-1][~allowed[:-1].any(axis=1)] = True
    return allowed


def _overlaps(patterns: TileGrid, axis: int, tiles: int) -> Joins:
    parts = (np.delete(patterns, end, axis=-1 - axis) for end in (-1, 0))
    faces = np.unique(keys(*parts, dimensions=patterns.ndim - 1, tiles=tiles), return_inverse=True)[1]
    return Joins.of_equal_faces(*faces.reshape(2, -1))


def _contacts(
    grids: Sequence[TileGrid], orientations: Sequence[Orientation], wraps: bool, tiles: int
) -> tuple[Joins, ...]:
    follows = np.zeros((grids[0].ndim, tiles, tiles), bool)
    for grid in (way.of_array(grid) for grid in grids for way in orientations):
        for axis, table in enumerate(follows):
            lines = grid.swapaxes(0, -1 - axis)
            table[lines[:-1], lines[1:]] = True
            table[lines[-1], lines[0]] |= wraps
    return tuple(Joins.of_table(table) for table in follows)
