"""The kernel's libraries for each target. They are built when first wanted, and kept in the user's cache."""

import importlib.util
import logging
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from .._abi import targets
from .._abi.targets import TARGETS
from .._errors import BadInput, extra

WASM = "wasm"
NATIVE = [name for name in TARGETS if name != WASM]


def file_name(target: str) -> str:
    """That the shared library must have in a game."""
    return targets.name_in_game(TARGETS[target])


def shared_library(target: str) -> Path:
    """This machine's own is installed already, and needs no compiler."""
    installed = targets.LIBRARIES / targets.library_name(target)
    return installed if targets.is_intact(installed) else _built(target)


def static_library(target: str) -> Path:
    return targets.archive_file(_built(target))


def import_library(target: str) -> Path:
    """For Windows."""
    return targets.import_file(_built(target))


def zig(words: Sequence[str], folder: Path) -> None:
    _need_compiler()
    _run(["ziglang", *words], folder)


def cache_folder() -> Path:
    if given := os.environ.get("WAVELOOM_CACHE"):
        return Path(given).absolute()
    with extra("build", "waveloom runtime"):
        import platformdirs

    return (
        platformdirs.user_cache_path("waveloom") / targets.source_digest()
    )  # so that releases do not evict each other


def _built(target: str) -> Path:
    library = cache_folder() / targets.library_name(target)
    if not targets.is_intact(library):
        _need_compiler()
        logging.getLogger("waveloom").warning("Compiling the solver for %s, which is done only once.", target)
        _run(["waveloom._compiler", "--target", target, "--folder", str(library.parent)], targets.PACKAGE.parent)
    return library


def _need_compiler() -> None:
    with extra("build", "waveloom runtime"):
        if not all(map(importlib.util.find_spec, ("numba", "ziglang"))):
            raise ImportError


def _run(words: Sequence[str], folder: Path) -> None:
    ended = subprocess.run([sys.executable, "-m", *words], cwd=folder, capture_output=True, text=True)
    if ended.returncode:
        last_words = ended.stderr.strip().rpartition("\n")[2]
        raise BadInput(f"the compiler failed: {last_words}. Check that the cache folder can be written, and has room.")
