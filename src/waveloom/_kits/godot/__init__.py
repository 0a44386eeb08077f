"""An add-on for Godot 4: scripts, and for each target an extension that has the kernel linked in."""

import importlib.resources
import tempfile
from collections.abc import Sequence
from pathlib import Path

from ..._abi.targets import TARGETS
from ..libraries import static_library, zig
from ..templates import templates

_HERE = Path(__file__).parent
_ENTRY = "waveloom_godot_init"
_SETTINGS = f"""[configuration]
entry_symbol = "{_ENTRY}"
compatibility_minimum = "4.4"

[libraries]
"""


def files(targets: Sequence[str]) -> dict[str, bytes]:
    """The folder goes anywhere in a project, so no file names its own path."""
    scripts = {Path(path).name: text for path, text in templates(__file__).items() if path.startswith("addon/")}
    paths = {target: f"bin/libwaveloom-{target}{TARGETS[target].suffix}" for target in targets}
    settings = _SETTINGS + "".join(f'{target.replace("-", ".")} = "{path}"\n' for target, path in paths.items())
    return scripts | {"waveloom.gdextension": settings.encode()} | {paths[name]: _extension(name) for name in targets}


def _extension(target: str) -> bytes:
    """Like the kernel, it calls no C library, so no system's headers or libraries are needed to build it."""
    kernel, platform = static_library(target), TARGETS[target]
    made = f"libwaveloom-{target}{platform.suffix}"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _compile(platform.triple, folder)
        if target.startswith("windows"):
            words = ["lld-link", "/dll", "/noentry", "/nodefaultlib", "/brepro", f"/export:{_ENTRY}", f"/out:{made}"]
        elif target.startswith("macos"):
            words = ["cc", "-target", platform.zig, "-shared", "-nostdlib", f"-Wl,-install_name,@rpath/{made}"]
            words += ["-o", made]
        else:
            words = ["ld.lld", "-shared", "--no-undefined", "--exclude-libs=ALL", "-z", "noexecstack"]
            words += ["-z", "max-page-size=65536", "-soname", made, "-o", made]
        zig([*words, "extension.o", str(kernel)], folder)
        return (folder / made).read_bytes()


def _compile(triple: str, folder: Path) -> None:
    compiler_headers = importlib.resources.files("ziglang") / "lib" / "include"
    words = ["clang", "-target", triple, "-std=c11", "-O2", "-ffreestanding", "-fno-stack-protector"]
    words += [] if "windows" in triple else ["-fPIC"]
    words += ["-nostdinc", "-isystem", str(compiler_headers), "-I", str(_HERE.parent / "c")]
    zig([*words, "-c", str(_HERE / "extension" / "extension.c"), "-o", "extension.o"], folder)
