"""Solving time for each sample, beside a peer's if one is given. Runs alternate, so both meet the same machine."""

import argparse
import shlex
import subprocess
import time
from pathlib import Path
from statistics import geometric_mean, median

import waveloom

PEER = """a command in which {sample}, {n}, {symmetry}, {side} and {seed} are replaced. It makes one attempt at a
wrapping map from a wrapping sample, and prints its solving time in seconds. If the attempt fails it exits with 1,
and is not charged for it."""
ATTEMPTS = 20  # that a peer gets for each run


def our_seconds(model, side, seed):
    began = time.perf_counter()
    waveloom.generate(model, size=(side, side), periodic=True, order="entropy", seed=seed)
    return time.perf_counter() - began


def peer_seconds(command, run, **job):
    for seed in range(run * ATTEMPTS, (run + 1) * ATTEMPTS):
        words = [word.format(seed=seed, **job) for word in shlex.split(command)]
        if not (done := subprocess.run(words, stdout=subprocess.PIPE)).returncode:
            return float(done.stdout)
    return None


def cases(folder, names):
    for name in names or [path.stem for path in sorted(folder.glob("*.png"))]:
        name, _, symmetry = name.partition(":")
        yield folder / f"{name}.png", int(symmetry or 8)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="of PNG samples")
    parser.add_argument("names", nargs="*", help="NAME or NAME:SYMMETRY; all samples unless given")
    parser.add_argument("--side", type=int, default=128)
    parser.add_argument("-n", type=int, default=3)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--peer", help=PEER)
    given, ratios = parser.parse_args(), []
    for sample, symmetry in cases(given.folder, given.names):
        model, ours, theirs = waveloom.load(sample, n=given.n, symmetry=symmetry), [], []
        waveloom.Run(model)  # loads the kernel
        for run in range(given.runs):
            ours.append(our_seconds(model, given.side, run))
            if given.peer:
                theirs.append(
                    peer_seconds(given.peer, run, sample=sample, n=given.n, symmetry=symmetry, side=given.side)
                )
        line = f"{sample.stem:12} {model.patterns:6} patterns {median(ours) * 1e3:9.1f} ms"
        if finished := [seconds for seconds in theirs if seconds]:
            ratios.append(median(finished) / median(ours))
            line += f"   peer {median(finished) * 1e3:9.1f} ms {ratios[-1]:6.1f}x"
        elif theirs:
            line += "   the peer never finished"
        print(line, flush=True)
    if ratios:
        print(f"geometric mean {geometric_mean(ratios):.1f}x")


if __name__ == "__main__":
    main()
