"""Random recipes end in a right map or a true failure, as finite maps and as worlds."""

import collections
import itertools
import math
from typing import NamedTuple

import numpy as np
from brute import NAMES, SIDES, all_maps, model_of, random_rules
from numpy.lib.stride_tricks import sliding_window_view
from plain import holds
from scipy import sparse
from test_constraints import KINDS, by_position, random_constraint
from tiled_files import layer, noise, tmx

import waveloom
from waveloom._grid import Box, Grid

NO_MAP = waveloom.Impossible, waveloom.GaveUp


class Source(NamedTuple):
    model: waveloom.Model
    dimensions: int
    follows: np.ndarray | None = None  # if these are all of its rules
    windows: set | None = None  # likewise
    stagger: tuple | None = None

    @property
    def names(self):
        return sorted({tile.name for tile in self.model.tiles})


def pick(random, *choices):
    return choices[random.integers(len(choices))]


def blobs(random, shape, tiles):
    sample = np.zeros(shape, int)
    for tile in [*range(1, tiles), *random.integers(tiles, size=random.integers(8))]:
        sample[tuple(slice(at := random.integers(length), at + random.integers(1, 4)) for length in shape)] = tile
    return sample


def windows_of(names, n, periodic):
    view = sliding_window_view(np.pad(names, (0, (n - 1) * periodic), "wrap"), (n,) * names.ndim)
    return set(map("".join, view.reshape(-1, n**names.ndim).tolist()))


def random_source(random, write, **more):
    kind = pick(random, "overlapping", "overlapping", "adjacent", "pairs", "pairs", "declared", "sockets", "tiled")
    dimensions, count = 2 + (kind != "tiled" and random.random() < 0.2), int(random.integers(2, 5))
    sample = blobs(random, random.integers(5, 10 if dimensions == 2 else 6, dimensions), count)
    if kind == "pairs":
        follows = random_rules(random, count, dimensions, random.uniform(0.5, 1.1))
        return Source(model_of(follows, **more), dimensions, follows)
    if kind == "tiled":
        write("land.png", noise(16, 16))
        header = {"orientation": pick(random, "hexagonal", "staggered"), "hexsidelength": 4}
        header |= {"staggeraxis": pick(random, *"xy"), "staggerindex": pick(random, "odd", "even")}
        stagger = header["staggeraxis"], header["staggerindex"], header["orientation"]
        text = tmx(layer(sample + 1), width=sample.shape[1], height=sample.shape[0], **header)
        return Source(waveloom.load(write("in.tmx", text), model="adjacent", **more), 2, stagger=stagger)
    if kind in ("overlapping", "adjacent"):
        sample, n = np.array(list(NAMES))[sample], pick(random, 2, 2, 2, 3, 3, 5 if dimensions == 2 else 2)
        keys = {"symmetry": pick(random, 1, 1, 2, 8), "periodic_input": random.random() < 0.8}
        keys |= {"ground": random.random() < 0.15} | ({"n": n} if kind == "overlapping" else {"model": kind})
        keys |= {"side_view": random.random() < 0.15, "whole": random.random() < 0.15}
        plain = kind == "overlapping" and not keys["side_view"] and keys["symmetry"] == 1
        windows = windows_of(sample, n, keys["periodic_input"]) if plain else None
        return Source(waveloom.load(sample, **keys, **more), dimensions, windows=windows)
    names = list(NAMES[:count])
    tiles = {name: {"weight": pick(random, 0, 0.1, 1, 1, 5) if name != "a" else 2} for name in names}

    def pair():
        return {side: pick(random, *names) for side in pick(random, *SIDES[dimensions])}

    for name in names if kind == "sockets" else ():
        labels = ["g"] if name == "a" else ["g", "g", "road", "road", "g road"]
        tiles[name]["sockets"] = {side: pick(random, *labels) for sides in SIDES[dimensions] for side in sides}
    neighbors = [dict.fromkeys(sides, names) for sides in SIDES[dimensions]] if kind == "declared" else [pair()]
    exceptions = [pair() | {"touch": random.random() < 0.3} for _ in range(random.integers(3))]
    return Source(waveloom.load(tiles=tiles, neighbors=neighbors, exceptions=exceptions, **more), dimensions)


