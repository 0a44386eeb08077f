"""A header, an example, and libraries for each target."""

from collections.abc import Sequence

from ..libraries import file_name, import_library, shared_library, static_library
from ..templates import templates


def files(targets: Sequence[str]) -> dict[str, bytes]:
    libraries = {}
    for target in targets:
        libraries[f"lib/{target}/{file_name(target)}"] = shared_library(target)
        if target.startswith("windows"):
            libraries[f"lib/{target}/waveloom.lib"] = import_library(target)
            libraries[f"lib/{target}/waveloom-static.lib"] = static_library(target)
        else:
            libraries[f"lib/{target}/libwaveloom.a"] = static_library(target)
    return templates(__file__) | {name: path.read_bytes() for name, path in libraries.items()}
