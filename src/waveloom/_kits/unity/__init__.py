"""The package in `integrations/unity`, with a native plug-in for each target that Unity has."""

import hashlib
import struct
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ..._errors import BadInput
from ..libraries import shared_library
from ..templates import templates

_IN_WHEEL = Path(__file__).with_name("package")  # where hatch_build.py puts it
_IN_CLONE = Path(__file__).parents[4] / "integrations" / "unity"
_PAGE_BITS = 14


class _Plugin(NamedTuple):
    path: str
    platform: str  # a group of Unity's build targets, and one of them
    cpu: str
    editor: str = ""  # the system on which the editor loads it too


_MACOS = _Plugin("Plugins/macOS/libwaveloom_native.dylib", "Standalone: OSXUniversal", "AnyCPU", "OSX")
_PLUGINS = {
    "linux-x86_64": _Plugin("Plugins/Linux/libwaveloom_native.so", "Standalone: Linux64", "x86_64", "Linux"),
    "windows-x86_64": _Plugin("Plugins/Windows/waveloom_native.dll", "Standalone: Win64", "x86_64", "Windows"),
    "android-arm64": _Plugin("Plugins/Android/libwaveloom_native.so", "Android: Android", "ARM64"),
    "macos-x86_64": _MACOS,
    "macos-arm64": _MACOS,
}


def files(targets: Sequence[str]) -> dict[str, bytes]:
    libraries: dict[_Plugin, list[bytes]] = {}
    for target in filter(_PLUGINS.__contains__, targets):
        libraries.setdefault(_PLUGINS[target], []).append(shared_library(target).read_bytes())
    if not libraries:
        raise BadInput(f"Unity does not run on {targets[0]}. Use {', '.join(_PLUGINS)}.")
    made = templates(str((_IN_WHEEL if _IN_WHEEL.is_dir() else _IN_CLONE) / "package.json"))
    for plugin, parts in libraries.items():
        made[plugin.path] = _universal(parts) if plugin is _MACOS else parts[0]
        made[f"{plugin.path}.meta"] = _meta(plugin.path, _importer(plugin))
        for folder in PurePosixPath(plugin.path).parents[:-1]:
            made[f"{folder}.meta"] = _meta(str(folder), "folderAsset: yes\nDefaultImporter:\n  externalObjects: {}\n")
    return made


def _meta(path: str, importer: str) -> bytes:
    """The GUID follows from the path, so it stays the same when the package is written again."""
    guid = hashlib.sha256(f"org.waveloom.maps/{path}".encode()).hexdigest()[:32]
    return f"fileFormatVersion: 2\nguid: {guid}\n{importer}".encode()


def _importer(plugin: _Plugin) -> str:
    """With `Any` off, a platform that is not listed does not get the plug-in."""
    editor = {"CPU": plugin.cpu, "DefaultValueInitialized": "true", "OS": plugin.editor}
    return (
        "PluginImporter:\n  externalObjects: {}\n  serializedVersion: 2\n  platformData:\n"
        + _platform("Any: ", {})
        + _platform("Editor: Editor", editor if plugin.editor else {})
        + _platform(plugin.platform, {"CPU": plugin.cpu})
    )


def _platform(name: str, settings: dict[str, str]) -> str:
    """With no settings, it is off."""
    lines = "".join(f"\n        {key}: {value}" for key, value in settings.items()) or " {}"
    return f"  - first:\n      {name}\n    second:\n      enabled: {int(bool(settings))}\n      settings:{lines}\n"


def _universal(libraries: Sequence[bytes]) -> bytes:
    """One Mach-O file for every processor: a big-endian table of the libraries, and then each from a page's start."""
    page = 1 << _PAGE_BITS
    table, body = struct.pack(">II", 0xCAFEBABE, len(libraries)), b""
    for library in libraries:
        cpu, subtype = struct.unpack_from("<II", library, 4)
        body += bytes(-len(body) % page)
        table += struct.pack(">5I", cpu, subtype, page + len(body), len(library), _PAGE_BITS)
        body += library
    return table.ljust(page, b"\0") + body
