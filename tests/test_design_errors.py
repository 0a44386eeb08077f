"""Mistakes in a design are named, with a remedy."""

import re

import numpy as np
import pytest

import waveloom

TILES = {
    "grass": {"sockets": {"left": "g", "right": "g", "top": "g", "bottom": "g"}},
    "line": {"sockets": {"left": "road", "right": "road", "top": "g", "bottom": "g"}, "tags": "paved"},
    "end": {"sockets": {"left": "g", "right": "road", "top": "g", "bottom": "g"}},
}
GRASS = np.full((4, 4), "grass")


@pytest.fixture(scope="module")
def model():
    return waveloom.load(tiles=TILES, size=(20, 12), seed=1)


def rule(kind, tiles="grass", **keys):
    return {"constraints": [{"kind": kind, "tiles": tiles, **keys}]}


def liking(**keys):
    return {"preferences": [{"tiles": "grass", "weight": 2, **keys}]}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (rule("conected"), "constraint 1: unknown kind 'conected'. Did you mean 'connected'"),
        (rule("connected", loop=False), "unknown key 'loop'. Did you mean 'loops' or 'min_loops'?"),
        (rule("connected", "gras"), "unknown tile or tag 'gras'. Did you mean 'grass'?"),
        (rule("connected", "pavd"), "Did you mean 'paved'?"),
        (rule("connected", sockets="raod"), "unknown socket 'raod'. Did you mean 'road'?"),
        (rule("place", at=[20, 1]), "(20, 1) is not within the 20x12 map"),
        (rule("place", at=[1]), "at least 2 items, not 1"),
        (rule("place", at=[1, 1, 1]), "the map is 2D"),
        (rule("border", sides="north"), "unknown side 'north'. Choose from 'left'"),
        (rule("count", min=3, max=2), "min is 3, but max is 2"),
        (rule("spacing"), "distance: it is missing"),
        (liking(tiles="gras"), "preferences.1: unknown tile or tag 'gras'"),
        (liking(weight=[1, 2]), "either along or image"),
        (liking(weight=[1, 2], along="z"), "a 2D map has no axis z"),
        (liking(weight=[1, 2], image="none.png"), "none.png: there is no such file"),
        (liking(neighbour="line"), "Did you mean 'neighbor'?"),
        ({"repair": True}, "Give one with `drawn`"),
        ({"drawn": GRASS}, "no cell is left to fill"),
        ({"drawn": GRASS, "reroll": [2, 2, 4, 4]}, "reroll: the region of 4x4 at (2, 2) is not within the 4x4 map"),
        ({"drawn": np.array([["grass", "?"]]), "hole": "x"}, "unknown hole 'x'. Choose from '?'"),
        ({"drawn": np.array([[0, -1, 99]])}, "it holds 99, but the model has 7 tiles"),
        ({"mask": np.zeros((2, 2))}, "the light part is the map"),
    ],
)
def test_the_message_names_the_mistake(model, options, message):
    with pytest.raises(waveloom.BadInput, match=re.escape(message)):
        waveloom.generate(model, **options)


def test_only_a_file_or_an_array_is_checked(model):
    with pytest.raises(waveloom.BadInput, match=r"Result\.grid"):
        waveloom.check(model, waveloom.generate(model))


def test_an_orientation_that_looks_like_another_means_that_one(model):
    assert waveloom.generate(model, **rule("place", "line 3", at=[2, 1])).names[1, 2] == "line 1"


def test_a_clash_names_two_pins_of_fifty(model):
    pins = [{"kind": "place", "tiles": "grass", "at": [2 * (pin % 10), 2 * (pin // 10)]} for pin in range(49)]
    pins.insert(20, {"kind": "place", "tiles": "line 0", "at": [19, 2]})
    with pytest.raises(waveloom.Impossible) as raised:
        waveloom.generate(model, constraints=pins)
    assert raised.value.constraints == (19, 20)
    assert "constraint 21, place: tiles 'line 0', at (19, 2)" in str(raised.value)
