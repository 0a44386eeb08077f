"""The bodies of 3D tiles, as drawn. As in a map, x runs right, y towards the front and z up."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .tiles import Pixels, Tile

Colours = NDArray[np.uint32]  # 0xRRGGBBAA, or 0 for nothing
Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Voxels:
    colours: Colours  # [z, y, x]


class Material(NamedTuple):
    colour: tuple[float, ...] = (1.0, 1.0, 1.0, 1.0)  # linear RGBA
    texture: Pixels | None = None
    metallic: float = 0.0
    roughness: float = 1.0
    alpha_mode: str = "OPAQUE"
    double_sided: bool = False


class Part(NamedTuple):
    """Triangles of one material."""

    points: Floats  # [vertex, xyz]
    triangles: NDArray[np.int64]  # anticlockwise, seen from outside
    normals: Floats
    colours: Floats | None = None  # [vertex, linear RGBA]
    uv: Floats | None = None  # from the texture's top left
    material: Material = Material()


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
