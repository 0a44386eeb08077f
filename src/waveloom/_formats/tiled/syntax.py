"""Tiled's XML and JSON, both read into and written from the shape that its JSON has."""

import itertools
import json
import re
from pathlib import Path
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
