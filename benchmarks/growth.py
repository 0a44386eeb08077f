"""What a cell of a large map costs, over one of a small map, for the examples whose search is hardest."""

import logging
import math
import time
from statistics import median

import waveloom

SEEDS = range(1, 6)
SIZES = {
    "islands": ((128, 96), (640, 480)),
    "village": ((60, 40), (480, 320)),
    "building": ((21, 21, 11), (84, 84, 11)),
}


def seconds_for_each_cell(model, size, seed):
    began = time.perf_counter()
    waveloom.generate(model, size=size, seed=seed)
    return (time.perf_counter() - began) / math.prod(size)


def main():
    logging.disable()
    for name, sizes in SIZES.items():
        model = waveloom.load(name)
        small, large = ([seconds_for_each_cell(model, size, seed) for seed in SEEDS] for size in sizes)
        print(f"{name}: median {median(large) / median(small):.1f}, worst {max(large) / median(small):.1f}")


if __name__ == "__main__":
    main()
