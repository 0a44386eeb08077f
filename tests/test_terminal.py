"""The map as a terminal shows it."""

import numpy as np
import pytest
from rich.cells import cell_len

from waveloom._model.tiles import Tile, TileMap
from waveloom._render.terminal import coloured

RED, BLUE = (255, 0, 0), (0, 0, 255)


def lines(names, grid, columns):
    segments = coloured(TileMap(tuple(map(Tile, names)), np.array(grid), 0), columns)
    return "".join(segment.text for segment in segments).splitlines()


def test_characters_stay_characters_and_layers_stay_apart():
    assert lines("#.", [[[0, 1]], [[1, 1]]], 80) == ["#.", "", ".."]


def test_narrow_characters_are_padded_to_line_up_with_wide_ones():
    assert lines(["🌲", ".", "👩‍🌾"], [[0, 1, 1], [1, 2, 0]], 80)[0].startswith("🌲. ")
    assert lines("木.", [[0, 1, 1], [1, 0, 0]], 80) == ["木. . ", ". 木木"]


def test_control_characters_are_not_sent():
    assert set("".join(lines("\x1bc", [[0, 1]], 80))) == {"▀"}


@pytest.mark.parametrize("names", ["#.", "木林", ["wall", "floor"]])
@pytest.mark.parametrize("shape", [(3, 7), (3, 30), (3, 100), (4, 3, 15)])
def test_every_map_fits_the_width(names, shape):
    assert 0 < max(map(cell_len, lines(names, np.indices(shape).sum(axis=0) % 2, 40))) <= 40


def test_each_half_block_is_two_pixels_and_tiles_stay_crisp():
    tiles = tuple(Tile(str(colour), art=np.full((8, 8, 4), (*colour, 255), np.uint8)) for colour in (RED, BLUE))
    styles = [segment.style for segment in coloured(TileMap(tiles, np.array([[0, 1], [1, 0]]), 0), 7)]
    middle = [(style.color.triplet, style.bgcolor.triplet) for style in styles[7:13]]
    assert middle == [(RED, BLUE)] * 3 + [(BLUE, RED)] * 3
