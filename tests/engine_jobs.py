"""The jobs that the drivers for Unity and Godot both run, and what Python makes of them."""

import functools

import waveloom
from waveloom._api.export import exported

EXAMPLES = ["dungeon", "hamlet", "realm", "town", "village"]
SIZE = (20, 14)


def export_recipes(folder):
    for name in EXAMPLES:
        (folder / f"{name}.wlr").write_bytes(exported(waveloom.load(name)))
    (folder / "hasty.wlr").write_bytes(exported(waveloom.load("dungeon", budget=1e-9)))
    (folder / "damaged.wlr").write_bytes((folder / "village.wlr").read_bytes()[:-8])


@functools.cache
def python_maps():
    maps = {name: waveloom.generate(name, seed=7) for name in EXAMPLES}
    maps["sliced"] = maps["dungeon"]
    maps["sized"] = first = waveloom.generate("village", seed=7, size=SIZE)
    pins = [{"tiles": "tower", "at": [4, 3]}, {"tiles": ["field", "flowers"], "region": [12, 3, 3, 2]}]
    rules = [*waveloom.load("village")._recipe.constraints, *({"kind": "place", **pin} for pin in pins)]
    maps["pinned"] = waveloom.generate("village", seed=7, size=SIZE, constraints=rules)
    holes = first.grid.copy()
    holes[:5] = -1
    maps["filled"] = waveloom.generate("village", seed=8, drawn=holes)
    maps["rerolled"] = waveloom.generate("village", seed=9, drawn=first.grid, reroll=(3, 2, 8, 6))
    return maps


def cells_of(job):
    return python_maps()[job].grid.ravel().tolist()


SOLVED = [*EXAMPLES, "sized", "sliced", "pinned", "filled", "rerolled"]
REFUSED = {
    "damaged": "damaged",
    "wrong size": "size does not suit",
    "negative seed": "seed is negative",
    "unknown name": "'dragon'",
    "empty pin": "no tiles",
    "pin outside": "pin lies outside",
    "short drawing": "for each cell",
}
