"""Values and nodes as a .tscn file spells them."""

import math
import re
from collections.abc import Iterable, Mapping

_NOT_IN_NAMES = re.compile(r'[.:@/"%\\\x00-\x1f]')


class Names:
    """Names for the children of one node. Godot forbids some characters in them, and two that are the same."""

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}

    def new(self, wanted: str) -> str:
        name = stem = _NOT_IN_NAMES.sub("_", wanted.encode(errors="replace").decode())
        while name in self._counts:
            self._counts[stem] += 1
            name = f"{stem}{self._counts[stem]}"
        self._counts[name] = 1
        return name


def node(name: str, kind: str, parent: str | None, settings: Mapping[str, str], group: str = "") -> str:
    """The values of the settings are spelt already."""
    place = "" if parent is None else f" parent={quoted(parent)}"
    groups = f" groups=[{quoted(group)}]" if group else ""
    return section(f'node name={quoted(name)} type="{kind}"{place}{groups}', settings)


def section(heading: str, settings: Mapping[str, str]) -> str:
    return "".join([f"[{heading}]\n", *(f"{key} = {value}\n" for key, value in settings.items())])


def call(kind: str, numbers: Iterable[float]) -> str:
    """Such as Vector2(1, 2.5)."""
    return f"{kind}({', '.join(f'{round(number, 4) + 0:.10g}' for number in numbers)})"


def literal(value: object) -> str:
    """Of anything that JSON holds."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if value is None:
        return "null"
    if (isinstance(value, int) and abs(value) < 1 << 63) or (isinstance(value, float) and math.isfinite(value)):
        return repr(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{quoted(str(key))}: {literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    return quoted(str(value))


def quoted(text: str) -> str:
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + re.sub("[\0-\x1f]", lambda found: f"\\u{ord(found[0]):04x}", escaped) + '"'
