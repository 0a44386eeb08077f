"""Pictures as samples, maps and masks."""

import inspect
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ..._errors import BadInput, within
from ..._model.limits import MAX_TILES
from ..._model.names import colour_name
from ..._model.solids import channels, has_solids
from ..._model.tiles import Pixels, Sample, Tile
from ..._model.tileset import TileSet
from ..._render.stamps import stamps
from ..format import Reading, numbered_looks
from .cutting import cut, distinct_cells, read_cells
from .pixels import is_deep_grey, pixels_of, read_picture, read_pixels


def read(path: Path, reading: Reading) -> Sample | TileSet:
    if reading.tile_size:
        return read_cells(read_pixels(path), reading.tile_size, reading)
    image = read_picture(path, reading.most_cells)
    if is_deep_grey(image):
        return Sample(np.asarray(image), _deep_grey_tile, is_image=True)
    return sample_of_pixels(pixels_of(image))


def sample_of_pixels(pixels: Pixels) -> Sample:
    colours = np.ascontiguousarray(pixels).view(">u4")[..., 0] * (pixels[..., 3] > 0)
    return Sample(colours, colour_tile, is_image=True)


def colour_tile(colour: int) -> Tile:
    return Tile(colour_name(colour), art=np.array([[list(int(colour).to_bytes(4))]], np.uint8))


def _deep_grey_tile(grey: int) -> Tile:
    """Greys that eight bits cannot tell apart get names with sixteen."""
    tile = colour_tile((int(grey) >> 8 & 255) * 0x01010100 + 255)
    return tile if grey % 257 == 0 else replace(tile, name="#" + f"{grey:04x}" * 3)


def with_fewer_colours(samples: Sequence[Sample], colours: int) -> list[Sample]:
    """All samples share one palette. Transparency becomes all or nothing, and counts as a colour."""
    labels = [np.asarray(sample.labels, np.uint32).ravel() for sample in samples]
    for index, sample in enumerate(samples):
        if inspect.unwrap(sample.tile_of) is _deep_grey_tile:
            labels[index] = (labels[index] >> 8) * 0x01010100 + 255
    pixels = channels(np.concatenate(labels))
    if len(np.unique(pixels.view(np.uint32))) > colours:
        solid = pixels[:, 3] >= 128
        pixels[~solid] = 0
        if solid.any():
            reduced = Image.fromarray(pixels[None, solid, :3]).quantize(max(1, colours - (not solid.all())))
            pixels[solid] = np.asarray(reduced.convert("RGBA"))[0]
    parts = np.split(pixels, np.cumsum([len(part) for part in labels[:-1]]))
    return [
        replace(sample_of_pixels(part.reshape(*sample.labels.shape, 4)), origin=sample.origin)
        for sample, part in zip(samples, parts, strict=True)
    ]


def recognise(pixels: Pixels, tiles: Sequence[Tile], scale: int, reading: Reading) -> Sample:
    """The tiles that a picture of a map shows. It is laid out as maps are saved, or as the sample is."""
    if has_solids(tiles):
        raise BadInput("a picture hides parts of 3D tiles. Use the map as .json.")
    art = stamps(tiles)
    size = art.shape[2] * scale, art.shape[1] * scale
    gaps = dict.fromkeys([(0, 0), (reading.tile_margin * scale, reading.tile_spacing * scale)])
    layouts = [distinct_cells(cells) for gap in gaps if (cells := cut(pixels, size, *gap)) is not None]
    if not layouts:
        advice = "Check a picture with the --scale that it was saved with; draw one at scale 1."
        raise BadInput(f"it is not a whole number of {size[0]}x{size[1]} tiles. {advice}")
    numbers = numbered_looks(tiles, (stamp.repeat(scale, axis=0).repeat(scale, axis=1).tobytes() for stamp in art))
    arts, which = max(layouts, key=lambda layout: sum(cell.tobytes() in numbers for cell in layout[0][:MAX_TILES]))

    def tile_of(label: int) -> Tile:
        cell = arts[label]
        if cell.tobytes() in numbers:
            return tiles[numbers[cell.tobytes()]]
        if (cell == cell[0, 0]).all():
            return colour_tile(int.from_bytes(cell[0, 0].tobytes()))
        return Tile(f"picture {label}", art=cell)

    return Sample(which, tile_of)


def grey_levels(source: Path | NDArray[Any], dimensions: int) -> NDArray[np.int64]:
    """Of a picture or an array: 0 for black, transparent or false, up to 255 for white or 1."""
    if isinstance(source, Path) or (source.dtype == np.uint8 and source.shape[2:] in [(3,), (4,)] and source.size):
        with within(source if isinstance(source, Path) else ""):
            pixels = read_pixels(source) if isinstance(source, Path) else source
        grey, opacity = np.moveaxis(np.asarray(Image.fromarray(pixels).convert("LA")), -1, 0)
        levels = grey.astype(np.int64) * opacity // 255
    elif not (2 <= source.ndim <= dimensions and source.size and source.dtype.kind in "buif"):
        raise BadInput(f"an array of {source.dtype} with the shape {source.shape} is no image. Give numbers by [y, x].")
    else:
        levels = np.rint(np.nan_to_num(source * (1.0 if source.max() > 1 else 255.0)).clip(0, 255)).astype(np.int64)
    return np.asarray(levels)


def greys(source: Path | NDArray[Any], shape: tuple[int, ...]) -> NDArray[np.int64]:
    """Stretched over a map."""
    levels = grey_levels(source, len(shape))
    lengths = zip(levels.shape, shape[-levels.ndim :], strict=True)
    return np.broadcast_to(
        levels[np.ix_(*((2 * np.arange(to) + 1) * length // (2 * to) for length, to in lengths))], shape
    )
