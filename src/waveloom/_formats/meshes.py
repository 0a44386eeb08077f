"""Reads a .glb as one tile's mesh. glTF's y is up and its z runs to the front, so those two are swapped."""

import io
import json
import struct
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np

from .._errors import BadInput, extra, listing, within
from .._model.limits import MAX_FILE_BYTES, MAX_PIXELS
from .._model.solids import Material, Mesh, Part
from .._model.tiles import Pixels
from .files import checked
from .image import Pictures, png, read_picture

SWAP = [0, 2, 1]
_MOST_ITEMS = 1 << 22  # in all of a tile's accessors
_MOST_PLACED = 1 << 24  # nodes that share a mesh multiply it
_UNDERSTOOD = {"KHR_texture_transform", "KHR_materials_unlit", "KHR_mesh_quantization"}


class MeshReader:
    """Reads the meshes of one tile set, which share limits. Equal textures are decoded once."""

    def __init__(self) -> None:
        self._items, self._pictures, self._textures = 0, Pictures(), dict[bytes, Pixels]()

    def __call__(self, path: Path) -> Mesh:
        with extra("mesh", "reading a mesh"):
            import trimesh
        content = checked(path).read_bytes()
        if content[:8] != b"glTF\2\0\0\0":
            raise BadInput("it is not a binary glTF 2 file. Export it from your editor as .glb.")
        try:
            beside = _files_beside(path, json.loads(content[20 : 20 + struct.unpack_from("<I", content, 12)[0]]))
            with warnings.catch_warnings(action="ignore"):
                scene = trimesh.load(io.BytesIO(content), "glb", resolver=beside, force="scene", process=False)
                placed = [(scene.geometry[name], way) for way, name in map(scene.graph.get, scene.graph.nodes_geometry)]
                placed = [(mesh, way) for mesh, way in placed if len(getattr(mesh, "faces", ()))]
                self._count(sum(len(mesh.vertices) + mesh.faces.size for mesh, _ in placed))
                return Mesh(tuple(_part(mesh, way, self._texture) for mesh, way in placed))
        except BadInput:
            raise
        except Exception as error:  # trimesh has no error of its own
            raise BadInput(f"it is damaged ({error!r:.80}). Export it again from your editor.") from None

    def _count(self, items: int) -> None:
        self._items += items
        if self._items > _MOST_PLACED:
            raise BadInput(f"the tiles have over {_MOST_PLACED:,} vertices and indices in all. Simplify the meshes.")

    def _texture(self, image: Any) -> Pixels:
        """trimesh opens a texture of any kind and size without decoding it, unless it converts the material."""
        content = image.fp.getvalue() if getattr(image, "fp", None) else png(image)
        if content not in self._textures:
            with within("its texture"):
                self._textures[content] = np.asarray(read_picture(io.BytesIO(content), MAX_PIXELS).convert("RGBA"))
            self._pictures.count(image.height, image.width)
        return self._textures[content]


def _files_beside(path: Path, document: Any) -> dict[str, bytes]:
    """Also refuses what trimesh would drop in silence, or allocate without a bound."""
    if strange := sorted(set(document.get("extensionsRequired", ())) - _UNDERSTOOD):
        raise BadInput(f"it needs {listing(strange)}. Export it without compression or extensions.")
    counts = [abs(accessor["count"]) for accessor in document.get("accessors", ())]
    primitives = [primitive for mesh in document.get("meshes", ()) for primitive in mesh["primitives"]]
    used = (use for one in primitives for use in (*one["attributes"].values(), one.get("indices")) if use is not None)
    viewed = sum(abs(view["byteLength"]) for view in document.get("bufferViews", ()))
    # Each use of an accessor, and each view of a buffer, is a copy.
    if sum(counts) > _MOST_ITEMS or sum(counts[use] for use in used) > _MOST_PLACED or viewed > MAX_FILE_BYTES:
        raise BadInput(f"it has over {_MOST_ITEMS:,} vertices and indices. Simplify the mesh.")
    files, spare = dict[str, bytes](), MAX_FILE_BYTES
    for kind in "images", "buffers":
        for entry in document.get(kind, ()):
            if not (uri := entry.get("uri", "data:")).startswith("data:") and uri not in files:
                with within(uri):
                    files[uri] = checked(path.parent / unquote(uri), spare).read_bytes()
                    spare -= len(files[uri])
                    if kind == "images":
                        read_picture(io.BytesIO(files[uri]), MAX_PIXELS)
    return files


def _part(mesh: Any, transform: Any, pixels_of: Callable[[Any], Pixels]) -> Part:
    linear, visual = transform[:3, :3], mesh.visual
    points = (np.asarray(mesh.vertices) @ linear.T + transform[:3, 3])[:, SWAP]
    triangles = np.array(mesh.faces, np.int64)[:, :: -1 if np.linalg.det(linear) < 0 else 1]
    uv = None if getattr(visual, "uv", None) is None else np.array(visual.uv) * [1, -1] + [0, 1]
    given = visual.vertex_colors if visual.kind == "vertex" else getattr(visual, "vertex_attributes", {}).get("color")
    colours = None
    if given is not None:
        colours = np.ones((len(points), 4))
        colours[:, : given.shape[1]] = given / (np.iinfo(given.dtype).max if given.dtype.kind == "u" else 1)
    numbers = [array for array in (points, uv, colours) if array is not None]
    if not all(len(array) == len(points) and (abs(array) < 1e9).all() for array in numbers):
        raise ValueError("a vertex is missing or out of range")
    if not 0 <= triangles.min() <= triangles.max() < len(points):
        raise ValueError("a triangle has no vertex")
    normals = (np.asarray(mesh.vertex_normals) @ np.linalg.pinv(linear))[:, SWAP]
    lengths = np.linalg.norm(normals, axis=1, keepdims=True)
    normals = np.where(np.isfinite(lengths) & (lengths > 0), normals / lengths, [0, 0, 1])
    material = getattr(visual, "material", None)
    image = None if uv is None else getattr(material, "baseColorTexture", None)
    return Part(
        points, triangles, normals, colours, uv, _material(material, None if image is None else pixels_of(image))
    )


def _material(given: Any, texture: Pixels | None) -> Material:
    if not hasattr(given, "baseColorFactor"):
        return Material()
    metallic, roughness = (1.0 if share is None else share for share in (given.metallicFactor, given.roughnessFactor))
    return Material(
        Material().colour if given.baseColorFactor is None else tuple((given.baseColorFactor / 255).tolist()),
        texture,
        float(metallic),
        float(roughness),
        given.alphaMode or "OPAQUE",
        bool(given.doubleSided),
    )
