"""The numbers in tile layers, in every encoding."""

import base64
import importlib
import sys
import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..._errors import BadInput, within
from ..._model.limits import MAX_MAP_CELLS
from .schema import Chunk, Layer, MapFile
from .syntax import AGAIN

Gids = NDArray[np.uint32]


def read_cells(saved: MapFile, layers: Sequence[Layer], most_cells: int) -> tuple[Gids, tuple[int, int]]:
    """[layer, y, x], and the position of its corner. An infinite map is cut to what is painted."""
    whole = {"x": 0, "y": 0, "width": saved.width, "height": saved.height}
    chunks: list[tuple[int, Chunk]] = [
        (number, chunk)
        for number, layer in enumerate(layers)
        for chunk in (layer.chunks if saved.infinite else [layer.model_copy(update=whole)])
    ]
    if not saved.infinite:
        _check_size(saved.width, saved.height, len(layers), most_cells)
    if (total := sum(max(chunk.width, 1) * max(chunk.height, 1) for _, chunk in chunks)) > MAX_MAP_CELLS:
        raise BadInput(f"its chunks have {total:,} cells, and the limit is {MAX_MAP_CELLS:,}. Crop the map.")
    parts = []
    for number, chunk in chunks:
        with within(f"layer {layers[number].name!r}" + f", chunk at ({chunk.x}, {chunk.y})" * saved.infinite):
            gids = _decoded(chunk, layers[number])
        if not saved.infinite:
            parts.append((number, 0, 0, gids))
        elif gids.any():
            xs, ys = (np.flatnonzero(gids.any(axis)).tolist() for axis in (0, 1))
            parts.append((number, chunk.x + xs[0], chunk.y + ys[0], gids[ys[0] : ys[-1] + 1, xs[0] : xs[-1] + 1]))
    if not parts:
        raise BadInput("it is an infinite map with nothing on it. Paint some tiles in Tiled.")
    left, top = min(x for _, x, _, _ in parts), min(y for _, _, y, _ in parts)
    width = max(x + gids.shape[1] for _, x, _, gids in parts) - left
    height = max(y + gids.shape[0] for _, _, y, gids in parts) - top
    _check_size(width, height, len(layers), most_cells)
    cells = np.zeros((len(layers), height, width), np.uint32)
    for number, x, y, gids in parts:
        cells[number, y - top :, x - left :][: gids.shape[0], : gids.shape[1]] = gids
    return cells, (left, top)


def _check_size(width: int, height: int, layers: int, most_cells: int) -> None:
    if not 0 < width * height <= most_cells:
        raise BadInput(f"it spans {width}x{height} cells, and must have from 1 to {most_cells:,}. Resize it in Tiled.")
    if width * height * layers > MAX_MAP_CELLS:
        raise BadInput(f"its {layers:,} layers have over {MAX_MAP_CELLS:,} cells in all. Choose some with --layers.")


def _decoded(chunk: Chunk, layer: Layer) -> Gids:
    count, data = chunk.width * chunk.height, chunk.data
    try:
        if isinstance(data, str) and layer.encoding == "base64":
            gids = np.frombuffer(_unpacked(base64.b64decode(data), layer.compression, 4 * count + 4), "<u4")
        else:
            fields = data.strip().rstrip(",").split(",", count) if isinstance(data, str) else data
            gids = np.fromiter((int(field) for field in fields[:count] if field != ""), np.uint32)
            gids = np.append(gids, np.zeros(int(len(fields) > count), np.uint32))
    except (ValueError, TypeError, LookupError, OverflowError, zlib.error) as error:
        raise BadInput(f"its data is damaged ({str(error)[:80]}). {AGAIN}") from None
    if len(gids) != count:
        found = "more" if len(gids) > count else f"{len(gids):,}"
        raise BadInput(f"it should have {chunk.width}x{chunk.height} cells, but has {found}. {AGAIN}")
    return gids.reshape(chunk.height, chunk.width)


def _unpacked(packed: bytes, compression: str | None, most_bytes: int) -> bytes:
    if not compression:
        return packed
    if compression != "zstd":
        return zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(packed, most_bytes)  # either header
    zstd = importlib.import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
    try:
        return bytes(zstd.ZstdDecompressor().decompress(packed, most_bytes))
    except zstd.ZstdError as error:
        raise ValueError(error) from None
