"""Reads a .glb's scene as one tile's mesh, with the transforms of its nodes applied."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._errors import BadInput, listing
from ..._model.solids import Floats, Material, Mesh, Part
from .asset import DAMAGE, SWAP, Asset, in_range
from .materials import Materials, Store, is_copied

_MOST_PLACED = 1 << 24  # vertices and indices in a tile set; nodes that share a mesh multiply it
_LEAST_COST = 64  # of a node or a primitive, in vertices
_NUMBERS_A_VERTEX = 16  # a vertex with more counts as several
_DECODED = {"KHR_mesh_quantization", "EXT_texture_webp"}
_WIDTHS = {"POSITION": [3], "NORMAL": [3], "TANGENT": [4], "TEXCOORD": [2], "COLOR": [3, 4]}
_TRIANGLES, _STRIP, _FAN = 4, 5, 6


class MeshReader:
    """Reads the meshes of one tile set, which share limits and equal images."""

    def __init__(self) -> None:
        self._spare, self._store = _MOST_PLACED, Store()

    def __call__(self, path: Path) -> Mesh:
        try:
            with np.errstate(all="ignore"):  # what overflows is refused as out of range
                return self._read(Asset(path))
        except BadInput:
            raise
        except DAMAGE as error:
            raise BadInput(f"it is damaged ({error!r:.80}). Export it again from your editor.") from None

    def _read(self, asset: Asset) -> Mesh:
        required = set(asset.json.get("extensionsRequired", ())) - _DECODED
        if strange := sorted(name for name in required if not is_copied(name)):
            raise BadInput(f"it needs {listing(strange)}. Export it without compression or extensions.")
        materials, parts = Materials(asset, self._store), []
        for node, matrix in _nodes(asset):
            self._spend(_LEAST_COST)
            mesh = asset.entry("meshes", node["mesh"]) if "mesh" in node else {"primitives": []}
            for primitive in mesh["primitives"]:
                self._spend(_LEAST_COST)
                if primitive.get("mode", _TRIANGLES) < _TRIANGLES or "POSITION" not in primitive["attributes"]:
                    continue
                arrays = self._vertices(asset, primitive, node.get("weights", mesh.get("weights", ())))
                triangles = _triangles(asset, primitive, len(arrays["POSITION"]))
                self._spend(triangles.size)
                if len(triangles):
                    material = materials.get(primitive["material"]) if "material" in primitive else Material()
                    # A skinned mesh follows its joints, not its node.
                    parts.append(_part(arrays, triangles, material, np.eye(4) if "skin" in node else matrix))
        if asset.json.get("meshes") and not parts:
            raise BadInput("its scene shows no triangles. Export a mesh with faces, or give the tile no art.")
        return Mesh(tuple(parts))

    def _vertices(self, asset: Asset, primitive: dict[str, Any], weights: list[float]) -> dict[str, Floats]:
        """The attributes that are kept, with morph targets at their weights."""
        arrays, count = {}, len(asset.accessor(primitive["attributes"]["POSITION"]))
        for name, index in primitive["attributes"].items():
            if widths := _WIDTHS.get(name.partition("_")[0]):
                arrays[name] = asset.accessor(index)
                if len(arrays[name]) != count or arrays[name].shape[1] not in widths:
                    raise ValueError(f"{name} has the wrong size")
        self._spend(max(count, sum(array.size for array in arrays.values()) // _NUMBERS_A_VERTEX))
        arrays = {name: array.astype(np.float64) for name, array in arrays.items()}
        for weight, target in zip(weights, primitive.get("targets", ()), strict=False):
            self._spend(_LEAST_COST)
            for name in target.keys() & arrays.keys() if weight else ():
                self._spend(count)
                change = asset.accessor(target[name])
                arrays[name][:, : change.shape[1]] += float(weight) * change
        return {name: in_range(array) for name, array in arrays.items()}

    def _spend(self, items: int) -> None:
        self._spare -= items
        if self._spare < 0:
            raise BadInput(f"the tiles have over {_MOST_PLACED:,} vertices and indices in all. Simplify the meshes.")


def _nodes(asset: Asset) -> Iterator[tuple[dict[str, Any], Floats]]:
    """Those of the default scene, each with its transform to the scene's space."""
    if asset.json.get("scenes"):
        roots = asset.entry("scenes", asset.json.get("scene", 0)).get("nodes", [])
    else:
        nodes = asset.json.get("nodes", [])
        roots = sorted(set(range(len(nodes))) - {child for node in nodes for child in node.get("children", ())})
    seen, identity = set(), np.eye(4)
    waiting = [(index, identity) for index in reversed(roots)]
    while waiting:
        index, above = waiting.pop()
        if index in seen:
            raise ValueError(f"node {index} is in the scene twice")
        seen.add(index)
        node = asset.entry("nodes", index)
        matrix = in_range(above @ _transform(node))
        yield node, matrix
        waiting += [(child, matrix) for child in reversed(node.get("children", []))]


def _transform(node: dict[str, Any]) -> Floats:
    if "matrix" in node:
        return np.array(node["matrix"], float).reshape(4, 4).T
    quaternion = np.array(node.get("rotation", [0, 0, 0, 1]), float)
    x, y, z, w = quaternion / np.linalg.norm(quaternion)
    cross, matrix = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]]), np.eye(4)
    matrix[:3, :3] = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) * np.array(node.get("scale", [1, 1, 1]), float)
    matrix[:3, 3] = node.get("translation", [0, 0, 0])
    return matrix


def _triangles(asset: Asset, primitive: dict[str, Any], vertices: int) -> NDArray[np.int64]:
    if "indices" in primitive:
        indices = asset.accessor(primitive["indices"]).astype(np.int64, casting="safe").squeeze(axis=1)
    else:
        indices = np.arange(vertices)
    if not ((indices >= 0) & (indices < vertices)).all():
        raise ValueError("a triangle has no vertex")
    mode, at = primitive.get("mode", _TRIANGLES), np.arange(len(indices) - 2)
    if mode == _STRIP:
        return indices[np.stack([at, at + 1 + at % 2, at + 2 - at % 2], axis=1)]
    if mode == _FAN:
        return indices[np.stack([at + 1, at + 2, np.zeros_like(at)], axis=1)]
    return indices.reshape(-1, 3)


def _part(arrays: dict[str, Floats], triangles: NDArray[np.int64], material: Material, matrix: Floats) -> Part:
    points = arrays.pop("POSITION")[:, SWAP]
    normals = arrays.pop("NORMAL")[:, SWAP] if "NORMAL" in arrays else None
    tangents = arrays.pop("TANGENT")[:, [*SWAP, 3]] if "TANGENT" in arrays else None
    part = Part(points, triangles, normals, tangents, arrays, material)
    part = part.transformed(matrix[np.ix_(SWAP, SWAP)]).moved(matrix[SWAP, 3])
    in_range(part.points)
    return part
