"""Tiled's XML and JSON, both read into and written from the shape that its JSON has."""

import itertools
import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from ..._errors import BadInput
from ..._model.limits import MAX_SAMPLE_CELLS
from ..documents import Json, read_json, read_xml

AGAIN = "Save it again in Tiled."
_MOST_PARTS = 16384
_LAYER_TYPES = {"layer": "tilelayer", "group": "group", "objectgroup": "objectgroup", "imagelayer": "imagelayer"}
_LISTS = {
    "tilesets": "tileset",
    "tiles": "tile",
    "objects": "object",
    "animation": "animation/frame",
    "properties": "properties/property",
    "terrains": "terraintypes/terrain",
    "wangsets": "wangsets/wangset",
    "colors": "wangcolor",
    "wangtiles": "wangtile",
}
_TAGS = {kind: tag for tag, kind in _LAYER_TYPES.items()}
_OF_IMAGE = {"imagewidth": "width", "imageheight": "height", "transparentcolor": "trans"}
_MARKS = ("point", "ellipse", "capsule")  # shapes that are an empty element
_LINES = ("polygon", "polyline")
_NOT_IN_XML = re.compile("[\0-\b\v\f\x0e-\x1f\ufffe\uffff]")


def is_xml(path: Path) -> bool:
    return path.suffix.lower() not in (".tmj", ".tsj", ".tj", ".json")


def load(path: Path, most_bytes: int, most_cells: int = MAX_SAMPLE_CELLS) -> Json:
    if not is_xml(path):
        return read_json(path, most_bytes, AGAIN, most_cells)
    parts = itertools.count(1)

    def count_part(parent: str) -> None:
        if parent in ("map", "group") and next(parts) > _MOST_PARTS:
            raise BadInput(f"it has over {_MOST_PARTS:,} layers and tile sets. Remove or merge some in Tiled.")

    root = read_xml(path, most_bytes, AGAIN, count_part)
    return _node(root) | {"type": root.tag}


def _node(element: Element) -> Json:
    node: Json = dict(element.attrib)
    if len(element):
        node |= {key: list(map(_node, found)) for key, path in _LISTS.items() if (found := element.findall(path))}
        node["layers"] = [_node(one) | {"type": _LAYER_TYPES[one.tag]} for one in element if one.tag in _LAYER_TYPES]
    for child in element:
        if child.tag in ("tileoffset", "grid", "transformations"):
            node[child.tag] = child.attrib
        elif element.tag == "template" or (element.tag, child.tag) == ("tile", "objectgroup"):
            node[child.tag] = _node(child)
        elif child.tag in _MARKS:
            node[child.tag] = True
        elif child.tag in _LINES:
            points = child.get("points", "").split()
            node[child.tag] = [dict(zip("xy", point.split(","), strict=False)) for point in points]
        elif child.tag == "text":
            node["text"] = child.attrib | {"text": child.text or ""}
        elif child.tag == "image":
            node |= {"image": child.get("source", ""), "transparentcolor": child.get("trans")}
            node |= {"imagewidth": child.get("width", 0), "imageheight": child.get("height", 0)}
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


def dump(node: Json, path: Path) -> bytes:
    """A map or a tile set. Its tile sets may be XML already, if the path asks for XML."""
    if not is_xml(path):
        return json.dumps(node, separators=(",", ":")).encode() + b"\n"
    root = _element(node["type"], node)
    ElementTree.indent(root, " ")
    text = ElementTree.tostring(root, "unicode")
    if found := _NOT_IN_XML.search(text):
        raise BadInput(f"a name holds the character {found[0]!r}, which XML cannot. Save the map as .tmj.")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode(errors="replace")


def _element(tag: str, node: Json) -> Element:
    element: Element = node["element"] if "element" in node else Element(tag)
    for key, value in node.items():
        if key == "layers":
            element.extend([_element(_TAGS[layer["type"]], layer) for layer in value])
        elif key == "properties":
            ElementTree.SubElement(element, key).extend([_element("property", one) for one in value])
        elif key in _LISTS:
            element.extend([_element(_LISTS[key], one) for one in value])
        elif key == "data":
            rows = (value[start : start + node["width"]] for start in range(0, len(value), node["width"]))
            ElementTree.SubElement(element, key, encoding="csv").text = as_csv(rows)
        elif key == "image":
            given = {name: str(node[part]).lstrip("#") for part, name in _OF_IMAGE.items() if part in node}
            ElementTree.SubElement(element, key, given, source=value)
        elif key in (*_MARKS, *_LINES, "text"):
            if value:
                element.append(_shape(key, value))
        elif isinstance(value, bool):
            element.set(key, str(value).lower() if tag == "property" else str(int(value)))
        elif key not in ("element", *_OF_IMAGE) and (key != "type" or tag in ("property", "object")):
            element.set(key, str(value))
    return element


def as_csv(rows: Iterable[Iterable[int]]) -> str:
    return "\n" + ",\n".join(",".join(map(str, row)) for row in rows) + "\n"


def _shape(tag: str, value: Any) -> Element:
    if tag in _MARKS:
        return Element(tag)
    if tag in _LINES:
        return Element(tag, points=" ".join(f"{vertex['x']:.15g},{vertex['y']:.15g}" for vertex in value))
    element = _element(tag, {key: part for key, part in value.items() if key != "text"})
    element.text = value.get("text")
    return element
