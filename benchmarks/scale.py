"""How time and memory grow with the map, and maps with the threads, for one source."""

import argparse
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median

import waveloom

RUNS = 5


def seconds(model, side, maps=1, threads=1):
    began = time.perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(lambda seed: waveloom.generate(model, size=(side, side), seed=seed), range(maps)))
    return time.perf_counter() - began


def peak_megabytes(source, side):
    """Of a whole command. Needs Linux."""
    command = [sys.executable, "-m", "waveloom", "generate", source, "--size", f"{side}x{side}", "--json"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert not status
    return usage.ru_maxrss / 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source")
    source = parser.parse_args().source
    print(f"peak memory at 1024x1024: {peak_megabytes(source, 1024):.0f} MB")
    model = waveloom.load(source)
    seconds(model, 16)
    growth = median(seconds(model, 1280) / seconds(model, 128, maps=100) for _ in range(RUNS))
    print(f"time per cell at 1280x1280 over that at 128x128: {growth:.2f}")
    gain = median(seconds(model, 256, maps=20) / seconds(model, 256, maps=20, threads=2) for _ in range(RUNS))
    print(f"maps from two threads over those from one: {gain:.2f}")


if __name__ == "__main__":
    main()
