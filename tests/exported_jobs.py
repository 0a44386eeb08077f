"""Recipes that every binding must make as Python does."""

import json
from pathlib import Path

import numpy as np
from test_constraints import random_level
from test_play import anything
from test_random_recipes import Source, pick, random_map, random_source

import waveloom
from waveloom._api.export import exported

ODD_NAMES = ['"', "\\", "\t", "é", "\ufeff🌲"]
JOBS = {
    "dungeon": ("dungeon", (48, 36)),
    "platformer": ("platformer", (60, 15)),
    "village": ("village", (30, 20)),
    "town": ("town", (8, 7, 6)),
    "hexagons": (Path(__file__).with_name("saved") / "hexagons.toml", (7, 6)),
    "odd names": (np.resize(ODD_NAMES, (5, 5)), (6, 4)),
}


def prepared(name, write):
    """Writes recipe.wlr. Returns a size, and Python's JSON map of it for seed 7."""
    source, size = JOBS[name]
    model = waveloom.load(source)
    write("recipe.wlr", exported(model))
    waveloom.generate(model, seed=7, size=size).save("python.json")
    return size, json.loads(Path("python.json").read_text("utf-8"))


def random_recipe(random, write):
    """A source, and keys that may use any section of a file. Few rules leave room for a level, so some have none."""
    if random.random() < 0.25:
        source = Source(anything(5, dimensions := pick(random, 2, 2, 3)), dimensions)
        keys = random_map(random, source)
        keys["constraints"] = [random_level(random, source.names, keys["size"], pick(random, False, True))]
    else:
        source = random_source(random, write, **pick(random, {}, {}, {"tags": {"first": "a"}}))
        keys = random_map(random, source)
    if random.random() < 0.1:
        keys["preferences"] += [{"tiles": source.names[0], "weight": [0.1, 9], "image": random.random((2, 3))}]
    if random.random() < 0.15:
        prefab = random.choice([*source.names, "?", "new"], random.integers(1, 4, source.dimensions))
        bounds = pick(random, {"min": 1}, {"max": 1}, {"min": 1, "region": (0,) * prefab.ndim + keys["size"]})
        keys["constraints"] += [{"kind": "prefab", "map": prefab, "turn": pick(random, False, True)} | bounds]
    return source, keys | {"repair": False}
