"""What a recipe adds to a sample: tags, weights, exceptions and turned pairs; and wrapping along one axis."""

import itertools

import numpy as np
import pytest
from scenes import HILLS, YARD, grid, text

import waveloom

ROOFS = grid(["........", ".<==>...", "........", "....<=>.", "........"])
ARROW = np.array([[[255, 0, 0], [0, 0, 0]], [[255, 0, 0], [255, 0, 0]]], np.uint8)


def members(model, tag):
    return "".join(sorted(tile.name for tile in model.tiles if tag in tile.tags))


def test_tags_use_each_other_in_any_order():
    tags = {
        "open": {"not": "solid"},
        "solid": ["house", "T"],
        "house": list("abcdef"),
        "both": {"all": ["solid", ["a", "T", "."]], "not": "T"},
    }
    for order in itertools.permutations(tags):
        model = waveloom.load(grid(YARD), n=2, tags={tag: tags[tag] for tag in order})
        assert [members(model, tag) for tag in tags] == [",.|", "Tabcdef", "abcdef", "a"]


@pytest.mark.parametrize(
    ("tags", "cause"),
    [({"x": "y", "y": {"not": "x"}}, "circle"), ({"x": {"not": "no"}}, "unknown"), ({"x": {"nor": "a"}}, "'not'")],
)
def test_a_tag_that_cannot_be_used(tags, cause):
    with pytest.raises(waveloom.BadInput, match=cause):
        waveloom.load(grid(YARD), tags=tags)


@pytest.mark.parametrize("keys", [{"n": 2}, {"model": "adjacent"}])
def test_a_weight_makes_a_sample_s_tile_rarer(keys):
    def flowers(**more):
        return (waveloom.generate(grid(YARD), resemble=1, seed=1, **keys, **more).names == ",").sum()

    assert flowers(tiles={",": {"weight": 0.25}}) / flowers() == pytest.approx(0.25, abs=0.12)


@pytest.mark.parametrize("symmetry", [1, 2, 8])
@pytest.mark.parametrize("keys", [{"n": 2}, {"model": "adjacent"}])
def test_a_banned_pair_is_gone_in_each_orientation_that_was_learnt(keys, symmetry):
    sample = np.random.default_rng(1).choice(list("abc"), (16, 16))
    ban = {"left": "first", "right": "b", "touch": False}
    model = waveloom.load(sample, exceptions=[ban], tags={"first": "a"}, symmetry=symmetry, **keys)
    names = waveloom.generate(model, size=(30, 30), seed=1).names
    found = ["ab" in text(map("".join, view)) for view in (names, names[:, ::-1], names.T)]
    assert found == [False, symmetry == 1, symmetry < 8]
    assert waveloom.check(model, sample)


def test_only_the_adjacent_model_can_allow_a_pair():
    terrace, allow = grid(["..", "ca", "fd", ".."]), [{"left": list("cf"), "right": list("ad"), "touch": True}]
    assert waveloom.check(grid(YARD), terrace, model="adjacent")
    assert not waveloom.check(grid(YARD), terrace, model="adjacent", exceptions=allow)
    with pytest.raises(waveloom.BadInput, match="adjacent"):
        waveloom.load(grid(YARD), exceptions=allow)


@pytest.mark.parametrize("tiles", [{">": {"mirror_of": "<"}}, {"<": {"art": ARROW}, ">": {"art": ARROW[:, ::-1]}}])
def test_a_roof_s_ends_swap_in_a_mirror(tiles):
    model = waveloom.load(ROOFS, n=2, symmetry=2, tiles=tiles, size=(21, 12), seed=1, whole=True, resemble=1)
    rows = text(map("".join, waveloom.generate(model, constraints=[{"kind": "mirror"}]).names)).split()
    assert all(row == row[::-1].translate(str.maketrans("<>", "><")) for row in rows)
    assert "<=" in "".join(rows)
    assert not any(wrong in row for row in rows for wrong in (">=", "=<", ".>", "<."))


def test_a_turned_tile_takes_the_place_of_its_twin():
    sample = grid(["......", ".---..", "......", "....|.", "......"])
    model = waveloom.load(sample, n=2, symmetry=8, tiles={"|": {"turn_of": "-"}}, seed=1, rarity=1)
    names = waveloom.generate(model).names
    across, down = (text(map("".join, view)) for view in (names, names.T))
    assert ("--" in across, "||" in down, "||" in across, "--" in down) == (True, True, False, False)


def test_one_axis_wraps(write, cli):
    write("hills.txt", text(HILLS))
    assert cli("generate hills.txt -n 2 --ground --periodic-axes x --size 30x8 --seed 1 -o map.txt").code == 0
    assert cli("check hills.txt map.txt -n 2 --ground --periodic-axes x").code == 0
    model = waveloom.load(grid(YARD), n=2, rarity=1, size=(12, 12))
    for axis, stack in ("x", np.hstack), ("y", np.vstack):
        maps = [waveloom.generate(model, periodic=axis, seed=seed).names for seed in range(8)]
        assert not any(waveloom.check(model, stack([names, names])) for names in maps)
        assert any(waveloom.check(model, names, periodic=True) for names in maps)
    with pytest.raises(waveloom.BadInput, match="no axis z"):
        waveloom.generate(model, periodic=["x", "z"])
