"""Tiled's XML and JSON, both read into and written from the shape that its JSON has."""

import json
import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers import expat

from ..._errors import BadInput
from ..files import checked, read_text

Node = dict[str, Any]

AGAIN = "Save it again in Tiled."
_DEEPEST = 64
_MOST_ELEMENTS = 2_000_000
_LAYER_TYPES = {"layer": "tilelayer", "group": "group", "objectgroup": "objectgroup", "imagelayer": "imagelayer"}
_LISTS = {
    "tilesets": "tileset",
    "tiles": "tile",
    "animation": "animation/frame",
    "properties": "properties/property",
    "terrains": "terraintypes/terrain",
    "wangsets": "wangsets/wangset",
    "colors": "wangcolor",
    "wangtiles": "wangtile",
}
_NOT_IN_XML = re.compile("[\0-\b\v\f\x0e-\x1f\ufffe\uffff]")


def is_xml(path: Path) -> bool:
    return path.suffix.lower() not in (".tmj", ".tsj", ".json")


def load(path: Path, most_bytes: int) -> Node:
    if is_xml(path):
        root = _parse(checked(path, most_bytes).read_bytes())
        return _node(root) | {"type": root.tag}
    text = read_text(path, most_bytes)
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInput(f"it is not valid JSON ({error}). {AGAIN}") from None
    if not isinstance(document, dict):
        raise BadInput(f"it is neither a map nor a tile set. {AGAIN}")
    return document


def _parse(content: bytes) -> Element:
    builder, parser = ElementTree.TreeBuilder(), expat.ParserCreate()
    depth = count = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth, count
        depth, count = depth + 1, count + 1
        if depth > _DEEPEST:
            raise BadInput(f"line {parser.CurrentLineNumber} is nested over {_DEEPEST} deep. Use fewer groups.")
        if count > _MOST_ELEMENTS:
            raise BadInput(f"it has over {_MOST_ELEMENTS:,} elements. Set its Tile Layer Format to CSV in Tiled.")
        builder.start(tag, attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    def doctype(_name: str, _system: str | None, _public: str | None, has_declarations: int) -> None:
        if has_declarations:  # which can expand without bound
            raise BadInput(f"line {parser.CurrentLineNumber} declares XML entities, as Tiled never does. Remove them.")

    parser.StartElementHandler, parser.EndElementHandler, parser.StartDoctypeDeclHandler = start, end, doctype
    parser.CharacterDataHandler, parser.buffer_text = builder.data, True
    try:
        parser.Parse(content, True)
    except BadInput:
        raise
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise BadInput(f"it is not valid XML ({error}). {AGAIN}") from None
    return builder.close()


def _node(element: Element) -> Node:
    node: Node = dict(element.attrib)
    if len(element):
        node |= {key: list(map(_node, found)) for key, path in _LISTS.items() if (found := element.findall(path))}
        node["layers"] = [_node(one) | {"type": _LAYER_TYPES[one.tag]} for one in element if one.tag in _LAYER_TYPES]
    for child in element:
        if child.tag in ("tileoffset", "grid", "transformations"):
            node[child.tag] = child.attrib
        elif child.tag == "image":
            node |= {"image": child.get("source", ""), "transparentcolor": child.get("trans")}
        elif child.tag == "data":
            node |= {"encoding": child.get("encoding"), "compression": child.get("compression"), "data": _data(child)}
            node["chunks"] = [{**chunk.attrib, "data": _data(chunk)} for chunk in child.findall("chunk")]
    if element.tag == "property":
        node.setdefault("value", element.text or "")
    elif element.tag == "tileset":
        node["element"] = element
    return node


def _data(element: Element) -> str | list[str]:
    return [tile.get("gid", "0") for tile in element.findall("tile")] or element.text or ""


def dump(node: Node, path: Path) -> bytes:
    """A map or a tile set. Its tile sets may be XML already, if the path asks for XML."""
    if not is_xml(path):
        return json.dumps(node, separators=(",", ":")).encode() + b"\n"
    root = _element(node["type"], node)
    ElementTree.indent(root, " ")
    text = ElementTree.tostring(root, "unicode")
    if found := _NOT_IN_XML.search(text):
        raise BadInput(f"a name holds the character {found[0]!r}, which XML cannot. Save the map as .tmj.")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode(errors="replace")


def _element(tag: str, node: Node) -> Element:
    element: Element = node["element"] if "element" in node else Element(tag)
    for key, value in node.items():
        if key == "layers":
            element.extend([_element("group" if "layers" in layer else "layer", layer) for layer in value])
        elif key == "properties":
            ElementTree.SubElement(element, key).extend([_element("property", one) for one in value])
        elif key in _LISTS:
            element.extend([_element(_LISTS[key], one) for one in value])
        elif key == "data":
            rows = (value[start : start + node["width"]] for start in range(0, len(value), node["width"]))
            text = ",\n".join(",".join(map(str, row)) for row in rows)
            ElementTree.SubElement(element, key, encoding="csv").text = f"\n{text}\n"
        elif key == "image":
            size = {"width": str(node["imagewidth"]), "height": str(node["imageheight"])}
            ElementTree.SubElement(element, key, size, source=value)
        elif isinstance(value, bool):
            element.set(key, str(value).lower() if tag == "property" else str(int(value)))
        elif key not in ("element", "imagewidth", "imageheight") and (key != "type" or tag == "property"):
            element.set(key, str(value))
    return element
