"""Measures, routes, and the best of many."""

import numpy as np
import pytest
from PIL import Image

import waveloom

LEVEL = ["#########", "#<..#...#", "#.#.+...#", "#...#####", "#.###>..#", "#.......#", "#########"]
RULES = [
    {"kind": "connected", "tiles": "walkable"},
    {"kind": "rooms", "tiles": [".", "<", ">"]},
    {"kind": "path", "from": "<", "to": ">", "through": "walkable"},
]


def finished(rows, **keys):
    """The map itself, with only its last cell to fill."""
    grid = np.array([list(row) for row in rows])
    drawn = grid.copy()
    drawn.flat[-1] = "?"
    return waveloom.generate(grid, drawn=drawn, periodic_input=False, **keys)


def test_a_dungeon_s_measures():
    result = finished(LEVEL, tags={"walkable": list(".<>+")}, constraints=RULES)
    rooms = {"rooms": 2, "smallest_room": 6, "largest_room": 19, "mean_room": 12.5}
    assert result.measures == {
        "route_length": 9,
        "loops": 1,
        "dead_ends": 0,
        **rooms,
        "likeness": 1,
        "count.walkable": 26,
    }
    assert result.route == [*((1, y) for y in range(1, 6)), *((x, 5) for x in range(2, 6)), (5, 4)]


def test_only_a_move_that_leaves_the_ground_is_a_jump():
    path = {"kind": "path", "movement": "platformer", "from": "<", "to": ">", "solid": "#"}
    result = finished(["........", "<......>", "#####.##"], constraints=[path | {"jump_height": 1, "jump_length": 4}])
    assert (result.measures["route_length"], result.measures["jumps"]) == (2, 1)
    assert result.route == [(x, 1) for x in range(8)]


@pytest.mark.parametrize("by", ["route_length", "-dead_ends", "count.$"])
def test_the_best_are_kept_in_order_and_drawn_on_one_sheet(cli, tmp_path, by):
    job = f"generate maze --size 27x21 --seed 1 --count 8 --json --by={by}"
    every = cli(f"{job} --best 8").records
    scores = {line["seed"]: line["measures"][by.lstrip("-")] * (-1 if by[0] == "-" else 1) for line in every}
    wanted = sorted(range(1, 9), key=lambda seed: (-scores[seed], seed))[:3]
    assert [line["seed"] for line in cli(f"{job} --best 3 -o {{seed}}.txt -o sheet.png").records] == wanted
    assert sorted(int(path.stem) for path in tmp_path.glob("*.txt")) == sorted(wanted)
    with Image.open("sheet.png") as sheet:
        assert sheet.width * sheet.height > 3 * np.prod(waveloom.generate("maze", size="27x21", seed=1).image().size)


@pytest.mark.parametrize(
    ("words", "message"), [("--best 2", "go together"), ("--best 2 --by jumps", "Give one of: route_length")]
)
def test_a_ranking_needs_a_measure_that_the_maps_have(cli, words, message):
    done = cli(f"generate maze --size 27x21 --count 3 {words}")
    assert done.code == 2
    assert message in done.err
