"""Constraints on tiny random jobs, against every map that the rules allow."""

import collections
import itertools
import math

import numpy as np
import pytest
from brute import NAMES, all_maps, model_of, random_rules
from plain import SIDES, holds

import waveloom

KINDS = ["border", "place", "forbid", "count", "density", "spacing", "max_run", "mirror", "connected", "rooms"]
KINDS += ["walker", "platformer", "min_loops", "min_width", "quest", "climb"]
SIZES = [(3, 3), (4, 2), (2, 4), (4, 3), (1, 5), (2, 2, 2), (3, 1, 2)]
MOST_MAPS = 400


def random_constraint(random, kind, names, size):
    def some():
        return random.choice(list(names), random.integers(1, len(names)), replace=False).tolist()

    def number(low, high):
        return int(random.integers(low, high + 1))

    def bounds(suffix, most, unit=1):
        pair = zip(("min" + suffix, "max" + suffix), sorted([number(0, most), number(0, most)]), strict=True)
        return {key: value / unit if unit > 1 else value for key, value in pair if random.random() < 0.7}

    if kind in ("quest", "climb"):
        return random_level(random, names, size, jumps=kind == "climb")
    if kind in ("min_loops", "min_width"):
        return {
            "kind": "connected" if kind == "min_loops" else "rooms",
            "tiles": some(),
            kind: number(0, 1) + (kind == "min_width") * number(1, 2),
        }
    corner = tuple(number(0, length - 1) for length in size)
    box = {"region": corner + tuple(number(1, length - at) for length, at in zip(size, corner, strict=True))}
    narrowed, rule = box if number(0, 1) else {}, {"kind": kind, "tiles": some()}
    route = {"kind": "path", "from": some()[:1], "to": some()[:1], **bounds("_length", 3)}
    return {
        "border": rule | ({"sides": [random.choice(SIDES[len(size)]).item()]} if number(0, 2) else {}),
        "place": rule | (narrowed or {"at": corner}),
        "forbid": rule | narrowed,
        "count": rule | narrowed | bounds("", math.prod(size)),
        "density": rule | narrowed | bounds("", parts := number(2, 12), parts),
        "spacing": rule | {"distance": number(1, 4)},
        "max_run": rule | {"length": number(1, 4)},
        "mirror": {"kind": kind, "axis": "xyz"[number(0, len(size) - 1)]},
        "connected": rule | {"loops": bool(number(0, 1))},
        "rooms": rule | bounds("_area", 5) | bounds("_count", 3),
        "walker": route | {"through": some()},
        "platformer": route
        | {"movement": kind, "solid": some()[:1], "hazards": some()[2:]}
        | {"jump_height": number(0, 2), "jump_length": number(1, 2)},
    }[kind]


def random_level(random, names, size, jumps):
    """A path with any of the keys of play."""

    def one():
        return [random.choice(list(names)).item()]

    def offset():
        return tuple(random.integers(-1, 3, len(size)).tolist())

    rule = {"kind": "path", "through": one()}
    chances = {"collect": 0.3}
    if jumps:
        rule = {"kind": "path", "movement": "platformer", "solid": one()}
        rule |= {"jump_height": int(random.integers(3)), "jump_length": int(random.integers(1, 4))}
        chances |= {"hazards": 0.1, "platforms": 0.3, "ladders": 0.4, "ropes": 0.3}
    elif len(size) == 3 and random.random() < 0.6:
        rule |= {"floors": one(), "stairs": one()}
    rule |= {key: one() for key, chance in chances.items() if random.random() < chance}
    for end in ("from", "to")[: 1 if "collect" in rule and random.random() < 0.4 else 2]:
        rule |= {end: one()} if random.random() < 0.6 else {f"{end}_at": tuple(random.integers(size).tolist())}
    if random.random() < 0.4:
        rule["locks"] = [{"key": one(), "door": one()} for _ in range(random.integers(1, 3))]
        rule["ordered"] = random.random() < 0.5
    if random.random() < 0.3:
        via = [offset() for _ in range(random.integers(1, 3))]
        needs = [{"at": [via[0], offset()][random.integers(2)], "tiles": one()} for _ in range(random.integers(2))]
        rule["moves"] = [{"via": via, "needs": needs}]
    if "to" in rule or "to_at" in rule:
        rule |= {"traps": random.random() < 0.5, "min_length": int(random.integers(3))}
    return rule


def by_position(names):
    return {index[::-1]: name for index, name in np.ndenumerate(names)}


def random_job(random, kinds):
    """A model with its settings, and all maps that its rules allow."""
    flat = not {"platformer", "climb", "min_loops"}.isdisjoint(kinds)
    while True:
        size, periodic = SIZES[random.integers(4 if flat else len(SIZES))], not flat and random.random() < 0.4
        follows = random_rules(random, random.integers(2, 5), len(size), random.uniform(0.35, 0.8))
        if 8 <= len(maps := all_maps(follows, size, periodic)) <= MOST_MAPS:
            break
    rules = [random_constraint(random, kind, NAMES[: follows.shape[1]], size) for kind in kinds]
    return model_of(follows, size=size, periodic=periodic), rules, np.array(list(NAMES))[maps]


