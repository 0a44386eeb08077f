"""Ladders, keys, prefabs and sums, against their definitions."""

import collections
import itertools

import numpy as np
import pytest
from brute import model_of
from plain import holds
from test_constraints import by_position, random_level

import waveloom


def grid_of(*rows):
    return np.array([list(row) for row in rows])


def anything(tiles, dimensions=2):
    return model_of(np.ones((dimensions, tiles, tiles), bool))


@pytest.mark.parametrize("jumps", [False, True])
@pytest.mark.parametrize(("size", "periodic"), [((6, 5), False), ((5, 5), "x"), ((3, 3, 3), False), ((3, 2, 4), "y")])
def test_the_solver_and_the_check_play_a_level_as_its_definition_does(size, periodic, jumps):
    """All but one cell is drawn, so the solver must judge each of five maps rightly."""
    model, outcomes = anything(5, len(size)), collections.Counter()
    for seed in range(120):
        random = np.random.default_rng([seed, *size])
        rule = random_level(random, "abcde", size, jumps)
        names, hole = (
            random.choice(list("abcde"), size[::-1], p=random.dirichlet([2] * 5)),
            random.integers(np.prod(size)),
        )
        keys, good = {"constraints": [rule], "periodic": periodic}, set()
        for name in "abcde":
            names.flat[hole] = name
            good |= {name} if holds(rule, by_position(names), size, periodic) else set()
        assert (not waveloom.check(model, names, **keys)) == ("e" in good), rule
        names.flat[hole] = "?"
        run = waveloom.Run(model, drawn=names, seed=seed, recovery="backtrack", **keys)
        run.step(1 << 20)
        assert run.status == ("solved" if good else "impossible"), rule
        assert not good or run.finish().names.flat[hole] in good
        outcomes[run.status] += 1
    assert min(outcomes["solved"], outcomes["impossible"]) >= 5


KEYS = {"kind": "path", "from": "a", "to": "b", "through": "e", "locks": [{"key": "c", "door": "d"}]}


@pytest.mark.parametrize(
    ("row", "more", "faults"),
    [
        ("ceadeb", {"ordered": True}, []),
        ("eadceb", {}, ["(1, 0): no route leads", "(3, 0): this key cannot be reached"]),
        ("cdeaeb", {"ordered": True}, ["(5, 0): this can be reached without the key of lock 1"]),
        ("badcee", {"collect": "e"}, ["(4, 0): this pickup", "(5, 0): this pickup", "(3, 0): this key"]),
    ],
)
def test_the_check_names_each_fault(row, more, faults):
    found = waveloom.check(anything(5), grid_of(row), constraints=[KEYS | more])
    assert len(found) == len(faults)
    assert all(str(violation).startswith(fault) for violation, fault in zip(found, faults, strict=True))


def test_a_key_out_of_reach_is_named():
    with pytest.raises(waveloom.Impossible, match="A key cannot be reached"):
        waveloom.generate(
            anything(5), drawn=grid_of("?adceb"), constraints=[KEYS, count("b", max=1), count("c", max=1)]
        )


def test_a_move_of_ones_own_digs_through_a_floor():
    rule = {"kind": "path", "movement": "platformer", "solid": ["a", "b"], "jump_height": 0, "jump_length": 1}
    rule |= {"from_at": (0, 0), "to_at": (0, 2)}
    dig = {"name": "dig", "via": [(1, 0), (1, 1), (1, 2)], "needs": [{"at": (1, 1), "tiles": "b"}]}
    level = grid_of("ccc", "aba", "ccc", "aaa")
    assert waveloom.check(anything(3), level, constraints=[rule])
    assert not waveloom.check(anything(3), level, constraints=[rule | {"moves": [dig]}])


def copies(names, prefab, turn):
    """The cells of each."""
    shapes = {
        np.rot90(prefab, turns).tobytes() + bytes([np.rot90(prefab, turns).shape[0]]): np.rot90(prefab, turns)
        for turns in range(4 if turn else 1)
    }
    for shape, (y, x) in itertools.product(shapes.values(), np.ndindex(names.shape)):
        part = names[y : y + shape.shape[0], x : x + shape.shape[1]]
        if part.shape == shape.shape and ((part == shape) | (shape == "?")).all():
            yield {(y + down, x + across) for down, across in np.argwhere(shape != "?").tolist()}


def pieces(names, overlapping):
    """Each window or pair: its cells, and what it shows."""
    for height, width in [(2, 2)] if overlapping else [(1, 2), (2, 1)]:
        for y, x in np.ndindex(names.shape[0] - height + 1, names.shape[1] - width + 1):
            cells = list(itertools.product(range(y, y + height), range(x, x + width)))
            yield set(cells), (height, *(names[cell] for cell in cells))


