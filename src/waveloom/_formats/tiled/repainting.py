"""Changes the cells of a map's file, and keeps all else that it holds."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from ..._model.tiles import TileGrid
from ..._validation import validated
from ..documents import Json, read_xml
from ..format import Reading
from .cells import Gids, read_cells
from .reading import tile_layers
from .schema import MapFile
from .syntax import AGAIN, as_csv, is_xml, load


def repaint(path: Path, reading: Reading, _levels: Sequence[str], origins: TileGrid) -> dict[Path, bytes]:
    """A layer that changes becomes CSV. In an infinite map, it becomes one chunk."""
    node = load(path, reading.most_bytes, reading.most_cells)
    saved = validated(MapFile, node)
    layers = tile_layers(saved, reading)
    cells, (left, top) = read_cells(saved, list(layers.values()), reading.most_cells)
    height, width = cells.shape[1:]
    chunk = {"x": left, "y": top, "width": width, "height": height} if saved.infinite else None
    painted = {number: old.ravel()[origins] for number, old in zip(layers, cells, strict=True)}
    changed = {number: new for (number, new), old in zip(painted.items(), cells, strict=True) if (new != old).any()}
    if not is_xml(path):
        for number, layer in enumerate(_json_layers(node)):
            if number in changed:
                _set_in_json(layer, changed[number], chunk)
        return {path: json.dumps(node, ensure_ascii=False).encode()}
    root = read_xml(path, reading.most_bytes, AGAIN)
    for number, element in enumerate(root.iter("layer")):
        if number in changed:
            _set_in_xml(element, changed[number], chunk)
    return {path: ElementTree.tostring(root, "UTF-8", xml_declaration=True) + b"\n"}


def _json_layers(node: Json) -> Iterator[Json]:
    for layer in node.get("layers", ()):
        if layer["type"] == "tilelayer":
            yield layer
        elif layer["type"] == "group":
            yield from _json_layers(layer)


def _set_in_json(layer: Json, gids: Gids, chunk: Json | None) -> None:
    for key in "encoding", "compression":
        layer.pop(key, None)
    data = {"data": np.ravel(gids).tolist()}
    layer |= {"chunks": [chunk | data]} if chunk else data


def _set_in_xml(layer: Element, gids: Gids, chunk: Json | None) -> None:
    data = layer.find("data")
    holder = data = ElementTree.SubElement(layer, "data") if data is None else data
    data[:], data.attrib, data.text = [], {"encoding": "csv"}, None
    if chunk:
        holder = ElementTree.SubElement(data, "chunk", {key: str(value) for key, value in chunk.items()})
    holder.text = as_csv(gids.tolist())
