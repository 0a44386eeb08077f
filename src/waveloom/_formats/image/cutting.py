"""Pictures that are grids of tiles: a screenshot as a sample, or a sheet as a tile set."""

import hashlib

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ..._errors import BadInput, listing
from ..._model.limits import MAX_TILES
from ..._model.names import colour_name
from ..._model.tiles import Pixels, Sample, Tile
from ..._model.tileset import Declared, TileSet, check_tile_count
from ..format import Reading, check_cell_count, warn
from .grids import plain_tile_size

Cells = NDArray[np.uint8]  # [row, column, y, x, RGBA]

_USUAL_GAPS = (0, 0), (0, 1), (1, 1), (0, 2), (1, 2), (2, 2)  # margin and spacing
_MOSTLY_UNIQUE = 0.9
_UNIQUE_ADVICE = (
    "Check --tile-size and --tile-margin, and use a PNG that was never a JPEG. For a tile set, add --sheet."
)


def cut(pixels: Pixels, size: tuple[int, ...], margin: int = 0, spacing: int = 0) -> Cells | None:
    """None if the tiles do not fill the picture. Its far edges may lack the margin, or end with a spacing."""
    if not _divides(pixels, size, margin, spacing):
        return None
    width, height = size
    windows = sliding_window_view(pixels[margin:, margin:], (height, width, 4))
    return windows[:: height + spacing, :: width + spacing, 0]


def _divides(pixels: Pixels, size: tuple[int, ...], margin: int, spacing: int) -> bool:
    return all(
        length >= margin + side and (length - margin - side) % (side + spacing) in (0, margin, spacing)
        for length, side in zip(pixels.shape[1::-1], size, strict=True)
    )


def distinct_cells(cells: Cells) -> tuple[Pixels, NDArray[np.intp]]:
    """Each different cell, and which of them lies at each [row, column]."""
    flat = np.ascontiguousarray(cells).reshape(cells.shape[0] * cells.shape[1], -1)
    distinct, which = np.unique(flat.view(f"V{flat.shape[1]}")[:, 0], return_inverse=True)
    return distinct.view(np.uint8).reshape(-1, *cells.shape[2:]), which.reshape(cells.shape[:2])


def tile_of_art(art: Pixels) -> Tile:
    """Named by its colour if it has one, or else by a digest, so that it has one name in every picture."""
    if (art == art[0, 0]).all():
        return Tile(colour_name(int.from_bytes(art[0, 0].tobytes())), art=art)
    return Tile("t" + hashlib.sha256(art.tobytes()).hexdigest()[:10], art=art)


def read_cells(pixels: Pixels, size: tuple[int, ...], reading: Reading) -> Sample | TileSet:
    cells = cut(pixels, size, reading.tile_margin, reading.tile_spacing)
    if cells is None:
        raise _misfit(pixels, size, reading.tile_margin, reading.tile_spacing)
    check_cell_count(cells.shape[0] * cells.shape[1], reading)
    arts, which = distinct_cells(cells)
    if reading.sheet:
        return _sheet(arts, which)
    if len(arts) > MAX_TILES:
        raise BadInput(f"it has {len(arts):,} different tiles; the limit is {MAX_TILES:,}. {_UNIQUE_ADVICE}")
    side = None if reading.tile_margin or reading.tile_spacing else _plain_size(pixels)
    if side and any(length % side for length in size):
        warn(f"The picture looks like a grid of {side}x{side} tiles. If it was saved enlarged, use --tile-size {side}.")
    elif len(arts) > _MOSTLY_UNIQUE * which.size:
        warn("Hardly any two cells of the picture are the same. %s", _UNIQUE_ADVICE)
    return Sample(which, lambda label: tile_of_art(arts[label]), is_scene=True)


def _sheet(arts: Pixels, which: NDArray[np.intp]) -> TileSet:
    """Tiles are numbered by their cells, as Tiled numbers them. Empty cells and repeats are left out."""
    _, firsts = np.unique(which, return_index=True)
    drawn = np.flatnonzero(arts.any(axis=(1, 2, 3)))
    if not drawn.size:
        raise BadInput("all its cells are transparent. Give a sheet with tiles on it.")
    check_tile_count(drawn.size)
    in_order = drawn[firsts[drawn].argsort()]
    return TileSet([Declared(str(firsts[kind]), art={0: arts[kind]}) for kind in in_order], symmetry=1)


def _plain_size(pixels: Pixels) -> int | None:
    return plain_tile_size(np.ascontiguousarray(pixels).view(np.uint32)[..., 0])


def _misfit(pixels: Pixels, size: tuple[int, ...], margin: int, spacing: int) -> BadInput:
    cause = f"its {pixels.shape[1]}x{pixels.shape[0]} pixels are not a whole number of {size[0]}x{size[1]} tiles"
    if margin or spacing:
        cause += f" with a margin of {margin} and a spacing of {spacing}"
    if plain := _plain_size(pixels):
        return BadInput(f"{cause}. It looks like a grid of {plain}x{plain} tiles. Try --tile-size {plain} alone.")
    for gaps in _USUAL_GAPS:
        if _divides(pixels, size, *gaps):
            return BadInput(f"{cause}. They would fit with --tile-margin {gaps[0]} and --tile-spacing {gaps[1]}.")
    sides = [side for side in range(4, 257) if _divides(pixels, (side, side), margin, spacing)]
    nearest = sorted(sorted(sides, key=lambda side: abs(side - size[0]))[:3])
    fitting = f" Tiles of {listing(nearest, last='or')} would fit." if nearest else ""
    return BadInput(f"{cause}.{fitting} Check --tile-size, --tile-margin and --tile-spacing, or crop it.")
