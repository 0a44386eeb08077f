"""The built-in examples make valid, varied maps, and work when copied out."""

import functools

import numpy as np
import pytest

import waveloom
from waveloom._recipe.examples import copy_example, description, examples

SEEDS = (1, 2)
each_example = pytest.mark.parametrize("name", examples())


@functools.cache
def generated(name, seed):
    return waveloom.generate(name, seed=seed)


def test_the_examples_are_found():
    assert {"dungeon", "village", "islands", "blossom", "maze", "cave", "platformer", "building"} <= set(examples())


@each_example
def test_the_first_line_is_a_short_description(name):
    recipe = examples()[name]
    assert recipe.parent.name == name
    assert recipe.read_text("utf-8").startswith("# ")
    assert 10 < len(description(recipe)) < 68  # with its name, it fits in 80 columns


@each_example
@pytest.mark.parametrize("seed", SEEDS)
def test_the_map_passes_the_check(name, seed):
    assert waveloom.check(name, generated(name, seed).grid) == []


@each_example
@pytest.mark.parametrize("seed", SEEDS)
def test_no_tile_dominates(name, seed):
    grid = generated(name, seed).grid
    counts = np.bincount(grid.ravel())
    assert counts.max() < 0.85 * grid.size
    assert np.count_nonzero(counts) >= 4


@each_example
def test_seeds_give_different_maps(name):
    first, second = (generated(name, seed).grid for seed in SEEDS)
    assert np.mean(first != second) > 0.05


@each_example
def test_every_tile_has_a_look_of_its_own(name):
    tiles = waveloom.load(name).tiles
    assert [tile.name for tile in tiles if tile.art is None] == []
    assert len({tile.art.tobytes() for tile in tiles}) == len(tiles)


@each_example
def test_the_picture_suits_a_screen(name):
    assert 700 <= generated(name, SEEDS[0]).image().width <= 1300


@each_example
def test_a_copy_gives_the_same_map(name, tmp_path):
    copy = waveloom.generate(copy_example(name, tmp_path / "mine"), seed=SEEDS[0])
    original = generated(name, SEEDS[0])
    assert np.array_equal(copy.names, original.names)
    assert copy.image() == original.image()
