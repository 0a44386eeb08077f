"""The C library and WebAssembly against Python's `generate`, on the same maps. It needs a C compiler and Node.js."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import waveloom
from waveloom._abi.targets import this_platform

HERE = Path(__file__).resolve().parent
JOBS = {"dungeon": (64, 64), "platformer": (120, 15), "village": (48, 32), "cave": (64, 64), "town": (10, 10, 6)}
REPEATS = 3  # of each map, of which the quickest counts. Each slice counts at its quickest too


def command(*words):
    return subprocess.run(list(map(str, words)), check=True, capture_output=True, text=True).stdout


def in_python(model, seed, size):
    began = time.perf_counter()
    waveloom.generate(model, seed=seed, size=size)
    return time.perf_counter() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=7)
    seeds = range(parser.parse_args().seeds)
    with tempfile.TemporaryDirectory() as name:
        folder, waveloom_command = Path(name), (sys.executable, "-m", "waveloom")
        for kind in "c", "web":
            command(*waveloom_command, "runtime", kind, "--target", this_platform(), "-o", folder)
        library = folder / "lib" / this_platform() / "libwaveloom.a"
        command("cc", "-O2", "-I", folder, HERE / "slices.c", library, "-o", folder / "slices")
        print("job          Python      C  C/Python  wasm/Python  wasm/C  memory  longest slice")
        for job, size in JOBS.items():
            model, recipe, rows = waveloom.load(job), folder / "recipe.wlr", []
            command(*waveloom_command, "export", job, "-o", recipe)
            for seed in seeds:
                python = min(in_python(model, seed, size) for _ in range(REPEATS))
                runs = [json.loads(command(folder / "slices", recipe, seed, *(*size, 1)[:3])) for _ in range(REPEATS)]
                native = min(sum(run["slices"]) for run in runs)
                longest = max(map(min, *(run["slices"] for run in runs)))
                request = json.dumps({"seed": seed, "size": size})
                wasm = float(command("node", HERE / "wasm.mjs", folder / "waveloom.js", recipe, request, REPEATS))
                rows.append((python, native, native / python, wasm / python, wasm / native, longest / native))
            python, native, *ratios, _ = map(median, zip(*rows, strict=True))
            print(
                f"{job:10} {python * 1e3:5.0f} ms {native * 1e3:3.0f} ms {ratios[0]:9.2f} {ratios[1]:12.2f} "
                f"{ratios[2]:7.2f} {runs[0]['bytes'] / 1e6:4.1f} MB  1/{1 / max(row[-1] for row in rows):.0f}, "
                f"{max(row[-1] * row[1] for row in rows) * 1e3:.1f} ms",
                flush=True,
            )


if __name__ == "__main__":
    main()
