"""Small Tiled files, drawn by the tests."""

import base64
import gzip
import importlib
import os
import subprocess
import sys
import zlib

import numpy as np
from PIL import Image
from programs import program

SHEET = '<tileset firstgid="1" name="land" tilewidth="8" tileheight="8"><image source="land.png"/>{}</tileset>'
LAND = SHEET.format("")
CELLS = np.array([[1, 2, 1, 1], [3, 4, 1, 2], [1, 1, 3, 4], [1, 1, 1, 1]])


def noise(height, width, alphas=(255,)):
    random = np.random.default_rng(height * width)
    pixels = random.integers(0, 256, (height, width, 4), np.uint8)
    pixels[..., 3] = random.choice(alphas, (height, width))
    return pixels


def packed(raw, compression):
    if compression == "zstd":
        raw = importlib.import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd").compress(
            raw
        )
    elif compression:
        raw = {"zlib": zlib, "gzip": gzip}[compression].compress(raw)
    return f'<data encoding="base64" compression="{compression}">{base64.b64encode(raw).decode()}</data>'


def csv(cells):
    return ",".join(map(str, np.ravel(cells)))


def layer(cells=CELLS, name="Ground", more="", data=None):
    data = data or f'<data encoding="csv">{csv(cells)}</data>'
    return f'<layer name="{name}" width="{len(cells[0])}" height="{len(cells)}" {more}>{data}</layer>'


def tmx(layers=None, sheets=LAND, **given):
    header = {"orientation": "orthogonal", "width": 4, "height": 4, "tilewidth": 8, "tileheight": 8} | given
    attributes = " ".join(f'{key}="{value}"' for key, value in header.items())
    return f'<map version="1.8" {attributes}>{sheets}{layer() if layers is None else layers}</map>'


def run(name, *words):
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    subprocess.run([program(name), *words], check=True, capture_output=True, env=environment)


def pixels_of(path):
    with Image.open(path) as image:
        return np.array(image.convert("RGBA"))


def drawn_by_tiled(path):
    run("tmxrasterizer", "--no-smoothing", path, "theirs.png")
    return pixels_of("theirs.png")
