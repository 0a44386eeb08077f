"""LDtk projects: learn from one level, and save a copy of the project with a new one."""

from ..format import Format
from .reading import read
from .writing import write

FORMATS = {".ldtk": Format(read, write, choices=("layers", "level"))}
