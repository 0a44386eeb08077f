"""The Tiled project around a file. A tile saves only the properties in which it differs from its class there."""

import functools
from pathlib import Path
from typing import Any

from ..._errors import BadInput, within
from ..._model.limits import MAX_DOCUMENT_BYTES
from ..._validation import validated
from ..documents import read_json
from ..files import admitted
from .schema import ProjectFile
from .syntax import AGAIN

_PATTERN = "*.tiled-project"


class Project:
    """It is looked for only when a tile has a class."""

    def __init__(self, member: Path) -> None:
        self._folder = member.parent.resolve()

    def defaults(self, tile_class: str) -> dict[str, Any]:
        return self._classes.get(tile_class, {}) if tile_class else {}

    @functools.cached_property
    def _classes(self) -> dict[str, dict[str, Any]]:
        if not (file := _nearest(self._folder)):
            return {}
        with within(file):
            saved = validated(ProjectFile, read_json(file, MAX_DOCUMENT_BYTES, AGAIN))
        return {
            kind.name: {member.name: member.value for member in kind.members}
            for kind in saved.property_types
            if "tile" in kind.use_as
        }


def _nearest(start: Path) -> Path | None:
    for folder in start, *start.parents:
        try:
            admitted(folder / _PATTERN)
        except BadInput:  # The search has left the folders that may be read.
            return None
        if files := sorted(folder.glob(_PATTERN)):
            return files[0]
    return None
