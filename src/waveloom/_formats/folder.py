"""A folder of tile images or 3D models."""

import re
from pathlib import Path

from .._errors import BadInput, within
from .._model.limits import MAX_MAP_CELLS, MAX_TILES
from .._model.solids import Solid
from .._model.tileset import Declared, TileSet
from .image import SUFFIXES, Pictures

SOLID_SUFFIXES = (".vox", ".glb")


class SolidReader:
    """Reads the models of one tile set. A tiny file can span millions of voxels or vertices, so they share limits."""

    def __init__(self) -> None:
        from .gltf import MeshReader

        self._voxels, self._meshes = 0, MeshReader()

    def __call__(self, path: Path) -> Solid:
        from .vox import read_voxels

        if path.suffix.lower() != ".vox":
            return self._meshes(path)
        solid = read_voxels(path)
        self._voxels += solid.colours.size
        if self._voxels > MAX_MAP_CELLS // 8:  # each may have eight variants
            raise BadInput(f"the tiles span over {MAX_MAP_CELLS // 8:,} voxels in all. Use fewer or smaller ones.")
        return solid


def read_tileset(folder: Path) -> TileSet:
    """Each file is a tile named after it. Hidden files, such as a Mac's `._` ones, are not.

    Pictures beside models are their textures or previews.
    """
    files = sorted((path for path in folder.iterdir() if not path.name.startswith(".")), key=lambda path: path.name)
    models = [path for path in files if path.suffix.lower() in SOLID_SUFFIXES]
    paths = models or [path for path in files if path.suffix.lower() in SUFFIXES]
    if not 0 < len(paths) <= MAX_TILES:
        raise BadInput(f"it holds {len(paths):,} images or models. Put one in it for each tile, up to {MAX_TILES:,}.")
    tiles, read_solid, pictures = [], SolidReader(), Pictures()
    for path in paths:
        if re.search("[\ud800-\udfff]", path.name):
            raise BadInput(f"the name {path.name!a} is not UTF-8 text. Rename the file.")
        if models:
            with within(path.name):
                tiles.append(Declared(path.stem, source=read_solid(path)))
        else:
            tiles.append(Declared(path.stem, art={0: pictures.get(path)}))
    return TileSet(tiles, dimensions=3) if models else TileSet(tiles, symmetry=1)
