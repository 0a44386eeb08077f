"""Side views, whole objects, and settings that are chosen by measuring."""

from pathlib import Path

import numpy as np
import pytest
from scenes import HILLS, YARD, grid, text
from tiled_files import layer, noise, tmx

import waveloom


def heights(names):
    return {(len(names) - y, name) for y, row in enumerate(names) for name in row if name != "."}


@pytest.mark.parametrize("keys", [{"n": 2}, {"n": 3}, {"model": "adjacent"}])
@pytest.mark.parametrize("height", [5, 8, 10, 15])
def test_a_side_view_keeps_its_heights_in_a_map_of_any_height(keys, height):
    samples = [
        grid(HILLS),
        grid(["." * 8, "..()....", *["." * 8] * 2, "....()..", *["." * 8] * 2, "....e...", "#" * 8, "#" * 8]),
    ]
    model = waveloom.load(samples, side_view=True, **keys)
    found = heights(waveloom.generate(model, size=(90, height), seed=1, resemble=1).names)
    known = heights(samples[0]) | heights(samples[1])
    assert found == {(level, name) for level, name in known if level <= height}


def test_a_ceiling_rises_with_the_map():
    model = waveloom.load(grid(["######", "......", "......", "......", "..e...", "======"]), side_view=True, n=2)
    assert set(waveloom.generate(model, size=(20, 6), seed=1).names[0]) == {"#"}
    assert "#" not in waveloom.generate(model, size=(20, 12), seed=1).names[1:]


def test_a_3d_side_view_and_its_check():
    sample = np.full((6, 8, 8), ".")
    sample[0], sample[1:4, 2:4, 2:4] = "g", "s"
    model = waveloom.load(sample, model="auto", size=(20, 20, 6), seed=1)
    names = waveloom.generate(model).names
    assert [set(level.ravel()) for level in names] == [set(level.ravel()) for level in sample]
    assert "height" in str(waveloom.check(sample, np.roll(names, 1, axis=0), side_view=True, n=2))


def test_a_side_view_wraps_only_sideways():
    model = waveloom.load(grid(HILLS), side_view=True, n=2)
    names = waveloom.generate(model, size=(30, 8), periodic=True, seed=1, resemble=1).names
    assert waveloom.check(model, np.hstack([names, names])) == []


@pytest.mark.parametrize("keys", [{"n": 2}, {"model": "adjacent"}])
def test_no_object_is_cut(keys):
    def is_whole(names):
        return len({(names == part).sum() for part in "abcdef"}) == 1 and (names == "T").sum() == (names == "|").sum()

    loose, whole = (waveloom.load(grid(YARD), whole=whole, size=(12, 12), rarity=1, **keys) for whole in (False, True))
    assert all(is_whole(waveloom.generate(whole, seed=seed).names) for seed in range(20))
    cut = next(names for seed in range(20) if not is_whole(names := waveloom.generate(loose, seed=seed).names))
    assert "edge cuts" in str(waveloom.check(whole, cut))


def test_what_the_sample_s_edge_cuts_or_a_pin_asks_for_may_be_cut():
    model = waveloom.load(grid([row[2:] for row in YARD]), model="adjacent", whole=True, periodic_input=False)
    assert waveloom.check(model, grid(["bc..", "ef..", "...."])) == []
    assert waveloom.check(model, grid(["..ab", "..de", "...."])) != []
    pin = {"kind": "place", "tiles": "a", "at": (5, 0)}
    border = [pin, pin | {"tiles": "d", "at": (5, 1)}]
    assert waveloom.generate(model, size=(6, 6), constraints=border).names[0, 5] == "a"


@pytest.fixture
def scene(write):
    """A Tiled map whose opposite edges differ."""
    cells = 1 + np.unique(grid([row + "~~" for row in YARD]), return_inverse=True)[1].reshape(len(YARD), -1)
    write("land.png", noise(32, 32))
    return write("scene.tmx", tmx(layer(cells), width=cells.shape[1], height=len(cells)))


def test_auto_is_the_default_for_a_scene_and_its_flags_give_the_same_map(scene, cli):
    ended = cli(f"generate {scene} --seed 1 -o auto.json --json")
    flags = " ".join(ended.records[0]["flags"])
    assert "--no-periodic-input --whole --resemble 1" in flags
    assert flags in ended.err
    assert "flags" not in cli(f"generate {scene} {flags} --seed 1 -o flags.json --json").records[0]
    assert Path("auto.json").read_text() == Path("flags.json").read_text()


def test_what_the_user_gives_is_kept(scene, cli):
    flags = cli(f"generate {scene} --model auto -n 2 --no-whole --resemble 0.5 --json -o map.json").records[0]["flags"]
    assert " ".join(flags) == "--model overlapping -n 2 --no-periodic-input --resemble 0.5"


def test_check_passes_a_map_of_the_defaults_too(scene):
    usual = waveloom.generate(scene, n=3, seed=1).grid
    assert waveloom.check(scene, usual, n=3, periodic_input=False) != []
    assert waveloom.check(scene, usual) == []
    assert waveloom.check(scene, usual.T) != []


def test_the_defaults_get_a_turn_if_the_choice_has_no_map(scene, cli, write):
    water, grass = (waveloom.load(scene).tiles[index].name for index in (1, 0))
    pins = [{"kind": "place", "tiles": tile, "at": (x, 0)} for x, tile in ((7, water), (8, grass))]
    with pytest.raises(waveloom.Impossible):
        waveloom.generate(scene, model="adjacent", periodic_input=False, constraints=pins)
    assert waveloom.generate(scene, constraints=pins, seed=1).names[0, 7] == water


def test_the_defaults_stay_where_they_are_good(write, cli):
    write("noise.npy", np.random.default_rng(1).integers(2, size=(40, 40)))
    flags = cli("generate noise.npy --model auto --json -o map.json").records[0]["flags"]
    assert " ".join(flags) == "--model overlapping -n 3 --periodic-input"


@pytest.mark.parametrize(
    ("sample", "cause"), [(np.arange(64).reshape(8, 8), "too small"), (np.zeros((9, 9), int), "too uniform")]
)
@pytest.mark.parametrize("words", ["", "--model auto"])
def test_a_sample_with_nothing_to_learn(write, cli, sample, cause, words):
    ended = cli(f"generate {write('sample.npy', sample)} {words} -o map.json")
    assert (ended.code, cause in ended.err, "Draw" in ended.err, "did better" in ended.err) == (0, True, True, False)


def test_other_sources_get_a_pointer_only_when_the_map_is_poor(write, cli):
    assert "--model auto did better" in cli(f"generate {write('hills.txt', text(HILLS))} --seed 1 -o map.txt").err
    assert "auto" not in cli("generate hills.txt --side-view --resemble 1 -n 2 --seed 1 -o map.txt").err
