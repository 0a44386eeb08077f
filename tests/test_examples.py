"""The built-in examples make valid, varied, playable maps, and work when copied out."""

import functools
from xml.etree import ElementTree

import numpy as np
import pytest
from plain import holds
from scipy import ndimage
from tiled_files import drawn_by_tiled

import waveloom
from waveloom._model.solids import has_solids
from waveloom._recipe.examples import copy_example, description, examples
from waveloom._render.blocks import blocks

SEEDS = (1, 2)
HAMLET = examples()["hamlet"].with_suffix(".tmx")
each_example = pytest.mark.parametrize("name", examples())


@functools.cache
def generated(name, seed, size=None):
    return waveloom.generate(name, seed=seed, size=size)


def broken(names, *rules):
    tiles = {at[::-1]: str(tile) for at, tile in np.ndenumerate(names)}
    return [rule for rule in rules if not holds(rule, tiles, names.shape[::-1], False)]


def is_one_region(cells):
    return ndimage.label(cells)[1] == 1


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
    tiles = [tile for tile in waveloom.load(name).tiles if "spawn" not in tile.tags]  # A point has no picture.
    assert [tile.name for tile in tiles if tile.art is None] == []
    looks = blocks(tiles) if has_solids(tiles) else [tile.art for tile in tiles]
    assert len({look.tobytes() for look in looks}) == len(tiles)


@each_example
def test_the_picture_suits_a_screen(name):
    assert 700 <= generated(name, SEEDS[0]).image().width <= 2048


@each_example
def test_a_copy_gives_the_same_map(name, tmp_path):
    copy = waveloom.generate(copy_example(name, tmp_path / "mine"), seed=SEEDS[0])
    original = generated(name, SEEDS[0])
    assert np.array_equal(copy.names, original.names)
    assert copy.image() == original.image()


@pytest.mark.parametrize(("name", "walkable"), [("dungeon", ".:,+<>$m"), ("cave", ".f<>$m"), ("maze", ".<>$m")])
@pytest.mark.parametrize(("seed", "size"), [(1, None), (2, None), (1, "32x32")])
def test_a_dungeon_is_playable(name, walkable, seed, size):
    names = generated(name, seed, size).names
    assert is_one_region(np.isin(names, list(walkable)))
    assert not broken(
        names,
        {"kind": "border", "tiles": "%#"},
        *({"kind": "count", "tiles": end, "min": 1, "max": 1} for end in "<>"),
        *({"kind": "count", "tiles": thing, "min": 2} for thing in "$m"),
        {"kind": "spacing", "tiles": "m<", "distance": 6},
        {"kind": "path", "from": "<", "to": ">", "through": walkable, "min_length": 35},
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_the_maze_has_no_loops(seed):
    paths = ~np.isin(generated("maze", seed).names, ["#", "%"])
    assert (paths[1:] & paths[:-1]).sum() + (paths[:, 1:] & paths[:, :-1]).sum() == paths.sum() - 1


@pytest.mark.parametrize(("seed", "size"), [(1, None), (2, None), (1, "27x15"), (1, "32x32"), (1, "120x15")])
def test_the_platformer_can_be_won_from_left_to_right(seed, size):
    names = generated("platformer", seed, size).names
    [start], [goal] = (np.nonzero(names == end)[1] for end in "SG")
    assert start < 2
    assert goal >= names.shape[1] - 2
    player = {
        "movement": "platformer",
        "collect": "o$",
        "solid": '"#=',
        "hazards": "^~",
        "jump_height": 3,
        "jump_length": 4,
    }
    assert not broken(names, {"kind": "path", "from": "S", "to": "G", **player})


def test_the_platformer_gets_harder():
    dangers = sum(np.isin(generated("platformer", seed).names, list("e^~")).sum(axis=0) for seed in range(10))
    first, second, last = (third.sum() for third in np.array_split(dangers, 3))
    assert first < second < last


@pytest.mark.parametrize("seed", SEEDS)
def test_the_platformer_has_hills_pits_and_things_to_meet(seed):
    names = generated("platformer", seed).names
    assert (names == '"').any(axis=1).sum() >= 3
    assert set("~=eo") <= set(names.ravel())
    assert set(names[1:][np.isin(names[:-1], list("e^SG"))]) == {'"'}


@pytest.mark.parametrize("seed", SEEDS)
def test_the_crypt_s_keys_come_before_their_doors_and_its_boss(seed):
    names = generated("crypt", seed).names
    locks = [{"key": "r", "door": "R"}, {"key": "b", "door": "B"}]
    quest = {"kind": "path", "from": "<", "to": "K", "through": ".:,+m=", "collect": "$", "locks": locks}
    assert not broken(names, quest | {"ordered": True}, {"kind": "count", "tiles": "K", "min": 1, "max": 1})


@pytest.mark.parametrize("seed", SEEDS)
def test_the_mine_s_gold_needs_its_ladders(seed):
    names = generated("mine", seed).names
    miner = {"kind": "path", "from": "<", "to": ">", "collect": "$", "movement": "platformer", "solid": "#%"}
    miner |= {"jump_height": 0, "jump_length": 1, "ropes": "-"}
    assert not broken(names, miner | {"ladders": "H"})
    assert broken(names, miner)


def tagged(result, tag):
    return np.array([tag in tile.tags for tile in result.tiles])[result.grid]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_hamlet_has_houses_along_one_lane(seed):
    result = generated("hamlet", seed)
    houses, count = ndimage.label(tagged(result, "house"))
    assert count >= 6
    assert is_one_region(tagged(result, "lane"))
    assert set(houses[tagged(result, "lane")]) == set(range(count + 1))


def test_the_hamlet_s_solid_tiles_have_collision_shapes():
    tiles = ElementTree.parse(HAMLET.with_suffix(".tsx")).findall("tile")
    solid = [tile for tile in tiles if tile.find("properties/property[@name='collides']") is not None]
    assert solid == [tile for tile in tiles if tile.find("objectgroup/object") is not None]
    assert {"house", "tree", "fence", "water"} <= {tile.get("type") for tile in solid}


def test_tiled_draws_a_new_hamlet_as_we_do(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = waveloom.generate(HAMLET, seed=SEEDS[0])
    result.save("new.tmx")
    assert np.array_equal(drawn_by_tiled("new.tmx"), result.image().convert("RGBA"))


@pytest.mark.parametrize("seed", SEEDS)
def test_every_floor_of_the_building_is_reached_from_the_lawn(seed):
    names = generated("building", seed).names
    assert (names == "_").any(axis=(1, 2)).sum() >= 3
    assert is_one_region(np.isin(names, list('"sD_H')))
