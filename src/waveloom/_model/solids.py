"""The bodies of 3D tiles, as drawn. As in a map, x runs right, y towards the front and z up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .tiles import Pixels, Tile

Colours = NDArray[np.uint32]  # 0xRRGGBBAA, or 0 for nothing
Floats = NDArray[np.float64]
Wrap = Literal["repeat", "clamp", "mirror"]


@dataclass(frozen=True, eq=False)
class Voxels:
    colours: Colours  # [z, y, x]


@dataclass(frozen=True, eq=False)
class Resource:
    """A glTF material, texture, sampler or image. It holds those that it refers to, in place of their indices."""

    kind: str
    entry: dict[str, Any]
    content: bytes = b""  # an image's file
    used: frozenset[str] = frozenset()  # extensions
    required: frozenset[str] = frozenset()


class Texture(NamedTuple):
    pixels: Pixels
    coordinates: str  # the attribute that holds them
    matrix: Floats  # `matrix @ uv + offset` runs from 0 to 1, from the top left
    offset: Floats
    wraps: tuple[Wrap, Wrap]


class Material(NamedTuple):
    """The resource is what is saved, and the rest is what pictures show of it."""

    resource: Resource | None = None
    colour: tuple[float, ...] = (1.0, 1.0, 1.0, 1.0)  # linear RGBA
    texture: Texture | None = None
    cutoff: float = 0.0  # the least alpha that shows


class Part(NamedTuple):
    """Triangles of one material."""

    points: Floats  # [vertex, xyz]
    triangles: NDArray[np.int64]  # anticlockwise, seen from outside
    normals: Floats | None  # without them, shading is flat
    tangents: Floats | None  # [vertex, xyz and handedness]
    attributes: Mapping[str, Floats]  # linear colours and texture coordinates, by their names in glTF
    material: Material

    def moved(self, offset: Floats) -> "Part":
        return self._replace(points=self.points + offset)

    def transformed(self, matrix: Floats) -> "Part":
        """By a 3×3 matrix. One that mirrors also reverses the winding and the tangents' handedness."""
        sign = -1 if np.linalg.det(matrix) < 0 else 1
        part = self._replace(points=self.points @ matrix.T, triangles=self.triangles[:, ::sign])
        if self.normals is not None:
            # Unlike the inverse, cofactors exist for a scale of 0.
            cofactors = np.cross(matrix[[1, 2, 0]], matrix[[2, 0, 1]])
            part = part._replace(normals=_unit(sign * self.normals @ cofactors.T))
        if self.tangents is not None:
            along, handedness = self.tangents[:, :3] @ matrix.T, self.tangents[:, 3:] * sign
            part = part._replace(tangents=np.hstack([_unit(along), handedness]))
        return part


@dataclass(frozen=True, eq=False)
class Mesh:
    parts: tuple[Part, ...]


Solid = Voxels | Mesh


class Cell(NamedTuple):
    """The box that a set's meshes are modelled in."""

    corner: Floats
    size: Floats


def has_solids(tiles: Sequence[Tile]) -> bool:
    return any(isinstance(tile._source, Solid) for tile in tiles)


def cell_of(meshes: Sequence[Mesh]) -> Cell:
    """Square, with the footprint that at least half of the meshes stay within, and as high as they reach."""
    points = [np.concatenate([part.points for part in mesh.parts]) for mesh in dict.fromkeys(meshes) if mesh.parts]
    if not points:
        return Cell(np.zeros(3), np.ones(3))
    lows, highs = np.sort([some.min(axis=0) for some in points], 0), np.sort([some.max(axis=0) for some in points], 0)
    low, high = lows[(len(points) - 1) // 2, :2], highs[len(points) // 2, :2]
    side = float((high - low).max()) or 1.0
    height = float(highs[-1, 2] - lows[0, 2]) or side
    return Cell(np.append((low + high - side) / 2, lows[0, 2]), np.array([side, side, height]))


def _unit(vectors: Floats) -> Floats:
    """One with no length points up."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.where(lengths > 0, vectors / np.where(lengths > 0, lengths, 1), [0, 0, 1])


def channels(colours: Colours) -> Pixels:
    return colours.astype(">u4", order="C")[..., None].view(np.uint8)


def opaque(pixels: Pixels) -> Colours:
    """A voxel is there or not."""
    packed = np.ascontiguousarray(pixels).view(">u4")[..., 0]
    return np.where(pixels[..., 3] > 0, packed | 255, 0).astype(np.uint32)


def to_linear(shares: Floats) -> Floats:
    return np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)


def from_linear(shares: Floats) -> Floats:
    return np.where(shares <= 0.0031308, shares * 12.92, 1.055 * shares ** (1 / 2.4) - 0.055)
