"""MagicaVoxel's .vox. Its y runs away from the viewer and ours towards them, so y is flipped both ways."""

from ..format import Format, one_file
from .reading import read, read_voxels
from .writing import spell, write

__all__ = ["FORMATS", "read_voxels", "write"]

FORMATS = {".vox": Format(read, one_file(write), spell)}
