"""Puts the compiled kernel in a wheel, or beside the source for an editable install."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

ROOT = Path(__file__).parent
CACHE = ROOT / "build" / "kernel"
sys.path.insert(0, str(ROOT / "src"))

from waveloom._abi import targets  # noqa: E402


def _target() -> str:
    target = os.environ.get("WAVELOOM_TARGET") or targets.this_platform()
    if target not in targets.PLATFORMS:
        sys.exit(f"Waveloom has no solver for {target}. It runs on {', '.join(targets.PLATFORMS)}.")
    return target


class KernelHook(BuildHookInterface[Any]):
    def dependencies(self) -> list[str]:
        """The compiler is large, so it is installed only when there is something to compile."""
        is_built = targets.is_intact(CACHE / targets.library_name(_target()))
        return [] if is_built else self.metadata.core.optional_dependencies["build"]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        target = _target()
        command = [sys.executable, "-m", "waveloom._compiler", "--target", target, "--folder", str(CACHE)]
        subprocess.run(command, cwd=ROOT / "src", check=True)
        library = CACHE / targets.library_name(target)
        build_data.update(pure_python=False, tag=f"py3-none-{targets.TARGETS[target].wheel}")
        for path in library, targets.checksum_file(library):
            if version == "editable":
                targets.LIBRARIES.mkdir(exist_ok=True)
                (targets.LIBRARIES / path.name).unlink(missing_ok=True)  # a running program may have it mapped
                shutil.copy(path, targets.LIBRARIES)
            else:
                build_data["force_include"][str(path)] = f"waveloom/{targets.LIBRARIES.name}/{path.name}"
        if version != "editable":
            build_data["force_include"][str(ROOT / "integrations" / "unity")] = "waveloom/_kits/unity/package"
