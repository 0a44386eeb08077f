"""Prints a hash of each of many maps. When the search is changed on purpose, save the output as tests/hashes.txt.

It needs only the product, so that it can be run on each platform.
"""

import hashlib
import logging

import numpy as np
from scenes import HILLS, YARD, grid

import waveloom

SEEDS = 1, 2
COLOURING = {
    "tiles": {name: {} for name in "abc"},
    "neighbors": [{"left": a, "right": b} for a, b in ("ab", "bc", "ca")],
}


def jobs():
    for name in (
        "blossom",
        "building",
        "cave",
        "crypt",
        "dungeon",
        "islands",
        "maze",
        "mine",
        "platformer",
        "town",
        "village",
    ):
        yield name, name, {}
    yield "zones", "overworld", {"size": (48, 32)}
    for order in "fewest", "scanline":
        yield order, "islands", {"order": order, "periodic": True}
    for recovery in "backtrack", "restart":
        yield recovery, "dungeon", {"recovery": recovery, "constraints": [], "size": (20, 20), "rarity": 0.5}
    yield "background", waveloom.load(**COLOURING), {"size": (96, 96), "periodic": True}
    yard = waveloom.load(grid(YARD), n=2, size=(24, 20), rarity=0.5)
    for rule in (
        {"kind": "mirror"},
        {"kind": "max_run", "tiles": ".", "length": 9},
        {"kind": "density", "tiles": "a", "min": 0.02, "region": (2, 2, 12, 12)},
    ):
        yield rule["kind"], yard, {"constraints": [rule]}
    wishes = [{"tiles": "a", "weight": [0.5, 3], "along": "x"}, {"tiles": "T", "neighbor": ",", "weight": 9}]
    yield "preferences", yard, {"preferences": wishes}
    yield "pairs", waveloom.load(grid(YARD), model="adjacent"), {"preferences": wishes}
    yield "mask", yard, {"mask": np.tri(20, 24, 6, bool), "constraints": [{"kind": "border", "tiles": "."}]}
    yield "drawn", yard, {"drawn": grid(YARD), "size": (24, 20)}
    yield "repair", yard, {"drawn": grid(YARD)[:, ::-1], "repair": True}
    yield "resemble", waveloom.load(grid(YARD), model="adjacent", whole=True, resemble=1), {"size": (40, 30)}
    yield "side view", waveloom.load(grid(HILLS), n=2, side_view=True, resemble=1), {"size": (60, 10)}


def lines():
    def line(name, grids):
        return " ".join([f"{name:12}", *(hashlib.sha256(grid.astype("<i4")).hexdigest()[:12] for grid in grids)])

    for name, model, keys in jobs():
        yield line(name, (waveloom.generate(model, seed=seed, **keys).grid for seed in SEEDS))
    with waveloom.World("overworld", seed=1, chunk=32) as world:
        yield line("world", [world.region((-8, -8, 24, 24)).grid])


if __name__ == "__main__":
    logging.disable()
    print(*lines(), sep="\n")
