"""Pictures that are cut into tiles, and edges that nearly match."""

import itertools
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import waveloom
from waveloom import BadInput

GROUND = np.array([(60, 160, 60), (40, 80, 200)])
CORNERS = [np.reshape(bits, (2, 2)) for bits in itertools.product((0, 1), repeat=4)]


def coast(grain=0):
    """A tile for each way to have land or water at the corners."""
    random = np.random.default_rng(1)
    flat = np.array([GROUND[corners].repeat(8, 0).repeat(8, 1) for corners in CORNERS])
    return (flat + random.integers(-grain, grain + 1, flat.shape)).astype(np.uint8)


def laid_out(arts, grid, margin=0, spacing=0):
    height, width, depth = arts[0].shape
    rows, columns = np.shape(grid)
    size = rows * (height + spacing) - spacing + 2 * margin, columns * (width + spacing) - spacing + 2 * margin
    picture = np.full((*size, depth), 255, np.uint8)
    for (row, column), tile in np.ndenumerate(grid):
        picture[margin + row * (height + spacing) :, margin + column * (width + spacing) :][:height, :width] = arts[
            tile
        ]
    return picture


def cells(picture, width, height):
    rows, columns = range(0, picture.shape[0], height), range(0, picture.shape[1], width)
    return [[picture[y : y + height, x : x + width, :3].tobytes() for x in columns] for y in rows]


def saved(name):
    return np.array(Image.open(name).convert("RGBA"))


def level(width=8, height=8, **gaps):
    """Houses of two tiles, and bushes, on plain ground."""
    random, grid = np.random.default_rng(2), np.zeros((16, 20), int)
    for y, x in itertools.product(range(1, 15, 3), range(1, 18, 4)):
        grid[y + random.integers(2), x + random.integers(2) :][:2] = [(1, 2), (3, 0)][random.integers(2)]
    return laid_out(random.integers(0, 256, (4, height, width, 3), np.uint8), grid, **gaps)


def pairs(model):
    names = [str(tile) for tile in model.tiles]
    tables = [joins.table() for joins in model._rules.joins]
    return {(axis, names[first], names[second]) for axis, first, second in np.argwhere(tables).tolist()}


def coast_pairs():
    numbered = itertools.product((0, 1), enumerate(CORNERS), enumerate(CORNERS))
    return {
        (axis, str(first), str(second))
        for axis, (first, one), (second, other) in numbered
        if np.array_equal(one.take(1, 1 - axis), other.take(0, 1 - axis))
    }


@pytest.mark.parametrize(("margin", "spacing"), [(0, 0), (1, 1), (3, 0), (0, 2)])
def test_a_screenshot_gives_maps_of_its_tiles(write, cli, margin, spacing):
    write("level.png", level(8, 12, margin=margin, spacing=spacing))
    flags = f"--tile-size 8x12 --tile-margin {margin} --tile-spacing {spacing}"
    ended = cli(f"generate level.png {flags} --size 24x18 --seed 1 -o map.png -o map.tmx")
    assert ended.code == 0
    assert "Chose --model" in ended.err
    assert "looks like" not in ended.err
    ours, theirs = cells(saved("map.png"), 8, 12), cells(level(8, 12), 8, 12)
    beside = [{pair for row in grid for pair in itertools.pairwise(row)} for grid in (ours, theirs)]
    assert beside[0] <= beside[1]
    assert set().union(*ours) == set().union(*theirs)
    assert ET.parse("map.tmx").getroot().get("tileheight") == "12"
    for name in "map.png", "map.tmx", "level.png":
        assert cli(f"check level.png {name} {flags}").code == 0, name


def test_check_finds_half_a_house(write):
    picture = level()
    house = next(tile for tile in waveloom.load(picture, tile_size=8).tiles[1:] if tile.art is not None)
    picture[:8, :16] = np.hstack([house.art[..., :3]] * 2)
    for given in picture, write("map.png", picture), write("map.npy", picture):
        assert waveloom.check(level(), given, tile_size=8)
    assert not waveloom.check(level(), write("good.npy", level()), tile_size=8)


def test_a_drawn_picture_keeps_its_tiles_and_has_its_holes_filled(write):
    drawn = saved(write("level.png", level()))
    drawn[32:96, 32:96] = 0
    waveloom.generate("level.png", tile_size=8, drawn=write("drawn.png", drawn), seed=1).save("map.png")
    kept = drawn[..., 3] > 0
    assert np.array_equal(saved("map.png")[kept], drawn[kept])
    assert saved("map.png")[..., 3].all()


def test_a_tile_has_one_name_in_every_picture(write):
    one = waveloom.load(level(), tile_size=8)
    both = waveloom.load([write("part.npy", level()[8:, 16:]), write("level.png", level())], tile_size=8)
    assert set(one.tiles) == set(both.tiles)
    assert len(one.tiles) == 4


