"""LDtk projects: learn from their levels, and save a copy of the project with new ones."""

from ..format import Format, Levels
from .reading import read, read_added, read_levels
from .repainting import repaint
from .writing import Copy, write

FORMATS = {
    ".ldtk": Format(read, write, choices=("layers",), levels=Levels(read_levels, read_added, Copy), repaint=repaint)
}
