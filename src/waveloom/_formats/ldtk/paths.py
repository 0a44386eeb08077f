"""The paths in a project, which are relative to its folder."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..files import relative

_PATH_KEYS = ("relPath", "externalRelPath", "bgRelPath", "__tilesetRelPath")


def mover(old: Path, new: Path) -> Callable[[Any], Any]:
    old, new = old.resolve(), new.resolve()

    def move(path: Any) -> Any:
        if isinstance(path, list):
            return list(map(move, path))
        if not isinstance(path, str) or not path or old == new or re.match(r"/|[A-Za-z]:", path):
            return path
        return relative(old / path, new)

    return move


def rebased(node: Any, move: Callable[[Any], Any], in_path_field: bool = False) -> Any:
    """A deep copy whose paths lead to the same files from another folder."""
    if isinstance(node, list):
        return [rebased(item, move, in_path_field) for item in node]
    if not isinstance(node, dict):
        return node
    in_path_field |= node.get("__type") in ("FilePath", "Array<FilePath>")
    keys = (*_PATH_KEYS, "__value", "params") if in_path_field else _PATH_KEYS
    return {key: move(value) if key in keys else rebased(value, move, in_path_field) for key, value in node.items()}
