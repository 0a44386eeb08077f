"""Builds a wheel for every platform, in dist/. It needs the `build` extra."""

import os
import subprocess
import sys
from pathlib import Path

from waveloom._abi.targets import TARGETS

if __name__ == "__main__":
    command = [sys.executable, "-m", "hatchling", "build", "--target", "wheel"]
    for name, target in TARGETS.items():
        if target.wheel:
            subprocess.run(command, cwd=Path(__file__).parent, env=os.environ | {"WAVELOOM_TARGET": name}, check=True)
