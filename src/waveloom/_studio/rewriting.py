"""Changes a recipe's file, and leaves its comments and layout."""

import difflib
import json
import tomllib
from pathlib import Path
from typing import Any

import tomlkit

from .._errors import BadInput
from .._recipe.reading import document_of
from .._recipe.schema import Recipe
from .._validation import validated
from .projects import Document


def rewritten(file: Path, recipe: Document, root: Path) -> bytes:
    """Only the values that differ are written anew. The recipe's paths are relative to `root`."""

    def in_full(keys: Document, folder: Path) -> Any:
        return document_of(validated(Recipe, keys, folder), file.parent)

    text = file.read_text("utf-8-sig")
    document, old = tomlkit.parse(text), in_full(tomllib.loads(text), file.parent)
    new = in_full(recipe, root) | {key: old[key] for key in ["count"] if key in old}  # which the page lacks
    _patch(document, old, new)
    text = document.as_string()
    if in_full(tomllib.loads(text), file.parent) != new:
        raise BadInput("its layout cannot take this change, so nothing was saved. Use Download recipe.")
    return text.replace("\n", "\r\n" if b"\r\n" in file.read_bytes() else "\n").encode()


def _patch(table: Any, old: Document, new: Document) -> None:
    for key, value in new.items():
        if key not in old:
            table[key] = _item(value, table)
        elif value != old[key]:
            _replace(table, key, old[key], value)
    for key in old.keys() - new.keys():  # last, since tomlkit loses its place in a table that is written in parts
        del table[key]


def _replace(parent: Any, key: str | int, old: Any, new: Any) -> None:
    held = parent[key]
    if isinstance(held, dict) and isinstance(new, dict) and new:
        _patch(held, old, new)
    elif isinstance(held, list) and isinstance(new, list) and new and isinstance(new[0], dict):
        _patch_list(held, old, new)
    else:
        parent[key] = _item(new, parent)


def _patch_list(tables: Any, old: list[Document], new: list[Document]) -> None:
    matcher = difflib.SequenceMatcher(None, list(map(json.dumps, old)), list(map(json.dumps, new)), autojunk=False)
    for _, first, last, new_first, new_last in reversed(matcher.get_opcodes()):
        shared = min(last - first, new_last - new_first)
        for place in reversed(range(first + shared, last)):
            del tables[place]
        for step in range(new_last - new_first):
            if step < shared:
                _replace(tables, first + step, old[first + step], new[new_first + step])
            else:
                tables.insert(first + step, _item(new[new_first + step], tables))


def _item(value: Any, parent: Any) -> Any:
    """A new table goes on one line, which is valid anywhere but in a list of [[tables]]."""
    if isinstance(value, dict):
        table = tomlkit.table() if isinstance(parent, tomlkit.items.AoT) else tomlkit.inline_table()
        table.update({key: _item(part, table) for key, part in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(_item(part, array) for part in value)
        return array.multiline(isinstance(parent, tomlkit.TOMLDocument) and any(isinstance(one, dict) for one in value))
    return value
