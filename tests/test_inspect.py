"""`waveloom inspect` counts what is there, and its advice follows from planted faults."""

import collections
import re

import numpy as np
import pytest
from conftest import ROOM
from PIL import Image
from scenes import HILLS, text
from tiled_files import layer, noise, tmx

from waveloom._recipe.examples import examples


def advice(cli, words):
    return {one["kind"]: one for one in cli(f"inspect {words} --json").records[0]["advice"]}


def test_counts_and_neighbours_against_brute_force(room, cli):
    [report] = cli("inspect room.txt -n 2 --json -o sheet.png").records
    names = np.array([tile["name"] for tile in report["tiles"]])
    wrapped = np.pad(np.array([list(row) for row in ROOM]), [(0, 1), (0, 1)], "wrap")
    seen = collections.Counter("".join(wrapped[y : y + 2, x : x + 2].ravel()) for y in range(5) for x in range(6))
    assert {"".join(names[one["grid"]]): one["count"] for one in report["patterns"]} == seen
    for one in report["patterns"]:
        own = "".join(names[one["grid"]])
        halves = [(own[::2], slice(1, 4, 2)), (own[1::2], slice(0, 4, 2)), (own[:2], slice(2, 4)), (own[2:], slice(2))]
        assert one["neighbors"] == [sum(other[part] == half for other in seen) for half, part in halves]
    assert [round(tile["share"] * 30) for tile in report["tiles"]] == [21, 8, 1]
    with Image.open("sheet.png") as sheet:
        assert (62, 60, 78, 255) in {colour for _, colour in sheet.getcolors(9999)}


def test_dead_ends_and_tiles_that_never_appear(write, cli):
    recipe = """
    symmetry = 1
    tiles = { a = {}, b = {}, c = {}, rare = { weight = 0 } }
    neighbors = [
      { left = "a", right = ["a", "b", "rare"] }, { left = "b", right = "c" },
      { top = ["a", "b", "c"], bottom = ["a", "b", "c"] },
    ]
    """
    text = " ".join(cli(f"inspect {write('set.toml', recipe)}").out.split())
    assert "Nothing may lie on the right side of 'c'" in text
    assert "left side" not in text
    assert "'b' and 'c' can never appear" in text
    assert "weight 0, 'rare'" in text


def test_colours_that_look_the_same(room, write, cli):
    assert "colors" not in advice(cli, "room.png")
    room[0, 0, 0] += 3
    assert advice(cli, write("stray.png", room))["colors"]["tiles"] == [0, 1]


def advised_flags(found):
    return re.search(r"[.] (-.*) did better", found["message"])[1]


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        ("{dungeon} --model adjacent --symmetry 8", "noise"),
        ("{dungeon} -n 6", "copies"),
        ("lawn.txt -n 2", "empty"),
        ("shore.txt -n 2", "seam"),
        ("hills.txt", "heights"),
        ("isles.tmx --model adjacent", "noise"),
    ],
)
def test_following_the_advice_cures_the_fault(write, cli, words, kind):
    pond = ["#+######", *["#~~~~~~#"] * 6, "#=######"]
    write("lawn.txt", text(["." * 16] * 2 + [f"..{row}......" for row in pond] + ["." * 16] * 6))
    write("shore.txt", text(["~~~~..####", "~~~...####", "~~~..#####", "~~~~...###", "~~~~..####"]))
    write("hills.txt", text(HILLS))
    write("land.png", noise(16, 16))
    isles = 1 + np.kron(np.random.default_rng(1).integers(3, size=(4, 4)), np.ones((4, 4), int))
    header = {"orientation": "hexagonal", "hexsidelength": 4, "staggeraxis": "y", "staggerindex": "odd"}
    write("isles.tmx", tmx(layer(isles), width=16, height=16, **header))
    words = words.format(dungeon=examples()["dungeon"].with_suffix(".txt"))
    flags = advised_flags(advice(cli, words)[kind])
    assert not set(re.findall(r"-\S+(?: \w+)?", flags)) & set(re.findall(r"-\S+(?: \w+)?", words))
    assert advice(cli, f"{words} {flags}").keys() <= {"never"}


def test_where_no_setting_helps_none_is_advised(write, cli):
    found = advice(cli, write("once.npy", np.arange(64).reshape(8, 8)))
    assert "No other setting did better" in found["copies"]["message"]


def test_a_3d_tile_that_nothing_can_touch(write, cli):
    def tile(name, bottom):
        return (
            f'{name}.sockets = {{ left = "a", right = "a", back = "a", front = "a", top = "a", bottom = "{bottom}" }}'
        )

    lines = ['constraints = [{ kind = "border", tiles = "soil", sides = "bottom" }]', "[tiles]", tile("air", "a")]
    write("set.toml", text([*lines, tile("soil", "none"), tile("post", "typo")]))
    assert advice(cli, "set.toml")["never"]["message"].startswith("'post' can never")


def test_a_recipe_that_has_no_map(room, write, cli):
    rules = '[{ kind = "forbid", tiles = "#" }, { kind = "place", tiles = "~", at = [4, 4] }]'
    assert "clash" in advice(cli, write("job.toml", f'source = "room.txt"\nconstraints = {rules}'))["no_map"]["message"]


def test_what_was_not_measured_is_not_approved(cli):
    report = cli("inspect village --size 300x300").out
    assert "Not measured" in report
    assert "Nothing looks wrong" not in report
    assert "Nothing looks wrong" in cli("inspect village").out


def test_trials_that_fail(write, cli):
    found = advice(cli, f"{write('once.npy', np.arange(36).reshape(6, 6))} -n 2 --no-periodic-input")
    assert found["contradictions"]["message"].startswith("8 of 8")


@pytest.mark.parametrize("name", ["cave", "village", "town", "blossom"])
def test_a_sound_model_gets_no_advice(cli, name):
    assert advice(cli, name) == {}
