"""The search, against brute force and against itself."""

import collections
from pathlib import Path

import hashes
import numpy as np
import pytest
from brute import all_maps, model_of, random_rules

import waveloom
from waveloom._abi import exact
from waveloom._solve import search

SIZES = [(1, 1), (1, 4), (2, 2), (3, 3), (4, 3), (5, 2), (2, 2, 2), (3, 2, 2), (1, 3, 3)]
COLOURING = ~np.eye(3, dtype=bool)[None].repeat(2, axis=0)


@pytest.fixture(params=[0, 65, 129, 257])
def spare(request):
    """Tiles that are never chosen, so that small rule sets get each width of row and its propagation."""
    return request.param


@pytest.mark.parametrize("recovery", ["auto", "backtrack"])
def test_a_map_is_found_exactly_when_brute_force_finds_one(spare, recovery):
    outcomes = collections.Counter()
    for seed in range(45 if spare else 250):
        random = np.random.default_rng(seed)
        size, periodic = SIZES[seed % len(SIZES)], bool(random.integers(2))
        follows = random_rules(random, random.integers(2, 6), len(size), random.uniform(0.15, 0.45))
        maps = all_maps(follows, size, periodic)
        order = random.choice(["auto", "entropy", "fewest", "scanline"]).item()
        run = waveloom.Run(
            model_of(follows, spare), size=size, periodic=periodic, seed=seed, order=order, recovery=recovery
        )
        if len(maps):
            grid = run.finish().grid
            assert (maps == grid).reshape(len(maps), -1).all(axis=1).any()
        else:
            with pytest.raises(waveloom.Impossible):
                run.finish()
        outcomes[run.status, bool(run._search.report.conflicts > 1)] += 1
    assert len(outcomes) >= (3 if spare else 4)  # both outcomes were met, with and without a search


def test_every_map_can_come_out():
    maps = {grid.tobytes() for grid in all_maps(COLOURING, (3, 2), False).astype(np.int32)}
    model = model_of(COLOURING)
    assert {waveloom.generate(model, size=(3, 2), seed=seed).grid.tobytes() for seed in range(600)} == maps


def test_backtracking_leaves_just_the_options_that_the_decided_cells_allow(spare):
    """Anything that an undo failed to restore, or restored too much of, would show as a difference."""
    run = waveloom.Run(model_of(COLOURING, spare), size=(9, 9), periodic=True, seed=2, recovery="backtrack", noise=8)
    while run.step():
        options = run.options()[..., :3] > 0
        decided = options & (options.sum(axis=2, keepdims=True) == 1)
        taken = np.any([np.roll(decided, step, axis) for step in (1, -1) for axis in (0, 1)], axis=0)
        bans = run._search.report.conflicts  # each conflict bans one option, and later undoing may restore it
        assert not (options & taken).any()
        assert (~options & ~taken & ~decided.any(axis=2, keepdims=True)).sum() <= bans
    assert bans > 3


@pytest.mark.parametrize("name", ["dungeon", "village", "blossom"])
def test_stepping_and_slicing_do_not_change_the_map(name, monkeypatch):
    whole = waveloom.generate(name, seed=5).grid
    run = waveloom.Run(name, seed=5)
    while run.step(7):
        pass
    assert np.array_equal(run.finish().grid, whole)
    monkeypatch.setattr(search, "_SLICE", 37)
    assert np.array_equal(waveloom.generate(name, seed=5).grid, whole)


def test_a_seed_gives_the_map_that_it_gives_on_every_platform():
    assert list(hashes.lines()) == Path(hashes.__file__).with_suffix(".txt").read_text().splitlines()


def free_tiles(**weights):
    sockets = dict.fromkeys(["left", "right", "top", "bottom"], "any")
    return waveloom.load(tiles={name: {"weight": weight, "sockets": sockets} for name, weight in weights.items()})


@pytest.mark.parametrize(("rarity", "share"), [(0, 0.1), (1, 0.5), (2, 0.9)])
def test_choices_follow_the_weights(rarity, share):
    names = waveloom.generate(free_tiles(a=1, b=9, never=0), size=(100, 100), seed=1, rarity=rarity).names
    assert np.mean(names == "a") == pytest.approx(share, abs=0.02)
    assert "never" not in names


def test_options_and_entropy():
    run = waveloom.Run(free_tiles(a=1, b=1, c=2), size=(4, 3), seed=1)
    assert run.options() == pytest.approx(np.tile([0.25, 0.25, 0.5], (3, 4, 1)), abs=1e-6)
    assert run.entropy() == pytest.approx(np.full((3, 4), 1.5), abs=1e-6)
    run.step(5)
    assert np.count_nonzero(run.entropy() == 0) == 5
    assert run.progress == pytest.approx(5 / 12)


@pytest.mark.parametrize("order", ["entropy", "fewest", "scanline"])
def test_the_next_cell_is_the_first_in_its_order(order):
    run = waveloom.Run("village", size=(9, 8), seed=4, order=order, noise=0, recovery="backtrack", constraints=[])
    while run.status == "running":
        entropy, counts = run.entropy().ravel(), (run.options() > 0).sum(axis=2).ravel()
        keys = {"entropy": entropy, "fewest": counts, "scanline": np.arange(len(counts))}[order]
        conflicts = run._search.report.conflicts
        run.step()
        if (progress := run._search.report).conflicts == conflicts:
            assert keys[progress.last_cell] == pytest.approx(keys[counts > 1].min(), abs=0.01)


def test_logarithms_and_powers_match_the_library():
    values = np.geomspace(1e-6, 1e9, 500)
    assert exact.log2(values.copy()) == pytest.approx(np.log2(values), abs=1e-8)
    assert exact.power(values, -0.75) == pytest.approx(values**-0.75)


@pytest.mark.parametrize("size", [(96, 96), (12, 12, 12)])
def test_repair_finishes_what_restarting_cannot(size):
    model = model_of(~np.eye(3, dtype=bool)[None].repeat(len(size), axis=0), size=size, seed=1, noise=8)
    with pytest.raises(waveloom.GaveUp, match="budget") as failure:
        waveloom.generate(model, recovery="restart", budget=0.002)
    assert failure.value.position
    assert waveloom.generate(model).grid.shape == size


def test_a_large_wrapping_map_grows_from_a_background_that_does_not_show():
    run = waveloom.Run(model_of(COLOURING), size=(128, 128), periodic=True, seed=1)
    grid = run.finish().grid
    assert run._search.report.restarts == 1
    assert np.mean(grid == np.roll(grid, 32, axis=1)) < 0.45  # a third by chance, and all if it were only repeated


def test_progress_is_whole_only_at_the_end(monkeypatch):
    monkeypatch.setattr(search, "_SLICE", 50)
    shares = []
    waveloom.Run("village", seed=1).finish(shares.append)
    assert shares[-1] == 1
    assert 0.9 < max(shares[:-1]) < 1


def test_impossible_names_the_tiles_and_the_side():
    model = waveloom.load(
        tiles={"sea": {}, "land": {}},
        neighbors=[{"left": "sea", "right": "land"}, {"top": "sea", "bottom": "sea"}],
        symmetry=1,
    )
    with pytest.raises(waveloom.Impossible, match="No tile may have") as failure:
        waveloom.generate(model, size=(3, 1))
    assert failure.value.position == (1, 0) or failure.value.neighbors
    assert failure.value.image().width >= 256
