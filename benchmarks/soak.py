"""Runs random jobs against brute force, and stops at a wrong map or a false proof. Needs the `test` extra."""

import argparse
import collections
import logging
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from tiny_jobs import judge


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=100_000)
    parser.add_argument("--first", type=int, default=0, help="seed")
    parser.add_argument("--workers", type=int)
    given = parser.parse_args()
    with ProcessPoolExecutor(given.workers, initializer=logging.disable) as pool:
        outcomes = collections.Counter(pool.map(judge, range(given.first, given.first + given.jobs), chunksize=500))
    print(f"No wrong map and no false proof in {given.jobs:,} jobs: {dict(outcomes)}")


if __name__ == "__main__":
    main()
