"""Who neighbours whom, and how things turn."""

from .box import Box
from .hexagons import FLAT_TOPS, HEX_ORIENTATIONS, POINTY_TOPS, has_turned_hexagons
from .orientation import AS_DRAWN, ORIENTATIONS, Orientation
from .topology import Grid, Position, Stagger, opposite, side_names

__all__ = [
    "AS_DRAWN",
    "FLAT_TOPS",
    "HEX_ORIENTATIONS",
    "ORIENTATIONS",
    "POINTY_TOPS",
    "Box",
    "Grid",
    "Orientation",
    "Position",
    "Stagger",
    "has_turned_hexagons",
    "opposite",
    "side_names",
]