def random_zones(random):
    sketch = np.array(list("xy"))[np.append([0, 1], random.integers(2, size=10)).reshape(3, 4)]
    recipe = {"tiles": {"x": {}, "y": {}}, "neighbors": [{"left": ["x", "y"], "right": ["x", "y"]}], "chunk": 8}
    return {
        "coarse": pick(random, sketch, recipe),
        "zoom": pick(random, 1, 3, 8, 20, 1 << 20),
        "blend": pick(random, 0, 1, 2),
    }


def some(random, names):
    return random.choice(names, random.integers(1, max(2, len(names))), replace=False).tolist()


def random_settings(random, source):
    names = source.names
    keys = {"seed": int(random.integers(1 << 62)), "order": pick(random, "auto", "entropy", "fewest", "scanline")}
    keys |= {"recovery": pick(random, "auto", "auto", "auto", "backtrack", "restart")}
    keys |= {
        "noise": pick(random, 0, 0.001, 16),
        "rarity": pick(random, 0, 0, 1, 2),
        "resemble": pick(random, 0, 0, 0.1),
    }
    forms = [{"weight": 0}, {"weight": 30}, {"weight": 9, "neighbor": some(random, names)}]
    forms += [{"weight": 0.1, "region": (0,) * source.dimensions + (1,) * source.dimensions}]
    keys["preferences"] = [{"tiles": some(random, names)} | pick(random, *forms) for _ in range(pick(random, 0, 0, 2))]
    if source.model._coarse is not None:
        zones = [{"where": "x", "tiles": some(random, names)}, {"where": "y", "weights": {names[0]: 5}}]
        keys |= {"zones": zones, "warp": pick(random, 0, 0.5, 1)}
    return keys


def names_of(result):
    return np.array([tile.name for tile in result.tiles])[result.grid]


def assert_fits_model(source, names, periodic):
    if source.windows:
        assert windows_of(names, source.model._rules.n, periodic) <= source.windows
    for axis, table in enumerate(() if source.follows is None else source.follows):
        lines = np.searchsorted(list(NAMES), names).swapaxes(0, -1 - axis)
        assert table[lines, np.roll(lines, -1, 0)][: None if periodic else -1].all()


def assert_explained(failure):
    assert str(failure)
    assert failure.image().width


def outcome_of(run):
    try:
        return run.finish()
    except NO_MAP as failure:
        assert_explained(failure)
        return failure


def random_map(random, source):
    names, longest = source.names, pick(random, 3, 6, 16) if source.dimensions == 2 else pick(random, 2, 6)
    size = tuple((source.model._rules.n - 1 + random.integers(1, longest + 1, source.dimensions)).tolist())
    keys = random_settings(random, source) | {"size": size, "periodic": random.random() < 0.3, "budget": 0.001}
    kinds = random.choice(KINDS, pick(random, 0, 1, 1, 2, 3)).tolist() if len(names) > 1 else []
    keys["constraints"] = [random_constraint(random, kind, names, size) for kind in kinds]
    for rule in keys["constraints"]:
        if ("through" in rule or "loops" in rule) and source.model.tiles[0]._sockets and random.random() < 0.5:
            rule["sockets"] = "road"
    if random.random() < 0.2:
        keys["preferences"] += [{"tiles": names[0], "weight": [0.1, 9], "along": pick(random, *"xy")}]
    if random.random() < 0.15:
        keys["mask"] = random.random(size[1::-1]) < 0.8
    if random.random() < 0.3:
        drawn = random.integers(len(source.model.tiles), size=size[::-1])
        keys["drawn"] = np.where(random.random(drawn.shape) < pick(random, 0.3, 0.9), -1, drawn)
        keys["repair"] = random.random() < 0.5
    return keys


