"""Writes binary glTF: one mesh for each tile, placed by plain nodes, which every engine imports."""

import json
import math
import struct
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .._errors import BadInput
from .._grid import Orientation
from .._model.solids import Colours, Floats, Material, Mesh, Part, Voxels, cell_of, channels, has_solids, to_linear
from .._model.tiles import Tile, TileMap
from .._render.blocks import block_shape, plain_colours
from .format import Format, check_has_depth, one_file
from .image import png
from .meshes import SWAP

_MOST_NODES = 1 << 20
_MOST_FACES = 1 << 21  # in one mesh
_VERTICES, _INDICES, _FLOAT, _UNSIGNED = 34962, 34963, 5126, 5125


class _Document:
    def __init__(self) -> None:
        self.lists: dict[str, list[Any]] = defaultdict(list)
        self.binary = bytearray()
        self.textures: dict[int, int] = {}  # by identity, since equal textures are read as one array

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

    def material(self, material: Material) -> int:
        surface: dict[str, Any] = {
            "baseColorFactor": material.colour,
            "metallicFactor": material.metallic,
            "roughnessFactor": material.roughness,
        }
        if material.texture is not None:
            if (key := id(material.texture)) not in self.textures:
                picture = {"bufferView": self.view(png(Image.fromarray(material.texture))), "mimeType": "image/png"}
                self.textures[key] = self.add("textures", {"source": self.add("images", picture)})
            surface["baseColorTexture"] = {"index": self.textures[key]}
        entry = {
            "pbrMetallicRoughness": surface,
            "alphaMode": material.alpha_mode,
            "doubleSided": material.double_sided,
        }
        known = self.lists["materials"]
        return known.index(entry) if entry in known else self.add("materials", entry)

    def mesh(self, name: str, parts: Sequence[Part]) -> int:
        primitives = []
        for part in parts:
            arrays = {
                "POSITION": part.points[:, SWAP],
                "NORMAL": part.normals[:, SWAP],
                "COLOR_0": part.colours,
                "TEXCOORD_0": part.uv,
            }
            attributes = {key: self.accessor(array) for key, array in arrays.items() if array is not None}
            indices, material = self.accessor(part.triangles.ravel()), self.material(part.material)
            primitives.append({"attributes": attributes, "indices": indices, "material": material})
        return self.add("meshes", {"name": name, "primitives": primitives})

    def packed(self) -> bytes:
        children = list(range(len(self.lists["nodes"])))
        root = self.add("nodes", {"name": "map"} | ({"children": children} if children else {}))
        if self.binary:
            self.add("buffers", {"byteLength": len(self.binary)})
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


def _place_tiles(document: _Document, tilemap: TileMap) -> None:
    tiles, grid = tilemap.tiles, tilemap.grid.reshape(-1, *tilemap.grid.shape[-2:])
    if meshes := [tile._source for tile in tiles if isinstance(tile._source, Mesh)]:
        corner, size = cell_of(meshes)
    else:
        block = block_shape(tiles)
        corner, size = np.zeros(3), np.array(block[::-1]) / block[-1]
    foot, colours = size * [0.5, 0.5, 0], plain_colours(tiles)
    shared: dict[tuple[str, bool], int | None] = {}
    for number in np.unique(grid).tolist():
        tile, way = tiles[number], Orientation.numbered(tiles[number].orientation)
        if (key := (tile.name, way.mirrored)) not in shared:
            parts = [part._replace(points=part.points - foot) for part in _parts(tile, colours[number], corner, size)]
            name = tile.name + " mirrored" * way.mirrored
            shared[key] = document.mesh(name, list(map(_mirrored, parts)) if way.mirrored else parts) if parts else None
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


def _parts(tile: Tile, colour: np.uint32, corner: Floats, size: Floats) -> list[Part]:
    """With the cell's corner at the origin."""
    if isinstance(tile._source, Mesh):
        return [part._replace(points=part.points - corner) for part in tile._source.parts]
    block = tile._source.colours if isinstance(tile._source, Voxels) else np.full((1, 1, 1), colour)
    return _surface(block, size / block.shape[::-1])


def _mirrored(part: Part) -> Part:
    """Baked in, since engines disagree on a node with a negative scale."""
    flip = [-1, 1, 1]
    return part._replace(points=part.points * flip, normals=part.normals * flip, triangles=part.triangles[:, ::-1])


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
    return [Part(np.concatenate(points), triangles, np.concatenate(normals), shades.repeat(4, axis=0))]


FORMATS = {".glb": Format(write=one_file(write))}