def passing(rules, maps, periodic):
    size = maps.shape[:0:-1]
    return np.array([all(holds(rule, by_position(names), size, periodic) for rule in rules) for names in maps], bool)


def solve_and_compare(model, rules, maps, **options):
    periodic = model._recipe.periodic
    good = maps[passing(rules, maps, periodic)]
    try:
        names = waveloom.generate(model, constraints=rules, **options).names
    except waveloom.Impossible as failure:
        assert not len(good), rules
        return [rules[number] for number in failure.constraints]
    assert (good == names).reshape(len(good), -1).all(axis=1).any(), rules
    return None


@pytest.mark.parametrize("kind", KINDS)
def test_the_solver_and_the_check_agree_with_brute_force(kind):
    outcomes = set()
    for seed in range(40):
        random = np.random.default_rng([seed, KINDS.index(kind)])
        model, rules, maps = random_job(random, [kind])
        blamed = solve_and_compare(model, rules, maps, seed=seed, recovery=["auto", "backtrack"][seed % 2])
        outcomes.add(blamed is None)
        some = random.permutation(maps)[:6]
        verdicts = [not waveloom.check(model, names, constraints=rules) for names in some]
        assert verdicts == passing(rules, some, model._recipe.periodic).tolist(), rules
    assert outcomes == {True, False}


def test_combined_constraints_are_met_or_a_minimal_set_is_blamed():
    sizes = collections.Counter()
    for seed in range(90):
        random = np.random.default_rng(seed)
        model, rules, maps = random_job(random, random.choice(KINDS, 3).tolist())
        blamed = solve_and_compare(model, rules, maps, seed=seed)
        sizes[len(blamed or ())] += 1
        if blamed is not None:
            assert not passing(blamed, maps, model._recipe.periodic).any()
            for fewer in itertools.combinations(blamed, len(blamed) - 1):
                assert passing(fewer, maps, model._recipe.periodic).any()
    assert {0, 1, 2} <= set(sizes)


def test_constraints_hold_around_what_is_drawn():
    outcomes = set()
    for seed in range(150):
        random = np.random.default_rng(seed)
        model, rules, maps = random_job(random, [KINDS[seed % len(KINDS)]])
        drawn, holes = random.choice(maps), random.random(maps.shape[1:]) < 0.6
        holes.flat[seed % holes.size] = True
        fitting = maps[(maps[:, ~holes] == drawn[~holes]).all(axis=1)]
        outcomes.add(solve_and_compare(model, rules, fitting, seed=seed, drawn=np.where(holes, "?", drawn)) is None)
    assert outcomes == {True, False}


def test_constraints_hold_under_a_mask():
    """Any tile may touch any other, so every filling of the shape is a map."""
    outcomes, size = set(), (3, 3)
    for seed in range(90):
        random = np.random.default_rng(seed)
        kind, mask = random.choice(sorted(set(KINDS) - {"place", "mirror"})).item(), random.random(size) < 0.7
        rule, cells = random_constraint(random, kind, "ab", size), [at for at, on in by_position(mask).items() if on]
        fillings = (dict(zip(cells, names, strict=True)) for names in itertools.product("ab", repeat=len(cells)))
        if not all(mask[rule[key][::-1]] for key in ("from_at", "to_at") if key in rule):
            continue
        run = waveloom.Run(model_of(np.ones((2, 2, 2), bool)), size=size, mask=mask, constraints=[rule], seed=seed)
        if any(holds(rule, tiles, size, False) for tiles in fillings):
            names = run.finish().names
            assert holds(rule, {at: name for at, name in by_position(names).items() if at in cells}, size, False)
            assert set(names[~mask]) <= {" "}
        else:
            with pytest.raises(waveloom.Impossible):
                run.finish()
        outcomes.add(run.status)
    assert outcomes == {"solved", "impossible"}


@pytest.mark.parametrize("kind", KINDS)
def test_overlapping_windows_agree_with_brute_force(kind):
    outcomes, size = set(), (4, 3)
    every = np.array(list(itertools.product("ab", repeat=12))).reshape(-1, 3, 4)
    codes = (every == "b").astype(int)
    codes = codes[:, :-1, :-1] + 2 * codes[:, :-1, 1:] + 4 * codes[:, 1:, :-1] + 8 * codes[:, 1:, 1:]
    for seed in range(16):
        random = np.random.default_rng([seed, KINDS.index(kind)])
        sample = 1 + random.integers(len(every) - 2)
        model = waveloom.load(every[sample], n=2, periodic_input=False, size=size)
        maps = every[np.isin(codes, codes[sample]).all(axis=(1, 2))]
        outcomes.add(solve_and_compare(model, [random_constraint(random, kind, "ab", size)], maps, seed=seed) is None)
    assert outcomes == {True, False}
