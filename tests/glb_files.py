"""Builds and takes apart .glb files, with none of the product's code."""

import io
import json
import struct
from pathlib import Path

import numpy as np
from PIL import Image

COMPONENTS = {"int8": 5120, "uint8": 5121, "int16": 5122, "uint16": 5123, "uint32": 5125, "float32": 5126}
SQUARE = np.float32([[0, 0, 0], [0, 0, 1], [1, 0, 1], [1, 0, 0]])  # anticlockwise from above
UV = SQUARE[:, [0, 2]]


def document(name):
    content = Path(name).read_bytes()
    return json.loads(content[20 : 20 + int.from_bytes(content[12:16], "little")])


def with_document(content, head):
    text, rest = json.dumps(head).encode(), content[20 + int.from_bytes(content[12:16], "little") :]
    text += b" " * (-len(text) % 4)
    return struct.pack("<8sII4s", content[:8], 20 + len(text) + len(rest), len(text), b"JSON") + text + rest


def viewed(name, index):
    content, view = Path(name).read_bytes(), document(name)["bufferViews"][index]
    return content[28 + int.from_bytes(content[12:16], "little") + view["byteOffset"] :][: view["byteLength"]]


def attributes(name, mesh=0):
    """Those of a saved mesh's first primitive, which are packed floats."""
    head, arrays = document(name), {}
    for key, index in head["meshes"][mesh]["primitives"][0]["attributes"].items():
        accessor = head["accessors"][index]
        arrays[key] = np.frombuffer(viewed(name, accessor["bufferView"]), "<f4").reshape(accessor["count"], -1)
    return arrays


def picture(pixels, kind="PNG"):
    Image.fromarray(np.uint8(pixels)).save(file := io.BytesIO(), kind, lossless=True)
    return file.getvalue()


class Glb:
    """A unit square, until a test changes `head` or `primitive`."""

    def __init__(self, **arrays):
        self.binary, self.primitive = b"", {"attributes": {}}
        self.head = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}]}
        self.add("meshes", primitives=[self.primitive])
        self.primitive["indices"] = self.accessor(np.uint8([0, 1, 2, 0, 2, 3]))
        for name, array in ({"POSITION": SQUARE} | arrays).items():
            self.primitive["attributes"][name] = self.accessor(array)

    def add(self, kind, **entry):
        self.head.setdefault(kind, []).append(entry)
        return len(self.head[kind]) - 1

    def view(self, content, **more):
        index = self.add("bufferViews", buffer=0, byteOffset=len(self.binary), byteLength=len(content), **more)
        self.binary += content + bytes(-len(content) % 4)
        return index

    def accessor(self, array):
        """Integers are normalized, unless they are indices."""
        entry = {"componentType": COMPONENTS[array.dtype.name], "count": len(array), "type": "SCALAR"}
        if array.ndim == 2:
            entry |= {"type": f"VEC{array.shape[1]}", "normalized": array.dtype.kind != "f"}
        return self.add("accessors", bufferView=self.view(array.tobytes()), **entry)

    def texture(self, content, **sampler):
        more = {"sampler": self.add("samplers", **sampler)} if sampler else {}
        return self.add("textures", source=self.add("images", bufferView=self.view(content)), **more)

    def paint(self, texture, **use):
        surface = {"baseColorTexture": {"index": texture, **use}}
        self.primitive["material"] = self.add("materials", pbrMetallicRoughness=surface)

    def __bytes__(self):
        empty = struct.pack("<4s3I4sI4s", b"glTF", 2, 0, 0, b"JSON", len(self.binary), b"BIN\0")
        return with_document(empty + self.binary, {"buffers": [{"byteLength": len(self.binary)}]} | self.head)
