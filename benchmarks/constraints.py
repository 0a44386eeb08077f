"""What each recipe's constraints cost, against its model and size without them, and how many seeds succeed."""

import argparse
import math
import time
from pathlib import Path
from statistics import median

import waveloom


def timed(model, **options):
    """Seconds, with the final check, and the map's cells; or None if there is no map."""
    began = time.perf_counter()
    try:
        cells = math.prod(waveloom.generate(model, **options).grid.shape)
    except (waveloom.GaveUp, waveloom.Impossible):
        return None
    return time.perf_counter() - began, cells


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipes", nargs="+", type=Path)
    parser.add_argument("--seeds", type=int, default=20)
    given = parser.parse_args()
    for recipe in given.recipes:
        model = waveloom.load(recipe)
        timed(model)  # loads the kernel
        runs = [(timed(model, seed=seed), timed(model, seed=seed, constraints=[])) for seed in range(given.seeds)]
        solved, plain = ([run for run in column if run] for column in zip(*runs, strict=True))
        line = f"{recipe.stem:12} {len(solved):3} of {given.seeds} solved"
        if solved:
            seconds, free = (median(seconds for seconds, _ in column) for column in (solved, plain))
            line += f" {seconds * 1e3:8.1f} ms {seconds / solved[0][1] * 1e6:6.1f} us a cell {seconds / free:6.1f}x"
        print(line, flush=True)


if __name__ == "__main__":
    main()
