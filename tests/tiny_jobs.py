"""Jobs on every kind of grid, with masks, drawn cells and constraints, that are small enough to try every map."""

import functools
import itertools
from typing import NamedTuple

import numpy as np
from plain import holds, stepped, steps_of
from test_constraints import KINDS, by_position, random_constraint

import waveloom
from waveloom._api.model import Model
from waveloom._grid import Stagger
from waveloom._model.learn import learn
from waveloom._model.tiles import Sample
from waveloom._recipe.schema import Recipe

GRIDS = ["square", "windows", "cubic", "hexagonal", "staggered"]
MOST_FILLINGS = 5000


class Source(NamedTuple):
    model: waveloom.Model
    names: list
    stagger: tuple | None
    shapes: list  # the steps to each cell of a pair or a window
    known: list  # what the sample has in each shape


def pick(random, *choices):
    return choices[random.integers(len(choices))]


def placed(shape, cells, size, periodic, stagger):
    """Each place where a shape lies within the cells."""
    spots = ([stepped(at, step, size, periodic, stagger) for step in shape] for at in cells)
    return [spot for spot in spots if all(at in cells for at in spot)]


@functools.lru_cache(maxsize=1)
def source_of(seed):
    random = np.random.default_rng([seed, 1])
    kind, stagger, wraps = GRIDS[seed % len(GRIDS)], None, random.random() < 0.5
    size = (2, 2, 3) if kind == "cubic" else pick(random, (4, 2), (2, 4), (4, 4))
    sample = random.choice(list("ab" if kind == "windows" else pick(random, "ab", "abc")), size[::-1])
    sample.flat[:2] = "a", "b"
    if kind in ("hexagonal", "staggered"):
        stagger = pick(random, *"xy"), pick(random, "odd", "even"), kind
    lattice = stagger and Stagger(stagger[0] == "x", stagger[1] == "odd", kind == "hexagonal")
    keys = {"n": 2, "symmetry": 1, "periodic_input": wraps, "ground": False}
    model = Model(learn([Sample(sample, stagger=lattice)], overlapping=kind == "windows", **keys), Recipe(), "", None)
    shapes = [[(0,) * len(size), step] for step in steps_of(size, stagger)]
    if kind == "windows":
        shapes = [[(0, 0), (1, 0), (0, 1), (1, 1)]]
    tiles = by_position(sample)
    known = [{tuple(map(tiles.get, spot)) for spot in placed(shape, tiles, size, wraps, stagger)} for shape in shapes]
    return Source(model, sorted(set(tiles.values())), stagger, shapes, known)


def random_job(random, source, kinds):
    rules, names = source.model._rules, source.names
    sizes = (
        [(2, 2, 2), (3, 1, 2)] if rules.dimensions == 3 else [(2, 2), (3, 3), (4, 2), (2, 4), (4, 3), (4, 4), (5, 2)]
    )
    size = pick(random, *sizes)
    periodic = random.random() < 0.3 and not (source.stagger and size["xy".index(source.stagger[0])] % 2)
    mask = random.random(size[::-1]) < pick(random, 1, 1, 0.8, 0.6)
    drawn = np.where(random.random(mask.shape) < pick(random, 0, 0, 0.3), random.choice(names, mask.shape), "?")
    while len(names) ** np.count_nonzero((drawn == "?") & mask | (~mask & (rules.n > 1))) > MOST_FILLINGS:
        at = random.integers(mask.size)
        drawn.flat[at], mask.flat[at] = pick(random, *names), True
    kinds = [kind for kind in kinds if not (periodic and kind == "min_loops")]  # whose holes `plain` cannot count there
    constraints = [random_constraint(random, kind, names, size) for kind in random.choice(kinds, random.integers(4))]
    keys = {"size": size, "periodic": periodic, "constraints": constraints, "seed": int(random.integers(1 << 62))}
    keys |= {"recovery": pick(random, "auto", "auto", "backtrack"), "resemble": pick(random, 0, 0, 0, 0.02)}
    keys |= {"order": pick(random, "auto", "fewest", "scanline"), "budget": 0.02}
    if random.random() < 0.2:
        keys["preferences"] = [{"tiles": names[0], "neighbor": names[-1], "weight": pick(random, 0, 50)}]
    return keys | ({} if mask.all() else {"mask": mask}) | ({} if (drawn == "?").all() else {"drawn": drawn})


def maps_of(source, keys, only=None):
    """Every map that obeys the model. A window that the mask cuts must be part of one that the sample has."""
    size = keys["size"]
    inside = by_position(keys.get("mask", np.ones(size[::-1], bool)))
    drawn = by_position(keys.get("drawn", np.full(size[::-1], "?")))
    free = {at for at in inside if inside[at] and drawn[at] == "?"}
    cells = [at for at in inside if inside[at] or source.model._rules.n > 1]
    choices = [[drawn[at]] if inside[at] and at not in free else source.names for at in cells]
    if only:
        choices = [
            set(names) & {only.get(at, name) for name in names} for at, names in zip(cells, choices, strict=True)
        ]
    fillings = np.array(list(itertools.product(*choices))).reshape(-1, len(cells))
    for shape, known in zip(source.shapes, source.known, strict=True):
        for spot in placed(shape, cells, size, keys["periodic"], source.stagger):
            if free.intersection(spot):
                found = fillings[:, [cells.index(at) for at in spot]]
                fillings = fillings[(found[:, None] == np.array([*known, ("",) * len(shape)])).all(axis=2).any(axis=1)]
    return [{at: name for at, name in zip(cells, names, strict=True) if inside[at]} for names in fillings.tolist()]


def judge(seed, kinds=KINDS):
    """Gives the status, once it is known to be true."""
    random, source = np.random.default_rng(seed), source_of(seed // 10)
    keys = random_job(random, source, kinds)

    def obeys(tiles, rules):
        return all(holds(rule, tiles, keys["size"], keys["periodic"], source.stagger) for rule in rules)

    try:
        names = waveloom.generate(source.model, **keys).names
    except waveloom.BadInput:
        return "refused"
    except waveloom.GaveUp:
        return "gave_up"
    except waveloom.Impossible as failure:
        blamed = [keys["constraints"][number] for number in failure.constraints]
        assert not any(obeys(tiles, blamed) for tiles in maps_of(source, keys)), f"a false proof for seed {seed}"
        return "impossible"
    tiles = {at: name for at, name in by_position(names).items() if name != " "}
    assert obeys(tiles, keys["constraints"]), f"a map that breaks a constraint for seed {seed}"
    if source.model._rules.n == 1 or "mask" not in keys:  # or else windows that are not live need not agree on the void
        assert maps_of(source, keys, only=tiles), f"a map that breaks the model for seed {seed}"
    return "solved"
