"""Who neighbours whom, and how things turn."""

from .orientation import AS_DRAWN, ORIENTATIONS, Orientation
from .topology import Grid, Position, Stagger, side_names

__all__ = ["AS_DRAWN", "ORIENTATIONS", "Grid", "Orientation", "Position", "Stagger", "side_names"]