def judge_map(seed, write):
    random = np.random.default_rng(seed)
    try:
        source = random_source(random, write, **(random_zones(random) if random.random() < 0.15 else {}))
        keys = random_map(random, source)
        whole, stepped = (waveloom.Run(source.model, **keys) for _ in range(2))
    except waveloom.BadInput:
        return "refused"
    except NO_MAP:
        return "no coarse map"
    for _ in range(6):
        stepped.step(int(random.integers(4)))
        assert len(stepped.options()) == len(stepped.entropy())
    first, second = outcome_of(whole), outcome_of(stepped)
    assert (whole.status, str(first)) == (stepped.status, str(second))
    size, periodic, rules = keys["size"], keys["periodic"], keys["constraints"]
    unusual = periodic and source.model._recipe.side_view
    plain = [rule for rule in rules if "sockets" not in rule and not unusual]
    if whole.status == "solved":
        assert np.array_equal(first.grid, second.grid)
        assert waveloom.check(source.model, first.grid, **keys) == []
        tiles = {at: name for at, name in by_position(names_of(first)).items() if name != " "}
        masked = len(tiles) < first.grid.size
        assert all(
            holds(rule, tiles, size, periodic, source.stagger) for rule in plain if not (masked and "at" in rule)
        )
        if not (masked or ("drawn" in keys and not keys["repair"])):
            assert_fits_model(source, names_of(first), periodic)
    elif whole.status == "impossible":
        others = {"order": "auto", "recovery": "auto"} | ({} if "zones" in keys else {"seed": 1})
        assert isinstance(outcome_of(waveloom.Run(source.model, **keys | others)), NO_MAP)
        tiny = source.follows is not None and len(source.names) ** math.prod(size) < 5000
        if tiny and not keys.keys() & {"mask", "zones"} and keys.get("repair", True):
            for names in np.array(list(NAMES))[all_maps(source.follows, size, periodic)]:
                assert not all(holds(rule, by_position(names), size, periodic) for rule in rules)
    return whole.status


def random_world(random, source):
    """The keys, and a region of whole chunks."""
    names, chunk, deep = source.names, pick(random, 8, 16, 16, 24), source.dimensions == 3
    chunk, height = (8, pick(random, 2, 4)) if deep else (chunk, pick(random, None, None, None, 1, 5, 9))
    height = height or (8 if source.model._recipe.ground or source.model._recipe.side_view else None)
    x, y = (chunk * pick(random, -2, 0, 10**13 + 1, -(10**13)) for _ in "xy")
    corner, size = ((x, y, 0), (5 * chunk, 4 * chunk, height)) if deep else ((x, 0 if height else y), (5 * chunk,))
    size = size if deep else (*size, height or 5 * chunk)
    at = tuple(first + int(random.integers(length)) for first, length in zip(corner, size, strict=True))
    forms = [
        {"kind": "connected"},
        {"kind": "connected", "sockets": "road"} if source.model.tiles[0]._sockets else {"kind": "connected"},
        {"kind": "rooms", "min_area": pick(random, 2, 5, 30)},
        {"kind": "rooms", "min_area": pick(random, 0, 3), "max_area": pick(random, 4, 12, 60)},
        {"kind": "spacing", "distance": pick(random, 2, 3, 5), "tiles": names[-1:]},
        {"kind": "max_run", "length": pick(random, 1, 3, 4)},
        {"kind": "density", "min": pick(random, 0, 0.1, 0.3), "max": pick(random, 0.35, 0.6, 1)},
        {"kind": "forbid", "tiles": names[-1:]},
        {"kind": "forbid", "tiles": names[-1:], "region": at + (chunk,) * len(at)},
        {"kind": "place", "at": at},
        *[{"kind": "border", "sides": ["bottom"]}] * bool(height),
    ]
    rules = [{"tiles": some(random, names)} | pick(random, *forms) for _ in range(pick(random, 0, 1, 1, 2, 2, 3))]
    keys = random_settings(random, source) | {"constraints": rules, "chunk": chunk, "height": height, "budget": 0.01}
    return keys, corner, size


def links_of(result, neighbours, rule):
    """The cells that have the rule's tiles, and the label of each one's region."""
    grid = result.grid.ravel()
    members = np.append(np.isin(names_of(result), rule["tiles"]), False)
    linked = members[:-1, None] & members[neighbours]
    if "sockets" in rule:
        doors = np.array([[rule["sockets"] in side for side in tile._sockets] for tile in result.tiles])[grid]
        linked &= doors & doors[neighbours % len(grid), np.arange(neighbours.shape[1]) ^ 1]
    graph = sparse.coo_array((np.ones(linked.sum()), (linked.nonzero()[0], neighbours[linked])), (len(grid),) * 2)
    return members[:-1], sparse.csgraph.connected_components(graph, directed=False)[1]


