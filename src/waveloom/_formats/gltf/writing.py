"""Writes binary glTF: one mesh for each tile, placed by plain nodes, which every engine imports."""

import json
import math
import struct
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._errors import BadInput
from ..._grid import Orientation
from ..._model.solids import (
    Cell,
    Colours,
    Floats,
    Material,
    Mesh,
    Part,
    Resource,
    Voxels,
    cell_of,
    channels,
    has_solids,
    to_linear,
)
from ..._model.tiles import Tile, TileMap
from ..._render.blocks import block_shape, plain_colours
from ..format import check_has_depth
from .asset import SWAP

_MOST_NODES = 1 << 20
_MOST_FACES = 1 << 21  # in one mesh
_VERTICES, _INDICES, _FLOAT, _UNSIGNED = 34962, 34963, 5126, 5125
_MATTE = Material(Resource("materials", {"pbrMetallicRoughness": {"metallicFactor": 0}}))
# Godot makes each of these in a node's name an underscore, after which two tiles may share a name.
_ESCAPES = {ord(letter): f"_{ord(letter):X}" for letter in '.:@/"%'}


class _Document:
    def __init__(self) -> None:
        self.lists: dict[str, list[Any]] = defaultdict(list)
        self.binary = bytearray()
        self.resources: dict[Resource, int] = {}
        self.entries: dict[tuple[str, str], int] = {}  # by kind and JSON, so that tiles share what is equal
        self.images: dict[bytes, int] = {}  # the view of each file

    def add(self, kind: str, entry: dict[str, Any]) -> int:
        self.lists[kind].append(entry)
        return len(self.lists[kind]) - 1

    def view(self, content: bytes, **more: int) -> int:
        entry = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(content), **more}
        self.binary += content + bytes(-len(content) % 4)
        return self.add("bufferViews", entry)

    def accessor(self, array: NDArray[Any]) -> int:
        """A flat array is indices."""
        flat = array.ndim == 1
        array = array.astype("<u4" if flat else "<f4")
        entry = {
            "bufferView": self.view(array.tobytes(), target=_INDICES if flat else _VERTICES),
            "componentType": _UNSIGNED if flat else _FLOAT,
            "count": len(array),
            "type": "SCALAR" if flat else f"VEC{array.shape[1]}",
        }
        bounds = {} if flat else {"min": array.min(axis=0).tolist(), "max": array.max(axis=0).tolist()}
        return self.add("accessors", entry | bounds)

    def resource(self, resource: Resource) -> int:
        """Adds it, after those that it refers to."""
        if resource not in self.resources:
            entry = resource.entry
            if resource.content:
                if resource.content not in self.images:
                    self.images[resource.content] = self.view(resource.content)
                entry = entry | {"bufferView": self.images[resource.content]}
            text = json.dumps(entry, default=self.resource, sort_keys=True)
            if (resource.kind, text) not in self.entries:
                self.entries[resource.kind, text] = self.add(resource.kind, json.loads(text))
            self.resources[resource] = self.entries[resource.kind, text]
        return self.resources[resource]

    def primitive(self, part: Part) -> dict[str, Any]:
        arrays = {"POSITION": part.points[:, SWAP], **part.attributes}
        if part.normals is not None:
            arrays["NORMAL"] = part.normals[:, SWAP]
        if part.tangents is not None:
            arrays["TANGENT"] = part.tangents[:, [*SWAP, 3]]
        attributes = {name: self.accessor(array) for name, array in arrays.items()}
        entry = {"attributes": attributes, "indices": self.accessor(part.triangles.ravel())}
        return entry | ({"material": self.resource(part.material.resource)} if part.material.resource else {})

    def mesh(self, name: str, parts: Sequence[Part]) -> int:
        return self.add("meshes", {"name": name, "primitives": [self.primitive(part) for part in parts]})

    def packed(self) -> bytes:
        children = list(range(len(self.lists["nodes"])))
        root = self.add("nodes", {"name": "map"} | ({"children": children} if children else {}))
        if self.binary:
            self.add("buffers", {"byteLength": len(self.binary)})
        if used := {name for resource in self.resources for name in resource.used}:
            self.lists["extensionsUsed"] = sorted(used)
        if required := {name for resource in self.resources for name in resource.required}:
            self.lists["extensionsRequired"] = sorted(required)
        head = {"asset": {"version": "2.0", "generator": "Waveloom"}, "scene": 0, "scenes": [{"nodes": [root]}]}
        text = json.dumps(head | self.lists, separators=(",", ":")).encode()
        chunks = [(b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", bytes(self.binary))]
        body = b"".join(struct.pack("<I4s", len(content), tag) + content for tag, content in chunks if content)
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body


def write(tilemap: TileMap) -> bytes:
    check_has_depth(tilemap)
    document = _Document()
    if has_solids(tilemap.tiles):
        _place_tiles(document, tilemap)
    elif parts := _surface(plain_colours(tilemap.tiles)[tilemap.grid], np.ones(3)):
        # A node for each voxel would bring an engine to its knees.
        document.add("nodes", {"name": "voxels", "mesh": document.mesh("voxels", parts)})
    return document.packed()


def write_kit(tiles: Sequence[Tile]) -> bytes:
    """A row of every mesh that a map of these tiles can need, unturned, each in a node of its own name."""
    unturned = tuple(dict.fromkeys(replace(tile, orientation=tile.orientation // 4 * 4) for tile in tiles))
    document = _Document()
    _place_tiles(document, TileMap(unturned, np.arange(len(unturned), dtype=np.int32).reshape(1, 1, -1), 0))
    for node in document.lists["nodes"]:
        node["name"] = document.lists["meshes"][node["mesh"]]["name"].translate(_ESCAPES)
    return document.packed()


def _place_tiles(document: _Document, tilemap: TileMap) -> None:
    tiles, grid = tilemap.tiles, tilemap.grid.reshape(-1, *tilemap.grid.shape[-2:])
    corner, size = cell_of_tiles(tiles)
    foot, colours = size * [0.5, 0.5, 0], plain_colours(tiles)
    shared: dict[tuple[str, bool], int | None] = {}
    for number in np.unique(grid).tolist():
        tile, way = tiles[number], Orientation.numbered(tiles[number].orientation)
        if (key := (tile.name, way.mirrored)) not in shared:
            name, parts = tile.name, [part.moved(-foot) for part in parts_of(tile, colours[number], corner, size)]
            if way.mirrored:  # baked in, since engines disagree on a node with a negative scale
                name, parts = f"{name} mirrored", [part.transformed(np.diag([-1.0, 1, 1])) for part in parts]
            shared[key] = document.mesh(name, parts) if parts else None
        if shared[key] is None:
            continue
        cells = np.argwhere(grid == number)[:, ::-1]
        if len(document.lists["nodes"]) + len(cells) > _MOST_NODES:
            raise BadInput(f"it would place over {_MOST_NODES:,} tiles. Use a smaller --size, or save it as .json.")
        # The mesh is mirrored before it is turned, so it turns the other way.
        angle = way.turns * math.pi / (-4 if way.mirrored else 4)
        turn = {"rotation": [0, round(math.sin(angle), 9), 0, round(math.cos(angle), 9)]} if way.turns else {}
        for place in (cells * size + foot)[:, SWAP].round(9).tolist():
            document.add("nodes", {"name": tile.name, "mesh": shared[key], "translation": place, **turn})


def cell_of_tiles(tiles: Sequence[Tile]) -> Cell:
    if meshes := [tile._source for tile in tiles if isinstance(tile._source, Mesh)]:
        return cell_of(meshes)
    block = block_shape(tiles)
    return Cell(np.zeros(3), np.array(block[::-1]) / block[-1])


def parts_of(tile: Tile, colour: np.uint32, corner: Floats, size: Floats) -> list[Part]:
    """With the cell's corner at the origin."""
    if isinstance(tile._source, Mesh):
        return [part.moved(-corner) for part in tile._source.parts]
    block = tile._source.colours if isinstance(tile._source, Voxels) else np.full((1, 1, 1), colour)
    return _surface(block, size / block.shape[::-1])


def _surface(block: Colours, voxel: Floats) -> list[Part]:
    """The faces that touch air. A run of one colour is one rectangle."""
    points, normals, colours = [], [], list[Colours]()
    for axis in range(3):
        order = [axis, (axis + 1) % 3, (axis + 2) % 3]
        turned, back = block.T.transpose(order), np.argsort(order)
        air = np.pad(turned == 0, [(1, 1), (0, 0), (0, 0)], constant_values=True)
        for far in 0, 1:
            faces = np.pad(turned * air[2 * far :][: len(turned)], [(0, 0), (0, 0), (1, 1)])
            inner = faces[..., 1:-1]
            first, last = ((inner > 0) & (inner != beside) for beside in (faces[..., :-2], faces[..., 2:]))
            if sum(map(len, colours)) + np.count_nonzero(first) > _MOST_FACES:
                raise BadInput(f"a mesh would have over {_MOST_FACES:,} faces. Use a smaller --size, or .vox.")
            start, end = np.add(np.argwhere(first), [far, 0, 0]), np.add(np.argwhere(last), [far, 1, 1])
            ring = [start, np.add(start, [0, 1, 0]), end, end - [0, 1, 0]][:: -1 if far else 1]
            points.append(np.stack(ring, axis=1).reshape(-1, 3)[:, back] * voxel)
            normals.append(np.tile(np.eye(3)[axis] * (2 * far - 1), (4 * len(start), 1)))
            colours.append(inner[first])
    if not len(shades := to_linear(channels(np.concatenate(colours)) / 255)):
        return []
    triangles = np.add.outer(4 * np.arange(len(shades)), [0, 1, 2, 0, 2, 3]).reshape(-1, 3)
    attributes = {"COLOR_0": shades.repeat(4, axis=0)}
    return [Part(np.concatenate(points), triangles, np.concatenate(normals), None, attributes, _MATTE)]