@pytest.mark.parametrize("overlapping", [False, True])
def test_prefabs_agree_with_brute_force(overlapping):
    outcomes, every = collections.Counter(), np.array(list(itertools.product("ab", repeat=9))).reshape(-1, 3, 3)
    for seed in range(60):
        random = np.random.default_rng(seed)
        sample, turn = every[random.integers(1, len(every) - 1)], bool(seed % 2)
        known = {shown for _, shown in pieces(sample, overlapping)}
        prefab = random.choice(list("aabb?"), random.integers(1, 4, 2))
        prefab.flat[0], least = "a", int(random.integers(3))
        rule = {"kind": "prefab", "map": prefab, "min": least, "max": least + int(random.integers(2)), "turn": turn}
        model = waveloom.load(sample, periodic_input=False, **({"n": 2} if overlapping else {"model": "adjacent"}))

        def verdict(names, rule=rule, known=known):
            """Whether it is right, and whether that is without two copies that overlap."""
            found = list(copies(names, rule["map"], rule["turn"]))
            strange = [cells for cells, shown in pieces(names, overlapping) if shown not in known]
            is_right = rule["min"] <= len(found) <= rule["max"] and all(
                cells <= set().union(*found) for cells in strange
            )
            return is_right, is_right and (len(found) == 1 or not strange)

        for names in random.permutation(every)[:4]:
            assert (not waveloom.check(model, names, constraints=[rule])) == verdict(names)[0]
        try:
            assert verdict(waveloom.generate(model, size=(3, 3), constraints=[rule], seed=seed).names)[0]
            outcomes["solved"] += 1
        except waveloom.Impossible:
            assert not any(verdict(names)[1] for names in every), seed
            outcomes["impossible"] += 1
    assert min(outcomes["solved"], outcomes["impossible"]) >= 10


ROOMS = grid_of("#######", "#...###", "#...###", "#.....#", "#...#.#", "#######", "#######")
SHRINE = grid_of("#####", "#...#", "#.K.#", "#...#", "#####")


@pytest.mark.parametrize("periodic", [False, True])
def test_a_prefab_brings_its_own_tile_and_lands_anywhere_in_its_region(periodic):
    rules = [{"kind": "prefab", "map": SHRINE, "min": 2, "max": 2, "region": (0, 0, 24, 12)}]
    model, places = waveloom.load(ROOMS, symmetry=8, size=(24, 24), periodic=periodic, constraints=rules), set()
    for seed in range(6):
        names = waveloom.generate(model, seed=seed).names
        assert len(list(copies(names[:12], SHRINE, False))) == (names == "K").sum() == 2
        places |= set(map(tuple, np.argwhere(names == "K")))
    assert len(places) > 8


def test_a_prefab_is_a_tile_of_several_cells():
    tiles = {"grass": {}, "left": {"weight": 0}, "right": {"weight": 0}}
    pairs = [{"left": ["grass", "right"], "right": ["grass", "left"]}, {"top": list(tiles), "bottom": list(tiles)}]
    rule = {"kind": "prefab", "map": np.array([["left", "right"]])}
    names = waveloom.generate(waveloom.load(tiles=tiles, neighbors=pairs, symmetry=1), constraints=[rule], seed=1).names
    assert (names == "left").sum() > 5
    assert (np.roll(names == "left", 1, axis=1) == (names == "right")).all()


def test_a_prefab_that_fits_nowhere_is_named():
    rules = [{"kind": "border", "tiles": "#"}, {"kind": "prefab", "map": np.tile(SHRINE, 9), "min": 1}]
    with pytest.raises(waveloom.Impossible, match="The prefab fits nowhere") as failure:
        waveloom.generate(ROOMS, size=(30, 30), constraints=rules)
    assert failure.value.constraints == (1,)


def count(tiles, **bounds):
    return {"kind": "count", "tiles": list(tiles), **bounds}


@pytest.mark.parametrize(
    "rules",
    [
        [count("a", min=5), count("a", max=2)],
        [count("a", min=5), count("b", min=5), count("ab", max=9)],
        [count("a", min=20, region=(0, 0, 6, 6)), count("b", min=20, region=(0, 0, 6, 6))],
        [{"kind": "density", "tiles": name, "min": 0.35} for name in "abc"],
        [{"kind": "density", "tiles": name, "max": 0.3} for name in "abc"],
        [count("ab", min=50), count("a", max=20), count("b", max=20)],
        [count("a", min=150), {"kind": "spacing", "tiles": ["a", "b"], "distance": 6}],
        [count("a", min=3), {"kind": "spacing", "tiles": "a", "distance": 70}],
        [count("a", min=1300), {"kind": "max_run", "tiles": "a", "length": 3}],
        [count("a", min=31, max=31), {"kind": "mirror"}],
        [count("a", max=50), {"kind": "rooms", "tiles": "a", "min_count": 6, "min_area": 10}],
    ],
)
def test_numbers_that_cannot_add_up_are_a_clash_before_any_decision(rules):
    run = waveloom.Run(anything(3), size=(40, 40), constraints=[{"kind": "connected", "tiles": ["b", "c"]}, *rules])
    assert not run.step(0)
    with pytest.raises(waveloom.Impossible) as failure:
        run.finish()
    assert failure.value.constraints == tuple(range(1, len(rules) + 1))


