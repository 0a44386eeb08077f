"""Users' own constraints, through each hook."""

import numpy as np
import pytest

import waveloom
from waveloom import Violation

SAMPLE = np.array([list(row) for row in ["......", ".##...", ".##.#.", "......", "...##."]])


@pytest.fixture(params=[{"model": "adjacent"}, {"n": 2}], ids=str)
def make(request):
    def make(constraint, **options):
        options = {"size": (10, 8), "seed": 1, "symmetry": 8, **request.param, **options}
        return waveloom.generate(SAMPLE, constraints=[constraint], **options).names

    return make


def own(**hooks):
    return type("Mine", (waveloom.Constraint,), {"check": lambda self, names: [], **hooks})()


class Apart(waveloom.Constraint):
    """No wall has another three cells to its right."""

    def check(self, names):
        for y, x in np.argwhere((names[:, :-3] == "#") & (names[:, 3:] == "#")):
            yield Violation((x, y), "too close")


class Banning(Apart):
    def collapsed(self, wave, position, tile):
        x, y = position
        if tile.name == "#" and x + 3 < wave.size[0]:
            wave.ban((x + 3, y), tile)


class Rejecting(Apart):
    def propagated(self, wave):
        walls = {at for at in np.ndindex(wave.size) if [tile.name for tile in wave.options(at)] == ["#"]}
        for x, y in walls:
            if (x + 3, y) in walls:
                wave.reject((x, y))


@pytest.mark.parametrize("constraint", [Apart(), Banning(), Rejecting()], ids=str)
def test_each_way_of_enforcing_gives_a_good_map(make, constraint):
    names = make(constraint, size=(8, 5))
    assert not list(constraint.check(names))


def test_hooks_are_told_of_drawn_tiles(make):
    assert (make(Banning(), drawn=np.full((2, 2), "#"), offset=(1, 1))[1:3, 4:6] == ".").all()


def test_start_places_and_bans(make):
    names = make(own(start=lambda self, wave: (wave.place((1, 2), "#"), wave.ban((7, 5), ["#"]))))
    assert (names[2, 1], names[5, 7]) == ("#", ".")


def test_reweighting_shifts_the_odds(make):
    heavy = own(start=lambda self, wave: [wave.reweight(at, "#", 30) for at in np.ndindex(wave.size)])
    assert (make(heavy) == "#").mean() > (make(own()) == "#").mean() + 0.1


def test_a_rejected_start_is_impossible_and_named(make):
    with pytest.raises(waveloom.Impossible, match="constraint 1, Mine"):
        make(own(start=lambda self, wave: wave.reject((0, 0))))


def test_check_runs_it_on_any_map():
    faults = waveloom.check(SAMPLE, SAMPLE, constraints=[Apart()])
    assert [str(fault) for fault in faults] == ["(1, 2): too close (constraint 1, Apart)"]


@pytest.mark.parametrize(
    ("constraint", "message"),
    [
        (Apart, r"Give an instance of it: Apart\(\)"),
        (own(check=lambda self, names: True), "Mine.check gave True"),
        (own(check=lambda self, names: ["bad"]), "Mine.check gave 'bad'"),
        (own(start=lambda self, wave: wave.ban((99, 0), "#")), "not in the 10x8 map"),
        (own(start=lambda self, wave: wave.ban((0, 0), 7)), "unknown tile or tag '7'"),
        (own(start=lambda self, wave: wave.reweight((0, 0), "#", "2")), "cannot be multiplied by '2'"),
    ],
)
def test_misuse_is_bad_input(make, constraint, message):
    with pytest.raises(waveloom.BadInput, match=message):
        make(constraint)
