"""Orientations as Tiled and Godot store them: a tile is transposed, then flipped along each axis."""

from .._grid import AS_DRAWN, ORIENTATIONS, Orientation


def flip_flags(h: int, v: int, d: int) -> tuple[int, ...]:
    """By orientation, given the bits that flip horizontally, flip vertically and transpose."""
    return 0, d | v, h | v, d | h, h, d | h | v, v, d


def undoing(way: Orientation) -> Orientation:
    return next(other for other in ORIENTATIONS if way.then(other) == AS_DRAWN)
