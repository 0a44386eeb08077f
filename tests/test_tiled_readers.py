"""Written maps, as the libraries that games use read them."""

from pathlib import Path

import numpy as np
import pytest
import pytiled_parser
import pytmx
from tiled_files import CELLS, layer, noise, run, tmx

import waveloom

ENUMS = """<properties><property name="biome" propertytype="Biome" value="Snow"/>
<property name="doors" type="int" propertytype="Sides" value="3"/></properties>"""
FLIPPED = np.where(CELLS == 2, CELLS | 1 << 31, CELLS)


@pytest.fixture(params=["text", "orthogonal", "hexagonal"])
def made(request, write, room):
    """A result, and the numbers that its cells must have."""
    if request.param == "text":
        result = waveloom.generate("room.txt", n=2, size=(6, 5), seed=1)
        return result, result.grid + 1
    write("land.png", noise(16, 16))
    write("plain.tmx", tmx(ENUMS + layer(FLIPPED), orientation=request.param, hexsidelength=4))
    run("tiled", "--export-map", "tmx", "plain.tmx", "in.tmx")  # which adds all that the editor saves
    result = waveloom.generate("in.tmx", model="adjacent", size=(6, 5), seed=1)
    numbers = np.array([int(tile.name[5]) + 1 for tile in result.tiles])[result.grid]
    return result, np.where(numbers == 2, numbers | 1 << 31, numbers)


@pytest.mark.parametrize("out", ["out/map.tmx", "out/map.tmj"])
def test_pytiled_parser_finds_the_cells(made, out):
    result, numbers = made
    result.save(out)
    theirs = pytiled_parser.parse_map(Path(out))
    assert theirs.layers[0].data == numbers.tolist()
    assert theirs.tilesets[1].tile_count >= len(result.tiles)


def test_pytmx_finds_the_cells(made):
    result, numbers = made
    result.save("out/map.tmx")
    theirs = pytmx.TiledMap("out/map.tmx")
    assert [[theirs.tiledgidmap[gid] for gid in row] for row in theirs.layers[0].data] == (numbers % 2**28).tolist()
    assert Path(theirs.get_tile_image(0, 0, 0)[0]).is_file()