@pytest.mark.parametrize("zoom", [1, 3])
def test_a_grid_of_tiles_is_noticed(write, cli, zoom):
    write("level.png", (level() // 128 * 255).repeat(zoom, 0).repeat(zoom, 1))
    assert f"--tile-size {8 * zoom}." in cli("generate level.png --model adjacent --size 4x4 -o map.png").err
    assert ("--tile-size 24." in cli("generate level.png --tile-size 8 -n 2 --size 4x4 -o map.png").err) == (zoom == 3)


@pytest.mark.parametrize("zoom", [1, 2, 4, 10])
def test_enlarged_pixel_art_is_noticed(caplog, zoom):
    small = GROUND[np.random.default_rng(3).integers(2, size=(48, 48))].astype(np.uint8)
    waveloom.load(small.repeat(zoom, 0).repeat(zoom, 1), n=2)
    assert [f"`tile_size={zoom}`" in message for message in caplog.messages] == ([] if zoom == 1 else [True])


def test_a_sheet_leaves_out_empty_cells_and_repeats(caplog):
    arts = [*np.pad(coast(), [(0, 0), (0, 0), (0, 0), (0, 1)], constant_values=255), np.zeros((16, 16, 4), np.uint8)]
    sheet = laid_out(arts, np.reshape([*range(17), 3], (3, 6)), 2, 1)
    assert pairs(waveloom.load(sheet, sheet=True, tile_size=16, tile_margin=2, tile_spacing=1)) == coast_pairs()
    assert not caplog.messages


@pytest.mark.parametrize(("grain", "suffix"), [(3, "png"), (25, "png"), (0, "jpg"), (10, "jpg")])
def test_textured_edges_join_as_the_clean_ones_do(write, caplog, grain, suffix):
    for number, art in enumerate(coast(grain)):
        write(f"tiles/{number}.{suffix}", art[2:-2, 2:-2])
    assert pairs(waveloom.load("tiles")) == coast_pairs()
    (message,) = caplog.messages
    printed = int(message.partition("tolerance=")[2].partition("`")[0])
    assert pairs(waveloom.load("tiles", tolerance=printed)) == coast_pairs()
    assert pairs(waveloom.load("tiles", tolerance=0)) < coast_pairs()
    assert len(pairs(waveloom.load("tiles", tolerance=255))) == 2 * 16 * 16


def test_exceptions_come_after_the_tolerance():
    ban = [{"left": "0", "right": "0", "touch": False}]
    model = waveloom.load(laid_out(coast(5), [range(16)]), sheet=True, tile_size=16, exceptions=ban)
    assert pairs(model) == coast_pairs() - {(0, "0", "0")}


def test_a_thin_line_in_flat_art_is_not_taken_for_grain():
    arts = np.full((3, 16, 16, 3), 100, np.uint8)
    for art, at in zip(arts, (3, 7, 11), strict=True):
        art[at, :4] = art[:4, at] = 200
    assert not pairs(waveloom.load(np.hstack(arts), sheet=True, tile_size=16))


def test_art_that_nothing_joins_is_named_as_the_cause(write, cli):
    for number in range(3):
        art = np.zeros((8, 8, 3), np.uint8)
        art[:4, :4, number] = 255
        write(f"tiles/{number}.png", art)
    ended = cli("generate tiles -o map.png")
    assert ended.code
    assert "edges differ too much" in ended.err
    assert not Path("map.png").exists()


def test_generate_warns_when_most_tiles_can_never_appear(write, cli):
    write("sheet.png", laid_out(coast(5), [range(16)]))
    command = "generate sheet.png --sheet --tile-size 16 --seed 1 -o map.png"
    assert "never appear" not in cli(command).err
    write("sheet.png", laid_out([coast()[0], *coast(5)[1:]], [range(16)]))
    assert "15 of the 16 tiles can never appear" in cli(f"{command} --tolerance 0").err


@pytest.mark.parametrize(
    ("source", "keys", "words"),
    [
        ("level.png", {"tile_size": 7}, "160x128 pixels are not a whole number of 7x7 tiles.*tile_size=8"),
        ("level.png", {"tile_size": 8, "tile_margin": 999}, "margin of 999"),
        ("ruled.png", {"tile_size": 8}, "tile_margin=1` and `tile_spacing=1"),
        ("room.png", {"tile_size": 9999}, "not a whole number"),
        ("level.png", {"sheet": True}, "sheet is for a picture that is cut"),
        ("level.png", {"tile_spacing": 1}, "tile_spacing is for"),
        ("level.png", {"tile_size": 8, "tolerance": 3}, "tolerance does not apply"),
        ("level.png", {"tile_size": 8, "colors": 3}, "colors does not apply"),
        ("clear.png", {"tile_size": 8, "sheet": True}, "transparent"),
        ("room.txt", {"tile_size": 2}, "only a picture"),
        ("room.npy", {"tile_size": 2}, "not a picture"),
        (".", {"tile_size": 2}, "only a picture"),
        (None, {"tile_size": 2, "tiles": {"a": {"color": "red"}}}, "no picture"),
        (None, {"tolerance": 2, "tiles": {"a": {}}, "neighbors": [{"left": "a", "right": "a"}]}, "does not apply"),
    ],
)
def test_keys_that_cannot_be_used_are_refused(write, room, source, keys, words):
    write("level.png", level())
    write("ruled.png", level(margin=1, spacing=1))
    write("clear.png", np.zeros((8, 8, 4), np.uint8))
    with pytest.raises(BadInput, match=words):
        waveloom.load(source, **keys)
