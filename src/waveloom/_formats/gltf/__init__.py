"""Binary glTF: a tile's mesh is read from it, and a map is saved as it."""

from ..format import Format, one_file
from .reading import MeshReader
from .writing import cell_of_tiles, parts_of, write, write_kit

__all__ = ["FORMATS", "MeshReader", "cell_of_tiles", "parts_of", "write_kit"]

FORMATS = {".glb": Format(write=one_file(write))}
