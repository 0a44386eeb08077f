"""A folder of tile images."""

from pathlib import Path

from .._errors import BadInput, within
from .._model.limits import MAX_TILES
from .._model.tileset import Declared, TileSet
from .image import SUFFIXES, read_pixels


def read_tileset(folder: Path) -> TileSet:
    """Each image is a tile named after its file. Hidden files, such as a Mac's `._` ones, are not."""
    paths = [path for path in folder.iterdir() if path.suffix.lower() in SUFFIXES and not path.name.startswith(".")]
    if not 0 < len(paths) <= MAX_TILES:
        raise BadInput(f"it holds {len(paths):,} images. Put one in it for each tile, up to {MAX_TILES:,}.")
    tiles = []
    for path in sorted(paths, key=lambda path: path.name):
        with within(path.name):
            tiles.append(Declared(path.stem, art={0: read_pixels(path)}))
    return TileSet(tiles, symmetry=1)
