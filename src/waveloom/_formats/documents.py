"""JSON and XML, parsed within limits on what a small file can make of the memory."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from pydantic import Field
from pydantic_core import from_json

from .._errors import BadInput
from .._model.limits import MAX_MAP_CELLS
from .files import checked, read_text

_Item = TypeVar("_Item")
Json = dict[str, Any]
Many = Annotated[list[_Item], Field(fail_fast=True)]  # or millions of bad items would each get an error

_DEEPEST = 64
_MOST_ELEMENTS = 2_000_000


def read_json(path: Path, most_bytes: int, advice: str, most_cells: int = MAX_MAP_CELLS) -> Json:
    """Unlike `json`, this parser limits nesting and refuses lone surrogates, which could not be saved."""
    text = read_text(path, most_bytes)
    _check_bulk(text, most_cells)
    try:
        document = from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise BadInput(f"it is not valid JSON ({error}). {advice}") from None
    if not isinstance(document, dict):
        raise BadInput(f"it is JSON, but not an object in braces. {advice}")
    return document


def _check_bulk(text: str, most_cells: int) -> None:
    """By counting marks, since a parsed value takes many times the memory of its text."""
    lists = text.count("[")
    if text.count("{") > _MOST_ELEMENTS or lists > 4 * _MOST_ELEMENTS:
        raise BadInput(f"it has over {_MOST_ELEMENTS:,} objects or {4 * _MOST_ELEMENTS:,} lists. Use a smaller file.")
    if lists + text.count('"') // 2 + text.count(".") > most_cells:
        raise BadInput(f"it has over {most_cells:,} lists, strings and fractions. Use a smaller file.")
    for run in re.finditer(rf"[][{{}}][^][{{}}]{{{2 * most_cells},}}", text):  # long stretches between brackets
        if text.count(",", *run.span()) >= most_cells:
            raise BadInput(f"it lists more than the limit of {most_cells:,} cells or values in a row. Crop it.")


def read_xml(path: Path, most_bytes: int, advice: str, on_child: Callable[[str], None] | None = None) -> Element:
    """`on_child` is given the parent's tag as each element begins, so that it can refuse the rest unread."""
    content = checked(path, most_bytes).read_bytes()
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parents, count = list[str](), 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal count
        if on_child and parents:
            on_child(parents[-1])
        parents.append(tag)
        count += 1
        if len(parents) > _DEEPEST:
            raise BadInput(f"line {parser.CurrentLineNumber} is nested over {_DEEPEST} deep. Use fewer groups.")
        if count > _MOST_ELEMENTS:
            raise BadInput(f"it has over {_MOST_ELEMENTS:,} elements. Crop it, or set its Tile Layer Format to CSV.")
        builder.start(tag, attributes)

    def end(tag: str) -> None:
        parents.pop()
        builder.end(tag)

    def doctype(_name: str, _system: str | None, _public: str | None, has_declarations: int) -> None:
        if has_declarations:  # which can expand without bound
            raise BadInput(f"line {parser.CurrentLineNumber} declares XML entities. Remove them.")

    parser.StartElementHandler, parser.EndElementHandler, parser.StartDoctypeDeclHandler = start, end, doctype
    parser.CharacterDataHandler, parser.buffer_text = builder.data, True
    try:
        parser.Parse(content, True)
    except BadInput:
        raise
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise BadInput(f"it is not valid XML ({error}). {advice}") from None
    return builder.close()
