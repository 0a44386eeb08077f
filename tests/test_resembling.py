"""A map gets its sample's mix of things, whatever else is asked of it."""

import numpy as np
import pytest
from plain import holds
from scenes import YARD, grid
from test_constraints import by_position

import waveloom
from waveloom._solve import search

RATE = 2 / grid(YARD).size  # of houses


def yard(**keys):
    return waveloom.load(grid(YARD), **{"n": 2, "whole": True, "resemble": 1, "size": (48, 48), "seed": 1} | keys)


def houses(names):
    return (names == "a").mean() / RATE


@pytest.mark.parametrize("keys", [{}, {"n": 3}, {"model": "adjacent", "n": None}, {"periodic": True}])
def test_things_come_at_the_sample_s_rate_in_each_part(keys):
    names = waveloom.generate(yard(**keys)).names
    for half in names[:24], names[24:], names[:, :24], names[:, 24:]:
        assert 0.75 < houses(half) < 1.25
        assert 0.75 < (half == "T").mean() / RATE < 1.25


def test_an_object_larger_than_any_margin_arrives():
    sample = np.zeros((24, 24), int)
    sample[4:20, 4:20] = np.arange(1, 257).reshape(16, 16)
    model = waveloom.load(sample, model="adjacent", whole=True, size=(48, 48), seed=1)
    assert (waveloom.generate(model, resemble=1).names == "1").sum() >= 2


def test_tiles_touch_as_often_as_in_the_sample():
    sample = np.kron(np.random.default_rng(1).integers(3, size=(5, 5)), np.ones((5, 5), int))
    model = waveloom.load(sample, model="adjacent", periodic_input=False, seed=1)
    loose, like = (waveloom.generate(model, resemble=effort).grid for effort in (0, 1))
    alike = [np.mean(tiles[1:] == tiles[:-1]) for tiles in (loose, like, sample)]
    assert alike[0] < 0.5
    assert alike[1] == pytest.approx(alike[2], abs=0.05)


def test_a_gradient_moves_things_within_a_sample_s_area():
    rising = {"tiles": ",", "weight": [0.3, 6], "along": "x"}
    model = waveloom.load(np.tile(grid(YARD), (6, 6)), model="adjacent", resemble=1, size=(64, 32), seed=1)
    flowers = waveloom.generate(model, preferences=[rising]).names == ","
    assert flowers[:, 48:].sum() > 4 * flowers[:, :16].sum() > 0


@pytest.mark.parametrize(
    ("rule", "least"),
    [
        ({"kind": "count", "tiles": "a", "max": 9}, 0.2),
        ({"kind": "density", "tiles": "a", "min": 0.025}, 1.5),
        ({"kind": "spacing", "tiles": "a", "distance": 9}, 0.4),
        ({"kind": "connected", "tiles": ".", "loops": True}, 0.75),
        ({"kind": "path", "from": ",", "to": "T", "through": ".", "min_length": 6}, 0.5),
    ],
)
def test_constraints_win(rule, least):
    names = waveloom.generate(yard(), constraints=[rule]).names
    assert holds(rule, by_position(names), (48, 48), False)
    assert houses(names) > least


def test_a_constraint_of_one_s_own_wins():
    class FewHouses(waveloom.Constraint):
        def check(self, names):
            return [waveloom.Violation(None, "too many")] * int((names[:, :12] == "a").sum() > 1)

    names = waveloom.generate(yard(model="adjacent", n=None), size=(24, 24), constraints=[FewHouses()]).names
    assert (names[:, :12] == "a").sum() <= 1 < (names[:, 12:] == "a").sum()


@pytest.mark.parametrize("keys", [{}, {"model": "adjacent", "n": None}])
def test_preferences_shift_what_is_wanted(keys):
    more, none = {"tiles": ",", "weight": 3}, {"tiles": ["T", "|"], "weight": 0, "region": (0, 0, 24, 48)}
    names = waveloom.generate(yard(**keys), preferences=[more, none]).names
    assert 2.2 < (names == ",").mean() / RATE < 3.6
    assert (names[:, :24] == "T").sum() == 0
    assert (names[:, 24:] == "T").mean() / RATE > 0.75


def test_a_tile_set_gets_its_weights():
    def tile(weight, left, right):
        return {"weight": weight, "sockets": {"left": left, "right": right, "top": "g", "bottom": "g"}}

    model = waveloom.load(tiles={"g": tile(8, "g", "g"), "[": tile(1, "g", "x"), "]": tile(1, "x", "g")}, symmetry=1)
    assert (waveloom.generate(model, size=(50, 50), seed=1, resemble=1).names == "[").mean() == pytest.approx(0.1, 0.03)


def test_only_holes_within_the_mask_are_filled_and_counted():
    drawn, mask = np.full((48, 48), "."), np.indices((48, 48))[0] < 40
    drawn[:, 24:] = "?"
    names = waveloom.generate(yard(), drawn=drawn, mask=mask).names
    assert set(names[:40, :24].ravel()) == {"."}
    assert 0.75 < houses(names[:40, 24:]) < 1.25
    assert len({(names == part).sum() for part in "abcdef"}) == 1


def test_a_world_has_the_mix_too():
    with waveloom.World(yard(model="adjacent", n=None), chunk=32) as world:
        assert 0.75 < houses(world.region((-20, -20, 64, 64)).names) < 1.25


def test_stepping_and_slicing_do_not_change_the_map(monkeypatch):
    model = yard(size=(20, 20), constraints=[{"kind": "connected", "tiles": "."}])
    whole, run, shares = waveloom.generate(model).grid, waveloom.Run(model), []
    monkeypatch.setattr(search, "_SLICE", 37)
    while run.step(97):
        shares.append(run.progress)
    assert np.array_equal(run.finish().grid, whole)
    assert 0.9 < shares[-1] < 1
