"""`waveloom inspect` counts what is there, and its advice follows from planted faults."""

import collections

import numpy as np
import pytest
from conftest import ROOM
from PIL import Image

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


def test_noise_and_copies_name_a_setting_that_did_better(cli):
    sample = examples()["dungeon"].with_suffix(".txt")
    assert "-n 3 --symmetry 8 did better" in advice(cli, f"{sample} --model adjacent --symmetry 8")["noise"]["message"]
    assert "did better" in advice(cli, f"{sample} -n 6")["copies"]["message"]


def test_nearly_empty_results(write, cli):
    write("dot.txt", "".join("." * 12 + "\n" for _ in range(11)) + ".#" + "." * 10 + "\n")
    assert "empty" in advice(cli, "dot.txt -n 2")
    assert "empty" not in advice(cli, "dot.txt -n 2 --rarity 1")


def test_edges_that_do_not_match_are_pointed_out(room, write, cli):
    write("shore.txt", "~~..##\n" * 4)
    assert "opposite edges" in cli("inspect shore.txt -n 2").err
    assert [cli(f"inspect {words} -n 2").err for words in ("shore.txt --periodic-input", "room.txt")] == ["", ""]


def test_trials_that_fail(write, cli):
    found = advice(cli, f"{write('once.npy', np.arange(36).reshape(6, 6))} -n 2 --no-periodic-input")
    assert found["contradictions"]["message"].startswith("8 of 8")


@pytest.mark.parametrize("name", ["cave", "village", "town", "blossom"])
def test_a_sound_model_gets_no_advice(cli, name):
    assert advice(cli, name) == {}
