"""Recipes that every binding must make as Python does."""

import json
from pathlib import Path

import numpy as np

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
