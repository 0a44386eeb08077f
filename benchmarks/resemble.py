"""What resembling and `auto` cost for each scene, and how near its maps come to the sample's mix of tiles."""

import argparse
import logging
import time
from pathlib import Path
from statistics import median

import numpy as np

import waveloom

RUNS = 3


def seconds(work, *words, **keys):
    began = time.perf_counter()
    work(*words, **keys)
    return time.perf_counter() - began


def distance(model, **keys):
    """Total variation: 0 for the same mix, and 1 for nothing in common."""
    grids = waveloom.generate(model, **keys).grid, model._rules.samples[0][0]
    ours, theirs = (np.bincount(grid.ravel(), minlength=len(model.tiles)) / grid.size for grid in grids)
    return abs(ours - theirs).sum() / 2


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenes", nargs="+", type=Path)
    parser.add_argument("--side", type=int, default=512, help="of the large map")
    given = parser.parse_args()
    logging.disable()
    for scene in given.scenes:
        model = waveloom.load(scene, model="auto", size=(64, 64))
        like, plain = ([seconds(waveloom.generate, model, seed=s, resemble=r) for s in range(RUNS)] for r in (1, 0))
        large = seconds(waveloom.generate, model, seed=0, resemble=1, size=(given.side, given.side))
        choosing = median(
            seconds(waveloom.load, scene, model="auto") - seconds(waveloom.load, scene, model="adjacent")
            for _ in range(RUNS)
        )
        usual = seconds(waveloom.generate, model, size=(48, 48), seed=0)
        before, after = (median(distance(model, seed=s, resemble=r) for s in range(RUNS)) for r in (0, 1))
        print(
            f"{scene.stem:24} {median(like):5.2f} s, {median(like) / median(plain):3.0f} times a plain map; "
            f"growth {large / given.side**2 / (median(like) / 64**2):.2f}; choosing {choosing / usual:.2f} of making; "
            f"distance {before:.2f} to {after:.2f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
