"""Learning, against loops that are too plain to be wrong."""

import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import waveloom
from waveloom._model.windows import keys


@st.composite
def samples(draw):
    """One or two random arrays, both 2D or both 3D."""
    random = np.random.default_rng(draw(st.integers(0, 1 << 16)))
    dimensions, tiles = draw(st.sampled_from([2, 3])), draw(st.integers(1, 4))
    sides = [random.integers(3, 8 - dimensions, dimensions) for _ in range(draw(st.integers(1, 2)))]
    return [random.integers(tiles, size=shape) for shape in sides]


def turned(samples, symmetry):
    for sample in samples:
        for number in range(symmetry):
            copy = np.rot90(sample, number // 2, (-2, -1))
            yield copy[..., ::-1] if number % 2 else copy


def each_window(grid, n, wraps):
    """Its rows or layers in the grid, and its tiles."""
    for corner in np.ndindex(*(length if wraps else length - n + 1 for length in grid.shape)):
        spans = [[(at + step) % length for step in range(n)] for at, length in zip(corner, grid.shape, strict=True)]
        yield spans[0], tuple(grid[np.ix_(*spans)].ravel().tolist())


def values(tiles, indices):
    return np.array([int(tile.name) for tile in tiles])[indices]


@given(samples(), st.integers(2, 3), st.integers(1, 8), st.booleans())
def test_overlapping_patterns_weights_and_joins(samples, n, symmetry, wraps):
    rules = waveloom.load(samples, n=n, symmetry=symmetry, periodic_input=wraps)._rules
    patterns = values(rules.tiles, rules.patterns)
    counted = Counter(window for grid in turned(samples, symmetry) for _, window in each_window(grid, n, wraps))
    assert len(patterns) == len(counted)
    assert {tuple(block.ravel()): weight for block, weight in zip(patterns, rules.weights, strict=True)} == counted
    for axis, joins in enumerate(rules.joins):
        ahead, behind = ([block.take(part, -1 - axis).tobytes() for block in patterns] for part in overlap(n))
        assert joins.table().tolist() == [[first == second for second in behind] for first in ahead]


def overlap(n):
    return range(1, n), range(n - 1)


@given(samples(), st.integers(1, 8), st.booleans())
def test_adjacent_tiles_join_where_they_touch(samples, symmetry, wraps):
    rules = waveloom.load(samples, model="adjacent", symmetry=symmetry, periodic_input=wraps)._rules
    tiles = values(rules.tiles, rules.patterns.ravel())
    grids = list(turned(samples, symmetry))
    assert dict(zip(tiles, rules.weights, strict=True)) == Counter(tile for grid in grids for tile in grid.ravel())
    for axis, joins in enumerate(rules.joins):
        touching = set()
        for grid in grids:
            for here in np.ndindex(grid.shape):
                there = list(here)
                there[-1 - axis] += 1
                if wraps or there[-1 - axis] < grid.shape[-1 - axis]:
                    touching.add((grid[here], grid[tuple(np.mod(there, grid.shape))]))
        assert {(tiles[first], tiles[second]) for first, second in np.argwhere(joins.table())} == touching


def test_tiles_are_numbered_by_first_appearance():
    model = waveloom.load([np.array([[7, 3], [3, 9]]), np.array([[1, 9], [7, 0]])], n=2)
    assert [tile.name for tile in model.tiles] == ["7", "3", "9", "1", "0"]


def test_windows_that_differ_in_one_cell_get_different_keys_past_64_bits():
    blocks = np.concatenate([np.zeros((2, 64)), np.eye(64) * 2048]).astype(np.int32).reshape(-1, 8, 8)
    found = keys(blocks, dimensions=2, tiles=4096)
    assert found[0] == found[1]
    assert len(set(found)) == 65


def landscape(dimensions):
    """Bedrock (2), with a pillar (1) in the air (0)."""
    if dimensions == 2:
        return np.array([[0] * 6] * 3 + [[0, 0, 1, 0, 0, 0]] * 3 + [[2] * 6])
    world = np.zeros((7, 5, 5), int)
    world[0], world[1:4, 2, 2] = 2, 1
    return world


@pytest.mark.parametrize("learning", [{"n": 2}, {"n": 3}, {"model": "adjacent"}], ids=str)
@pytest.mark.parametrize("dimensions", [2, 3])
def test_ground_is_the_bottom_edge_and_nowhere_else(dimensions, learning):
    for periodic_input, periodic, symmetry in itertools.product([False, True], [False, True], [1, 2, 8]):
        if periodic and not periodic_input:
            continue  # nothing in the sample says what lies under the ground
        options = {"periodic_input": periodic_input, "periodic": periodic, "symmetry": symmetry, **learning}
        result = waveloom.generate(landscape(dimensions), ground=True, size=(8,) * dimensions, seed=1, **options)
        upwards = values(result.tiles, result.grid)[:: -1 if dimensions == 2 else 1]
        assert (upwards[0] == 2).all(), options
        assert (upwards[1:] != 2).all(), options


@given(samples(), st.integers(2, 3), st.booleans())
def test_ground_keeps_each_window_as_far_from_the_bottom_as_it_was(samples, n, wraps):
    rules = waveloom.load(samples, n=n, periodic_input=wraps, ground=True)._rules
    places = {}
    for grid in samples:
        bottom = len(grid) - 1 if grid.ndim == 2 else 0
        for rows, window in each_window(grid, n, wraps):
            places.setdefault(rows.index(bottom) if bottom in rows else n, set()).add(window)
    patterns = values(rules.tiles, rules.patterns)
    for place, windows in places.items():
        assert {tuple(block.ravel()) for block in patterns[rules.ground[place]]} == windows


def test_check_finds_a_map_that_has_left_the_ground():
    model = waveloom.load(landscape(2), n=2, ground=True)
    assert waveloom.check(model, landscape(2).astype(str)) == []
    assert [found.position for found in waveloom.check(model, np.full((3, 2), "0"))] == [(0, 1)]
