"""Who neighbours whom, and how things turn."""

from .box import Box
from .orientation import AS_DRAWN, ORIENTATIONS, Orientation
from .topology import Grid, Position, Stagger, opposite, side_names

__all__ = ["AS_DRAWN", "ORIENTATIONS", "Box", "Grid", "Orientation", "Position", "Stagger", "opposite", "side_names"]
