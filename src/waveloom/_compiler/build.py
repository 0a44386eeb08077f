"""Builds the libraries that are not built yet."""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .._abi.targets import PACKAGE, TARGETS, checksum, checksum_file, is_intact, library_name, source_digest

_MOST_PROCESSES = 4


def build(target: str, folder: Path, checked: bool = False) -> Path:
    """The library in that folder. Those of other sources are removed from it."""
    library = folder / library_name(target, checked)
    if not is_intact(library):
        from .._kernel.exports import EXPORTS
        from .backend import link, objects

        for stale in folder.glob("kernel-*"):
            if source_digest() not in stale.name:
                stale.unlink()
        exports = [function.__name__ for function in EXPORTS]
        parts = objects(portable_ir(folder, checked), TARGETS[target], exports, checked)
        link(parts, TARGETS[target], exports, library)
        checksum_file(library).write_bytes(checksum(library))
    return library


def portable_ir(folder: Path, checked: bool = False) -> str:
    """Made in a process of its own, since Numba reads its settings on import, and only `-O` drops assertions."""
    path = folder / f"kernel-{source_digest()}{'-checked' if checked else ''}.ll"
    if not path.exists():
        from .backend import joined

        folder.mkdir(parents=True, exist_ok=True)
        settings = {key: value for key, value in os.environ.items() if not key.startswith(("NUMBA_", "PYTHONOPTIMIZE"))}
        settings |= {"NUMBA_OPT": "0", "NUMBA_CPU_NAME": "generic"}
        command = [sys.executable, *([] if checked else ["-O"]), "-m", "waveloom._compiler.frontend"]
        shares = min(os.cpu_count() or 1, _MOST_PROCESSES)
        with tempfile.TemporaryDirectory(dir=folder.absolute()) as drafts, ThreadPoolExecutor(shares) as pool:

            def compile_share(share: int) -> str:
                part = Path(drafts, f"{share}.ll")
                subprocess.run([*command, part, str(share), str(shares)], env=settings, cwd=PACKAGE.parent, check=True)
                return part.read_text("utf-8")

            Path(drafts, "whole.ll").write_text(joined(pool.map(compile_share, range(shares))), "utf-8")
            Path(drafts, "whole.ll").replace(path)
    return path.read_text("utf-8")
