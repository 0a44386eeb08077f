"""Preferences move a map the way they say, for windows and for single tiles."""

import numpy as np
import pytest

import waveloom

SAMPLE = [
    "##########",
    "#....#####",
    "#........#",
    "#....###.#",
    "##.#####.#",
    "##.###...#",
    "##.......#",
    "######...#",
]
WEST, EAST = np.s_[..., :12], np.s_[..., 12:]


@pytest.fixture(scope="module", params=["overlapping", "adjacent"])
def floor(request):
    """Gives where four maps with the preferences have floor."""
    model = waveloom.load(np.array([list(row) for row in SAMPLE]), model=request.param, symmetry=8)

    def floor(*preferences):
        preferences = [{"tiles": ".", **preference} for preference in preferences]
        maps = [waveloom.generate(model, size=(24, 16), seed=seed, preferences=preferences) for seed in range(4)]
        return np.array([result.names == "." for result in maps])

    return floor


def test_a_weight_makes_a_tile_more_or_less_common(floor):
    assert floor({"weight": 0.25}).mean() + 0.1 < floor().mean() < floor({"weight": 4}).mean() - 0.1


def test_weights_multiply(floor):
    assert (floor({"weight": 4}, {"weight": 0.25}) == floor()).all()


@pytest.mark.parametrize(
    "preference",
    [
        {"weight": [0.2, 5], "along": "x"},
        {"weight": [0.2, 5], "image": np.array([[False, True]])},
        {"weight": [0.2, 5], "image": np.array([[[0, 0, 0], [255, 255, 255]]], np.uint8)},
        {"weight": [0.2, 5], "image": "east.png"},
        {"weight": 8, "region": [12, 0, 12, 16]},
    ],
)
def test_a_weight_varies_over_the_map(floor, write, preference):
    write("east.png", np.array([[0, 255]], np.uint8))
    maps = floor(preference)
    assert maps[EAST].mean() > maps[WEST].mean() + 0.2


@pytest.mark.parametrize("side", ["right", "bottom"])
def test_a_pair_is_weighted_in_its_direction(floor, side):
    maps = floor({"weight": 0.1, "neighbor": "#", "side": side})
    maps = maps if side == "right" else maps.swapaxes(1, 2)
    assert (maps[..., :-1] & ~maps[..., 1:]).mean() < 0.7 * (maps[:, :-1] & ~maps[:, 1:]).mean()


@pytest.mark.parametrize(("tiles", "neighbor", "side"), [("a", "c", "right"), ("c", "a", "left")])
def test_a_pair_with_a_drawn_tile_is_weighted(tiles, neighbor, side):
    model = waveloom.load(np.array([list("aabbccacba")] * 2), model="adjacent", symmetry=8)
    drawn = np.array([list("?c?b" * 10)] * 20)
    wish = {"tiles": tiles, "neighbor": neighbor, "side": side, "weight": 1000}
    names = waveloom.generate(model, drawn=drawn, preferences=[wish], seed=1).names
    assert (names[:, ::4] == "a").mean() > 0.95
    assert (names[:, 2::4] == "a").mean() < 0.6
