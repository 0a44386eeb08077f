"""The tiles' bodies, for the page's 3D view. Its frame is right-handed: y runs towards the back, unlike a map's."""

import base64
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .._formats.gltf import cell_of_tiles, parts_of
from .._grid import Orientation
from .._model.solids import Floats, Part, Texture, channels, from_linear, has_solids, to_linear
from .._model.tiles import Tile
from .._render.blocks import plain_colours
from .frames import Record
from .looks import data_url

_TO_VIEW = np.diag([1.0, -1, 1])
_QUARTER_TURN = np.array([[0.0, -1, 0], [1, 0, 0], [0, 0, 1]])
_MIRROR = np.diag([-1.0, 1, 1])
_LARGEST_TEXTURE = 1024  # pixels


def bodies_of(tiles: Sequence[Tile]) -> Record:
    """A cell is 1 wide, 1 deep and `height` high. A body is a list of meshes, about the middle of its cell's floor.

    Each tile has its `body` and the `matrix` that turns it. If no tile has a body, each is a cube of its `color`.
    """
    colours = plain_colours(tiles)
    if not has_solids(tiles):
        return {"height": 1, "bodies": [], "textures": [], "tiles": [{"color": c} for c in channels(colours).tolist()]}
    corner, size = cell_of_tiles(tiles)
    numbers, bodies, textures = dict[str, int](), list[list[Record]](), dict[str, int]()
    for tile, colour in zip(tiles, colours, strict=True):
        if tile.name not in numbers:
            numbers[tile.name] = len(bodies)
            parts = [part.moved(-size * [0.5, 0.5, 0]) for part in parts_of(tile, colour, corner, size)]
            bodies.append([_mesh(part.transformed(_TO_VIEW / size[0]), textures) for part in parts])
    placed = [{"body": numbers[tile.name], "matrix": _matrix(tile).T.ravel().tolist()} for tile in tiles]
    return {"height": size[2] / size[0], "bodies": bodies, "textures": list(textures), "tiles": placed}


def _matrix(tile: Tile) -> Floats:
    way, matrix = Orientation.numbered(tile.orientation), np.eye(4)
    turned = np.linalg.matrix_power(_QUARTER_TURN, way.turns)
    matrix[:3, :3] = _MIRROR @ turned if way.mirrored else turned
    return matrix


def _mesh(part: Part, textures: dict[str, int]) -> Record:
    """Its texture is added to `textures`, and named by its place there."""
    light, texture = np.ones((len(part.points), 3)) * part.material.colour[:3], part.material.texture
    if (painted := part.attributes.get("COLOR_0")) is not None:
        light *= painted[:, :3]
    arrays = {"positions": part.points, "normals": part.normals, "colors": from_linear(light.clip(0, 1))}
    mesh: Record = {"indices": _packed(part.triangles, "<u4")}
    if texture is not None and texture.coordinates in part.attributes:
        arrays["texCoords"] = part.attributes[texture.coordinates] @ texture.matrix.T + texture.offset
        number = textures.setdefault(_tinted(texture, part.material.colour), len(textures))
        mesh |= {"texture": number, "wraps": texture.wraps}
    return mesh | {"attributes": {name: _packed(array, "<f4") for name, array in arrays.items() if array is not None}}


def _tinted(texture: Texture, colour: Sequence[float]) -> str:
    picture = Image.fromarray(texture.pixels)
    picture.thumbnail((_LARGEST_TEXTURE, _LARGEST_TEXTURE))
    levels = np.arange(256) / 255
    tables = [*(from_linear((to_linear(levels) * share).clip(0, 1)) for share in colour[:3]), levels]
    return data_url(picture.point(np.rint(255 * np.concatenate(tables)).astype(int).tolist()))


def _packed(array: NDArray[Any], kind: str) -> str:
    return base64.b64encode(array.astype(kind).tobytes()).decode()
