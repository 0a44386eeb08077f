"""JSON and XML, parsed within limits on what a small file can make of the memory."""

from pathlib import Path
from typing import Annotated, Any, TypeVar
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from pydantic import Field
from pydantic_core import from_json

from .._errors import BadInput
from .files import checked, read_text

_Item = TypeVar("_Item")
Json = dict[str, Any]
Many = Annotated[list[_Item], Field(fail_fast=True)]  # or millions of bad items would each get an error

_DEEPEST = 64
_MOST_ELEMENTS = 2_000_000


def read_json(path: Path, most_bytes: int, advice: str) -> Json:
    """Unlike `json`, this parser limits nesting and refuses lone surrogates, which could not be saved."""
    text = read_text(path, most_bytes)
    if text.count("{") > _MOST_ELEMENTS or text.count("[") > 4 * _MOST_ELEMENTS:
        raise BadInput(f"it has over {_MOST_ELEMENTS:,} objects or {4 * _MOST_ELEMENTS:,} lists. Use a smaller file.")
    try:
        document = from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise BadInput(f"it is not valid JSON ({error}). {advice}") from None
    if not isinstance(document, dict):
        raise BadInput(f"it is JSON, but not an object in braces. {advice}")
    return document


def read_xml(path: Path, most_bytes: int, advice: str) -> Element:
    content = checked(path, most_bytes).read_bytes()
    builder, parser = TreeBuilder(), expat.ParserCreate()
    depth = count = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth, count
        depth, count = depth + 1, count + 1
        if depth > _DEEPEST:
            raise BadInput(f"line {parser.CurrentLineNumber} is nested over {_DEEPEST} deep. Use fewer groups.")
        if count > _MOST_ELEMENTS:
            raise BadInput(f"it has over {_MOST_ELEMENTS:,} elements. Crop it, or set its Tile Layer Format to CSV.")
        builder.start(tag, attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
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
