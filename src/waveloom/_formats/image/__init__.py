"""Pictures: each colour is a tile, or each cell of a grid."""

from ..format import Format, one_file
from .cutting import read_cells
from .grids import plain_tile_size
from .pixels import SUFFIXES, Pictures, read_picture, read_pixels
from .reading import colour_tile, grey_levels, greys, read, recognise, sample_of_pixels, with_fewer_colours
from .writing import Cell, Painter, animation, check_picture_size, is_isometric, picture_of, png, write

__all__ = [
    "FORMATS",
    "SUFFIXES",
    "Cell",
    "Painter",
    "Pictures",
    "animation",
    "check_picture_size",
    "colour_tile",
    "grey_levels",
    "greys",
    "is_isometric",
    "picture_of",
    "plain_tile_size",
    "png",
    "read_cells",
    "read_picture",
    "read_pixels",
    "recognise",
    "sample_of_pixels",
    "with_fewer_colours",
]

FORMATS = dict.fromkeys(SUFFIXES, Format(read, choices=("tile_size",)))
FORMATS[".png"] = FORMATS[".png"]._replace(write=one_file(write))
