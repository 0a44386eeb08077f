"""What an endless world costs beside one finite map, and how it scales with workers and with size."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from statistics import median

import waveloom

SEEDS = range(1, 6)


def timed(work, *words, **keys):
    began = time.perf_counter()
    work(*words, **keys)
    return time.perf_counter() - began


def world_seconds(model, side, seed, workers):
    def work():
        with waveloom.World(model, seed=seed, workers=workers) as world:
            world.region((0, 0, side, side))

    return timed(work)


def peak_megabytes(source, side):
    """Of a whole command. Needs Linux."""
    with tempfile.TemporaryDirectory() as folder:
        words = ["world", source, f"--region=0,0,{side},{side}", "-o", f"{folder}/world.zarr"]
        process = subprocess.Popen([sys.executable, "-m", "waveloom", *words], stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    assert not status
    return usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+")
    parser.add_argument("--side", type=int, default=1536)
    parser.add_argument("--memory", action="store_true", help="also stream 2048x2048 and 8192x8192 into Zarr")
    given = parser.parse_args()
    for source in given.sources if given.memory else ():  # first, since a child's peak begins at its parent's size
        small, large = (peak_megabytes(source, side) for side in (2048, 8192))
        print(f"{source}: peak memory {small:.0f} MB at 2048, {large:.0f} MB at 8192: {large / small:.2f} times")
    for source in given.sources:
        model, side, runs = waveloom.load(source), given.side, []
        world_seconds(model, 8, seed=0, workers=1)
        for seed in SEEDS:
            finite = timed(waveloom.generate, model, size=(side, side), seed=seed)
            runs.append((finite, *(world_seconds(model, side, seed, workers) for workers in (1, 2))))
        cost, gain = median(one / finite for finite, one, _ in runs), median(one / two for _, one, two in runs)
        print(f"{source}: {cost:.1f} times a finite map for each cell; two workers are {gain:.2f} times as fast")


if __name__ == "__main__":
    main()