@pytest.mark.parametrize(("prefab", "least"), [(grid_of("#.#", ".#.", "#.#"), 1), (SHRINE, 120)])
def test_a_prefab_that_the_model_has_no_room_for_is_refuted_at_once(prefab, least):
    rules = [{"kind": "border", "tiles": "#"}, {"kind": "prefab", "map": prefab, "min": least}]
    run = waveloom.Run(ROOMS, symmetry=8, size=(30, 30), constraints=rules)
    assert not run.step(0)
    assert run.status == "impossible"


def test_a_walker_gets_stairs_to_a_higher_floor():
    path = {"kind": "path", "from_at": (0, 0, 1), "to_at": (7, 7, 5), "through": "a", "floors": "b", "stairs": "c"}
    result = waveloom.generate(anything(3, 3), size=(8, 8, 7), constraints=[path], seed=1)
    assert holds(path, by_position(result.names), (8, 8, 7), False)
    assert [name for name, _ in result._moves].count("climb") >= 4


def test_giving_up_names_the_constraint_without_which_there_is_a_map():
    maze = {"kind": "path", "from_at": (0, 0), "to_at": (11, 11), "through": "a", "min_length": 140}
    with pytest.raises(waveloom.GaveUp) as failure:
        waveloom.generate(anything(2), size=(12, 12), constraints=[count("b", min=9), maze], seed=1, budget=0.01)
    assert failure.value.constraints == (1,)


def test_where_lines_never_end_the_only_connected_map_is_found():
    ring = grid_of(".......", ".#####.", ".#...#.", ".#...#.", ".#...#.", ".#####.", ".......")
    rule = {"kind": "connected", "tiles": "."}
    names = waveloom.generate(ring, symmetry=8, size=(32, 32), constraints=[rule], seed=1).names
    assert holds(rule, by_position(names), (32, 32), False)


@pytest.mark.parametrize("model", ["overlapping", "adjacent"])
def test_a_reroll_that_cuts_a_prefab_can_make_it_whole_again(model):
    prefab = grid_of("#######", "#.....#", "#.#K#.#", "#..#..#", "#######")
    rules = [{"kind": "prefab", "map": prefab, "min": 1, "max": 1}]
    loaded = waveloom.load(ROOMS, symmetry=8, model=model, size=(12, 10), constraints=rules)
    names, random = waveloom.generate(loaded, seed=1).names, np.random.default_rng(1)
    for seed in range(25):
        holes = random.random(names.shape) < 0.3 if seed % 2 else np.indices(names.shape)[seed // 2 % 2] % 5 < 2
        again = waveloom.generate(loaded, drawn=np.where(holes, "?", names), seed=seed).names
        assert len(list(copies(again, prefab, False))) == 1


@pytest.mark.parametrize("overlapping", [False, True])
def test_holes_in_a_map_with_prefabs_can_always_be_filled(overlapping):
    filled = 0
    for seed in range(60):
        random = np.random.default_rng(seed)
        sample, prefab = random.choice(list("aab"), (4, 4)), random.choice(list("aabb?"), random.integers(1, 5, 2))
        sample.flat[:2], prefab.flat[0], turn = ("a", "b"), "a", bool(seed % 2)
        rule = {"kind": "prefab", "map": prefab, "min": 1, "max": 2, "turn": turn}
        keys = {"n": 2} if overlapping else {"model": "adjacent"}
        model = waveloom.load(sample, periodic_input=False, size=(7, 6), constraints=[rule], **keys)
        try:
            names = waveloom.generate(model, seed=seed).names
        except (waveloom.Impossible, waveloom.GaveUp):
            continue
        holes = random.random(names.shape) < 0.5
        again = waveloom.generate(model, drawn=np.where(holes, "?", names), seed=seed).names
        found, known = list(copies(again, prefab, turn)), {shown for _, shown in pieces(sample, overlapping)}
        assert 1 <= len(found) <= 2
        for cells, shown in pieces(again, overlapping):
            assert shown in known or cells <= set().union(*found) or not any(holes[cell] for cell in cells)
        filled += 1
    assert filled >= 20
