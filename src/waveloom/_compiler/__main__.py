"""Builds the kernel for this copy of the package, after an edit."""

import argparse

from .._abi.targets import LIBRARIES, TARGETS, this_platform
from .build import build

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m waveloom._compiler", description=__doc__)
    parser.add_argument("--checked", action="store_true", help="with assertions, for use under WAVELOOM_CHECKED=1")
    parser.add_argument("--target", choices=TARGETS, default=this_platform())
    given = parser.parse_args()
    print(build(given.target, LIBRARIES, given.checked))
