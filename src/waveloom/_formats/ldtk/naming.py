"""What new levels are called, and how they are known again."""

import itertools
import re
import uuid
from collections.abc import Iterable, Iterator

from .schema import Level

_NEW_LEVEL = "Waveloom"
_VERSION_5 = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-5[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}")


def fresh_iid(*parts: object) -> str:
    """The same in every run. It is a UUID of version 5, and the editor's are of version 1."""
    return str(uuid.uuid5(uuid.NAMESPACE_OID, ascii(parts)))


def is_added(level: Level) -> bool:
    """A level keeps its iid when it is renamed. A duplicate has another iid, but a name of the same form."""
    return bool(_VERSION_5.fullmatch(level.iid) or re.fullmatch(rf"{_NEW_LEVEL}_\d+", level.identifier, re.IGNORECASE))


def free_names(levels: Iterable[Level], style: str) -> Iterator[str]:
    """In the case that the editor would change them to. They name files, so none differs from a level by case alone."""
    taken = {level.identifier.casefold() for level in levels}
    stem = {"Lowercase": _NEW_LEVEL.lower(), "Uppercase": _NEW_LEVEL.upper()}.get(style, _NEW_LEVEL)
    names = (f"{stem}_{number}" for number in itertools.count(1))
    return (name for name in names if name.casefold() not in taken)
