"""A .glb's JSON, and the bytes and arrays that it refers to. Damage raises one of `DAMAGE`."""

import base64
import json
import struct
from pathlib import Path
from typing import Any
from urllib.parse import unquote, unquote_to_bytes

import numpy as np
from numpy.typing import NDArray

from ..._errors import BadInput, within
from ..._model.limits import MAX_FILE_BYTES
from ..._model.solids import Floats
from ..files import checked

DAMAGE = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError, struct.error)
SWAP = [0, 2, 1]  # between a map's axes and glTF's, whose y is up and whose z runs to the front
_MOST_JSON_BYTES = 64 << 20
_MOST_ELEMENTS = 1 << 22  # in the accessors that are read
_COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}


class Asset:
    def __init__(self, path: Path) -> None:
        content = checked(path).read_bytes()
        if content[:8] != b"glTF\2\0\0\0":
            raise BadInput("it is not a binary glTF 2 file. Export it from your editor as .glb.")
        (length,) = struct.unpack_from("<I", content, 12)
        text = _span(memoryview(content), 20, length)
        if length > _MOST_JSON_BYTES:
            raise BadInput(f"its JSON has over {_MOST_JSON_BYTES:,} bytes. Simplify the scene.")
        self.json: dict[str, Any] = json.loads(bytes(text))
        self._binary, self._folder = memoryview(content)[28 + length :], path.parent
        self._buffers, self._accessors = dict[int, memoryview](), dict[int, NDArray[Any]]()
        self._spare_bytes, self._spare_elements = MAX_FILE_BYTES, _MOST_ELEMENTS

    def entry(self, kind: str, index: int) -> dict[str, Any]:
        if not 0 <= index < len(self.json.get(kind, ())):
            raise ValueError(f"{kind} has no entry {index}")
        entry: dict[str, Any] = self.json[kind][index]
        return entry

    def image(self, index: int) -> bytes:
        image = self.entry("images", index)
        if "uri" in image:
            return self._at(image["uri"])
        return self._charged(bytes(self._view(image["bufferView"])))

    def accessor(self, index: int) -> NDArray[Any]:
        """[element, component], with sparse values filled in and normalized integers as fractions."""
        if index not in self._accessors:
            self._accessors[index] = self._decoded(self.entry("accessors", index))
        return self._accessors[index]

    def _decoded(self, accessor: dict[str, Any]) -> NDArray[Any]:
        kind, width = np.dtype(_COMPONENTS[accessor["componentType"]]), _WIDTHS[accessor["type"]]
        count = accessor["count"]
        self._spare_elements -= count
        if self._spare_elements < 0:
            raise BadInput(f"it has over {_MOST_ELEMENTS:,} vertices and indices. Simplify the mesh.")
        values = np.zeros((count, width), kind)
        if "bufferView" in accessor:
            values[:] = self._elements(accessor, count, width, kind)
        if sparse := accessor.get("sparse"):
            if sparse["count"] > count:
                raise ValueError("a sparse accessor replaces more than it has")
            index_kind = np.dtype(_COMPONENTS[sparse["indices"]["componentType"]])
            replaced = self._elements(sparse["indices"], sparse["count"], 1, index_kind)[:, 0]
            values[replaced] = self._elements(sparse["values"], sparse["count"], width, kind)
        return np.maximum(values / np.iinfo(kind).max, -1) if accessor.get("normalized") else values

    def _elements(self, place: dict[str, Any], count: int, width: int, kind: np.dtype[Any]) -> NDArray[Any]:
        size = width * kind.itemsize
        stride = self.entry("bufferViews", place["bufferView"]).get("byteStride") or size
        if stride < size:
            raise ValueError("an accessor's elements overlap")
        span = _span(self._view(place["bufferView"]), place.get("byteOffset", 0), stride * (count - 1) + size)
        return np.ndarray((count, width), kind, span, strides=(stride, kind.itemsize))

    def _view(self, index: int) -> memoryview:
        view = self.entry("bufferViews", index)
        if (number := view["buffer"]) not in self._buffers:
            buffer = self.entry("buffers", number)
            self._buffers[number] = memoryview(self._at(buffer["uri"])) if "uri" in buffer else self._binary
        return _span(self._buffers[number], view.get("byteOffset", 0), view["byteLength"])

    def _at(self, uri: str) -> bytes:
        if uri.startswith("data:"):
            head, _, data = uri.partition(",")
            return base64.b64decode(unquote(data)) if head.endswith(";base64") else unquote_to_bytes(data)
        with within(uri):
            return self._charged(checked(self._folder / unquote(uri)).read_bytes())

    def _charged(self, content: bytes) -> bytes:
        """Many entries may name the same bytes, and each is a copy."""
        self._spare_bytes -= len(content)
        if self._spare_bytes < 0:
            raise BadInput(f"its buffers and images have over {MAX_FILE_BYTES:,} bytes. Use smaller ones.")
        return content


def in_range(numbers: Floats) -> Floats:
    if not (abs(numbers) < 1e9).all():
        raise ValueError("a number is out of range")
    return numbers


def _span(content: memoryview, start: int, length: int) -> memoryview:
    if not 0 <= start <= start + length <= len(content):
        raise ValueError("some of its data is missing")
    return content[start : start + length]
