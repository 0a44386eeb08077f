"""Tells apart any two versions of the code that could make different worlds from one seed."""

import functools
import hashlib
from importlib import metadata
from pathlib import Path

_DECIDING = ("_abi", "_constraints", "_grid", "_kernel", "_model", "_solve", "_world")


@functools.cache
def generator() -> str:
    """The release, and a digest for installs between releases."""
    root, digest = Path(__file__).parent.parent, hashlib.blake2b(digest_size=4)
    for path in sorted((path for name in _DECIDING for path in (root / name).rglob("*.py")), key=Path.as_posix):
        digest.update(path.read_text("utf-8").encode())
    return f"{metadata.version('waveloom')}+{digest.hexdigest()}"
