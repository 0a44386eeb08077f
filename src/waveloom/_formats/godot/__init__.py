"""Godot 4 scenes: a TileMapLayer for each layer, their tile set, and an atlas beside the scene."""

from ..format import Format
from .writing import write

__all__ = ["FORMATS", "write"]

FORMATS = {".tscn": Format(write=write)}
