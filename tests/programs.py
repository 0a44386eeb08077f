"""Outside programs that judge our output."""

import os
import shutil

import pytest


def require(found, name):
    """A user may lack it. CI may not."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return found


def program(name):
    return require(shutil.which(name), name)
