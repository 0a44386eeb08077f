"""What a whole small command costs, over starting Python and importing NumPy and Pillow."""

import argparse
import subprocess
import sys
import tempfile
import time
from statistics import median

RUNS = 9


def seconds(*words):
    began = time.perf_counter()
    subprocess.run([sys.executable, *words], check=True, capture_output=True)
    return time.perf_counter() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+")
    for source in parser.parse_args().sources:
        with tempfile.TemporaryDirectory() as folder:
            job = "-m", "waveloom", "generate", source, "--seed", "1", "-o", f"{folder}/map.png"
            ratio = median(seconds(*job) / seconds("-c", "import numpy, PIL.Image") for _ in range(RUNS))
        print(f"{source}: {ratio:.1f} times the import of NumPy and Pillow")


if __name__ == "__main__":
    main()
