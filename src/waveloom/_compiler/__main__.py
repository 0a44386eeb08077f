"""Builds the kernel for this copy of the package, after an edit."""

import argparse
from pathlib import Path

from .._abi.targets import LIBRARIES, TARGETS, this_platform
from .build import build

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m waveloom._compiler", description=__doc__)
    parser.add_argument("--checked", action="store_true", help="with assertions, for use under WAVELOOM_CHECKED=1")
    parser.add_argument("--target", choices=TARGETS, default=this_platform())
    parser.add_argument("--folder", type=Path, default=LIBRARIES, help="for the library, and for the IR that is reused")
    given = parser.parse_args()
    if given.target not in TARGETS:
        parser.error(f"Waveloom has no solver for {given.target}")
    try:
        print(build(given.target, given.folder, given.checked))
    except ModuleNotFoundError as error:
        parser.error(f"{error}. In a clone, run: pip install -e '.[build]'")
