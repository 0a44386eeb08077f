"""How often the search gives up on plausible recipes: each sample in a folder, under each of eight design rules."""

import argparse
import collections
import time
from pathlib import Path

import numpy as np

import waveloom

SIZE = 40, 30


def recipes(model):
    """They speak of the sample's commonest tile and of its second, and ask for little more than the model gives."""
    shares = np.bincount(model._rules.samples[0][0].ravel()) / model._rules.samples[0][0].size
    order = np.argsort(-shares, kind="stable")
    first, second = (model.tiles[tile].name for tile in order[:2])
    share = float(shares[order[1]])
    across = {"from_at": (1, SIZE[1] // 2), "to_at": (SIZE[0] - 2, SIZE[1] // 2)}
    return {
        "first connected": [{"kind": "connected", "tiles": first}],
        "second connected": [{"kind": "connected", "tiles": second}],
        "island": [{"kind": "border", "tiles": first}, {"kind": "connected", "tiles": second}],
        "denser": [{"kind": "density", "tiles": second, "min": 1.1 * share}],
        "sparser": [{"kind": "density", "tiles": second, "min": 0.5 * share, "max": 0.8 * share}],
        "rooms": [{"kind": "rooms", "tiles": first, "min_area": 8, "min_count": 2}],
        "way across": [{"kind": "path", "through": first, **across}],
        "mirrored": [{"kind": "mirror"}, {"kind": "connected", "tiles": first}],
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", nargs="+", type=Path, help="small pictures")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--timeout", type=float, default=20)
    given, outcomes = parser.parse_args(), collections.Counter()
    for sample in given.samples:
        model = waveloom.load(sample, size=SIZE, seed=given.seed, timeout=given.timeout)
        for name, constraints in recipes(model).items():
            began, run = time.perf_counter(), waveloom.Run(model, constraints=constraints)
            run.step(1 << 40)
            outcomes[run.status] += 1
            print(f"{sample.stem:16} {name:17} {run.status:10} {time.perf_counter() - began:6.2f} s", flush=True)
    share = outcomes["gave_up"] / (outcomes["gave_up"] + outcomes["solved"])
    print(f"{dict(outcomes)}: it gave up on {share:.1%} of those that were not proved impossible")


if __name__ == "__main__":
    main()
