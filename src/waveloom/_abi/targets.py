"""The platforms that the kernel is built for, and the names of its libraries. It needs only the standard library."""

import functools
import hashlib
import platform
import sys
from pathlib import Path
from typing import NamedTuple

PACKAGE = Path(__file__).parent.parent
LIBRARIES = PACKAGE / "_libraries"
_SOURCES = ("_abi", "_compiler", "_kernel")


class Target(NamedTuple):
    triple: str
    cpu: str  # the oldest that it runs on
    suffix: str
    wheel: str = ""  # the platform tag, if it runs Python
    zig: str = ""
    features: str = ""


TARGETS = {
    "linux-x86_64": Target("x86_64-unknown-linux-gnu", "x86-64-v2", ".so", "manylinux2014_x86_64.musllinux_1_2_x86_64"),
    "linux-arm64": Target("aarch64-unknown-linux-gnu", "generic", ".so", "manylinux2014_aarch64.musllinux_1_2_aarch64"),
    "windows-x86_64": Target("x86_64-pc-windows-msvc", "x86-64-v2", ".dll", "win_amd64"),
    "macos-x86_64": Target("x86_64-apple-macosx11.0", "x86-64-v2", ".dylib", "macosx_11_0_x86_64", "x86_64-macos.11.0"),
    "macos-arm64": Target("arm64-apple-macosx11.0", "apple-m1", ".dylib", "macosx_11_0_arm64", "aarch64-macos.11.0"),
    "android-arm64": Target("aarch64-unknown-linux-android21", "generic", ".so"),
    "wasm": Target("wasm32-unknown-unknown", "mvp", ".wasm", features="+simd128,+sign-ext,+nontrapping-fptoint"),
}
PLATFORMS = [name for name, target in TARGETS.items() if target.wheel]  # on which Waveloom itself runs


def this_platform() -> str:
    """One of `PLATFORMS`, if it is one that we build for."""
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    machine = platform.machine().lower()
    machine = {"amd64": "x86_64", "aarch64": "arm64"}.get(machine, machine)
    return f"{system}-{machine}" if sys.maxsize > 2**32 else f"{system}-{machine} (32-bit)"


@functools.cache
def source_digest() -> str:
    digest = hashlib.sha256()
    for path in sorted((path for name in _SOURCES for path in (PACKAGE / name).rglob("*.py")), key=Path.as_posix):
        digest.update(path.read_text("utf-8").encode())
    return digest.hexdigest()[:12]


def library_name(target: str, checked: bool = False) -> str:
    """It has a digest of the kernel's source, so a stale library is never found."""
    return f"kernel-{source_digest()}-{target}{'-checked' if checked else ''}{TARGETS[target].suffix}"


def name_in_game(target: Target) -> str:
    """What a program that is linked with the shared library looks for."""
    return f"{'lib' if target.suffix in ('.so', '.dylib') else ''}waveloom{target.suffix}"


def archive_file(library: Path) -> Path:
    """The static library, which is built beside the shared one."""
    return library.with_suffix(".a")


def import_file(library: Path) -> Path:
    """What a linker needs in place of a DLL."""
    return library.with_suffix(".lib")


def checksum_file(library: Path) -> Path:
    return library.with_suffix(".sha256")


def checksum(library: Path) -> bytes:
    return hashlib.sha256(library.read_bytes()).hexdigest().encode()


def is_intact(library: Path) -> bool:
    """A system loads a library that is cut short or altered, and the process then crashes."""
    try:
        return checksum(library) == checksum_file(library).read_bytes()
    except OSError:
        return False