def assert_holds_in_world(rule, source, keys, result, corner):
    shape, chunk = result.grid.shape, keys["chunk"]
    if rule["kind"] in ("connected", "rooms"):
        neighbours = Grid(shape, (False,) * len(shape), source.model._rules.stagger).neighbours()
        members, labels = links_of(result, neighbours, rule)
        edge = np.ones(shape, bool)
        edge[(slice(None) if keys["height"] else slice(1, -1), *[slice(1, -1)] * (len(shape) - 1))] = False
        areas, enclosed = np.bincount(labels), np.setdiff1d(labels[members], labels[edge.ravel()])
        assert members.any() or rule["kind"] == "rooms"
        assert (areas[enclosed] >= rule.get("min_area", math.inf)).all()
        assert (areas <= rule.get("max_area", math.inf)).all()
    elif rule["kind"] == "density":
        members = np.isin(names_of(result), rule["tiles"])
        spans = [range(0, length, chunk) for length in shape]
        for start in itertools.product([0] if keys["height"] else spans[0], *spans[1:]):
            part = [slice(first, first + chunk) for first in start]
            share = members[(slice(None) if keys["height"] else part[0], *part[1:])].mean()
            assert rule["min"] <= share <= rule["max"]
    elif "at" in rule or "region" in rule:
        box = rule.get("region") or rule["at"] + (1,) * len(shape)
        part = [
            slice(box[axis] - first, box[axis] - first + box[len(shape) + axis]) for axis, first in enumerate(corner)
        ]
        assert (np.isin(names_of(result)[tuple(part[::-1])], rule["tiles"]) == (rule["kind"] == "place")).all()
    else:
        assert waveloom.check(source.model, result.grid, constraints=[rule]) == []


def first_zone(world, box):
    """Found for the whole box at once, where the world finds it block by block."""
    schedule = world._level.schedule
    hierarchy = schedule.plan.hierarchy
    return hierarchy.zoning(box, schedule._coarse(hierarchy.coarse_box(box)), world.seed).sites(0)


def judge_world(seed, write):
    random = np.random.default_rng(seed)
    try:
        source = random_source(random, write, **(random_zones(random) if random.random() < 0.2 else {}))
        keys, corner, size = random_world(random, source)
        world = waveloom.World(source.model, workers=1, **keys)
    except waveloom.BadInput:
        return "refused"
    except NO_MAP as failure:
        assert_explained(failure)
        return "no background"
    with world:
        try:
            result = world.region(corner + size)
        except waveloom.GaveUp as failure:
            assert_explained(failure)
            unsure = [rule for rule in keys["constraints"] if rule.keys() & {"at", "region", "max"}]
            assert "zones" in keys or unsure  # without pins, zones or a density, the old cells are an answer
            return "gave_up"
        if "zones" in keys:
            strict = first_zone(world, Box.of_region(corner + size))
            assert np.isin(names_of(result)[strict], keys["zones"][0]["tiles"]).all()
    assert waveloom.check(source.model, result.grid) == []
    assert_fits_model(source, names_of(result), False)
    for rule in keys["constraints"]:
        assert_holds_in_world(rule, source, keys, result, corner)
    inset = [int(random.integers(length)) for length in size]
    part = (*np.add(corner, inset).tolist(), *np.subtract(size, inset).clip(0, 12).tolist())
    with waveloom.World(source.model, workers=2, **keys) as world:
        expected = result.grid[tuple(slice(first, first + 12) for first in inset[::-1])]
        assert np.array_equal(world.region(part).grid, expected)
    return "solved"


def test_random_maps(write):
    outcomes = collections.Counter(judge_map(seed, write) for seed in range(100))
    assert min(outcomes["solved"], outcomes["impossible"]) > 10


def test_random_worlds(write):
    assert collections.Counter(judge_world(seed, write) for seed in range(4, 20))["solved"] > 5
