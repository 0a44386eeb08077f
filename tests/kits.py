"""Writes runtimes for the tests that are marked `compiler`. They share the libraries that an install has built."""

import importlib.util
import os
import subprocess
import sys
from pathlib import Path

from programs import require

CACHE = Path(__file__).parent.parent / "build" / "kernel"


def write_kit(kind, folder, *targets):
    require(importlib.util.find_spec("numba"), "the build extra")
    command = [sys.executable, "-m", "waveloom", "runtime", kind, "-o", folder, *(f"--target={one}" for one in targets)]
    subprocess.run(command, env={"WAVELOOM_CACHE": str(CACHE)} | dict(os.environ), check=True)
    return folder
