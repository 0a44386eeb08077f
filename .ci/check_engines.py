"""Writes the runtimes for Godot and Unity with every target, and reads the libraries that CI cannot run."""

import configparser
import subprocess
import sys
import tempfile
from pathlib import Path

import lief

from waveloom._kits.libraries import NATIVE

SYSTEMS = {"linux": "ELF", "android": "ELF", "windows": "PE", "macos": "MACHO"}
ANDROID_PAGE = 16384


def names(functions):
    return {function.name.lstrip("_") for function in functions} - {"dyld_stub_binder"}


def check_godot(folder):
    settings = configparser.ConfigParser()
    settings.read(folder / "waveloom.gdextension")
    assert len(settings["libraries"]) == len(NATIVE)
    for features, path in settings["libraries"].items():
        system, processor = features.split(".")
        binary = lief.parse(folder / path.strip('"'))
        assert binary.format.name == SYSTEMS[system], path
        assert binary.abstract.header.architecture.name == processor.upper(), path
        assert settings["configuration"]["entry_symbol"].strip('"') in names(binary.exported_functions), path
        assert not names(binary.imported_functions), path


def check_unity(folder):
    universal = lief.MachO.parse(folder / "Plugins/macOS/libwaveloom_native.dylib")
    assert sorted(binary.header.cpu_type.name for binary in universal) == ["ARM64", "X86_64"]
    assert all("waveloom_run_start" in names(binary.exported_functions) for binary in universal)
    android = lief.parse(folder / "Plugins/Android/libwaveloom_native.so")
    assert min(segment.alignment for segment in android.segments if segment.type.name == "LOAD") >= ANDROID_PAGE


for kind, check in ("godot", check_godot), ("unity", check_unity):
    with tempfile.TemporaryDirectory() as written:
        subprocess.run([sys.executable, "-m", "waveloom", "runtime", kind, "-o", written], check=True)
        check(Path(written))
    print(f"The libraries for {kind} are in order")
