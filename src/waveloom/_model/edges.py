"""Sockets from art, for a tile set that states no rules."""

import logging
from dataclasses import replace

import numpy as np

from .._errors import BadInput, listing
from .names import colour_name
from .solids import Mesh, Voxels
from .tiles import Pixels
from .tileset import Socket, TileSet


def edge_sockets(art: Pixels) -> tuple[Socket, ...]:
    """The outermost pixels, so that tiles join where their edges match."""
    colours, names = np.ascontiguousarray(art).view(">u4")[..., 0] * (art[..., 3] > 0), np.vectorize(colour_name)
    return tuple(names(edge) for edge in (colours[:, :1], colours[:, -1:], colours[:1], colours[-1:]))


def face_sockets(voxels: Voxels, dimensions: int) -> tuple[Socket, ...]:
    """The outermost voxels, so that tiles join where their faces match."""
    faces = [voxels.colours.take([end], axis) for axis in (2, 1, 0)[:dimensions] for end in (0, -1)]
    return tuple(map(np.vectorize(colour_name), faces))


def states_rules(tileset: TileSet) -> bool:
    return not tileset.joins_by_art or bool(tileset.pairs) or any(tile.sockets for tile in tileset.tiles)


def with_edge_rules(tileset: TileSet) -> TileSet:
    """A tile set that states no rules gets them from its art."""
    if states_rules(tileset):
        ends = {
            end for pair in (*tileset.pairs, *tileset.exceptions) if pair.touch for end in (pair.first, pair.second)
        }
        paired = ends | {end.rpartition(" ")[0] for end in ends}
        if alone := [repr(tile.name) for tile in tileset.tiles if not tile.sockets and tile.name not in paired]:
            logging.getLogger("waveloom").warning("No socket or neighbor lets %s into a map.", listing(alone))
        return tileset
    if meshes := [tile.name for tile in tileset.tiles if isinstance(tile.source, Mesh)]:
        raise BadInput(f"nothing says what may touch the mesh {meshes[0]!r}. Give the tiles sockets or neighbors.")
    if bodies := [tile.source for tile in tileset.tiles if isinstance(tile.source, Voxels)]:
        if len(bodies) < len(tileset.tiles):
            odd = [tile.name for tile in tileset.tiles if not isinstance(tile.source, Voxels)]
            raise BadInput(f"{odd[0]!r} has no faces to match. Give it a .vox file, even an empty one.")
        faces = zip(tileset.tiles, (face_sockets(body, tileset.dimensions) for body in bodies), strict=True)
        return replace(tileset, tiles=[replace(tile, sockets=sockets) for tile, sockets in faces])
    if tileset.dimensions == 3:
        raise BadInput("nothing says what may touch what. Give the tiles .vox art, sockets or neighbors.")
    if bare := [tile.name for tile in tileset.tiles if not tile.art]:
        raise BadInput(f"nothing says what may touch {bare[0]!r}. Give the tiles art, sockets or neighbors.")
    first = tileset.tiles[0]
    if odd := [tile.name for tile in tileset.tiles if tile.art[0].shape != first.art[0].shape]:
        raise BadInput(f"the art of {odd[0]!r} and {first.name!r} differs in size. Make all tiles one size.")
    return replace(tileset, tiles=[replace(tile, sockets=edge_sockets(tile.art[0])) for tile in tileset.tiles])
