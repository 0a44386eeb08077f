"""Tiled draws the maps that we write as we do, and as it draws their samples."""

import numpy as np
import pytest
from tiled_files import drawn_by_tiled, layer, noise, pixels_of, tmx

import waveloom

SHEETS = """
<tileset firstgid="1" name="land" tilewidth="8" tileheight="8" margin="1" spacing="2">
 <image source="land.png" trans="ff00ff"/></tileset>
<tileset firstgid="5" name="trees" tilewidth="12" tileheight="18"><tileoffset x="-3" y="2"/>
 <tile id="0"><image source="tall.png"/></tile><tile id="2"><image source="wide.png"/></tile></tileset>
"""
GRIDS = [
    *({"renderorder": order} for order in ("right-down", "right-up", "left-down", "left-up")),
    {"orientation": "isometric", "tileheight": 4},
    *(
        {"orientation": kind, "staggeraxis": axis, "staggerindex": index, "hexsidelength": 4}
        for kind in ("staggered", "hexagonal")
        for axis in "xy"
        for index in ("odd", "even")
    ),
]


@pytest.fixture(autouse=True)
def art(write):
    land = noise(20, 20)
    land[::3, ::4] = (255, 0, 255, 255)
    write("land.png", land)
    write("tall.png", noise(18, 12, (0, 255)))
    write("wide.png", noise(6, 10, (0, 255)))


def copied(source, suffix=".tmx"):
    """A result that is its sample, cell for cell."""
    model = waveloom.load(source, model="adjacent")
    waveloom.generate(model, size=(5, 4), drawn=source, repair=True, seed=1).save(f"out/map{suffix}", "ours.png")
    theirs = drawn_by_tiled(f"out/map{suffix}")
    assert np.array_equal(theirs, drawn_by_tiled(source))
    return pixels_of("ours.png").astype(int), theirs


@pytest.mark.parametrize("grid", GRIDS, ids=lambda grid: "-".join(map(str, grid.values())))
def test_every_grid_with_flips_offsets_and_large_tiles(write, grid):
    flips = (np.arange(20).reshape(4, 5) % 8) << 29
    if grid.get("orientation") == "hexagonal":
        flips &= 3 << 30
    random = np.random.default_rng(1)
    ground, trees = random.integers(1, 5, (4, 5)) | flips, random.choice([0, 5, 7], (4, 5))
    trees = layer(np.where(trees, trees | flips, 0), "Trees", 'offsety="-3"')
    layers = layer(ground) + f'<group name="Up" offsetx="2">{trees}</group>' + layer(ground[::-1], "No", 'visible="0"')
    assert np.array_equal(*copied(write("in.tmx", tmx(layers, SHEETS, width=5, **grid))))


@pytest.mark.parametrize("suffix", [".tmx", ".tmj"])
@pytest.mark.parametrize("look", ["", 'opacity="0.49"', 'tintcolor="#80c0ff"'])
def test_translucent_art_on_solid_ground(write, suffix, look):
    write("land.png", noise(20, 20))
    write("tall.png", noise(18, 12, (0, 255) if "tint" in look else range(256)))
    layers = layer(np.full((4, 5), 2)) + layer(np.full((4, 5), 5), "Fog", look)
    assert np.array_equal(*copied(write("in.tmx", tmx(layers, SHEETS, width=5)), suffix))


def test_pixels_that_stay_translucent_are_within_one_level(write):
    write("land.png", noise(20, 20, range(256)))
    ours, theirs = copied(write("in.tmx", tmx(layer(np.full((4, 5), 2)), SHEETS, width=5)))
    assert np.abs(ours - theirs).max() <= 1


def test_hexagons_turn_by_sixths(write):
    write("land.png", np.pad(noise(6, 6), [(2, 12), (2, 12), (0, 0)]))
    cells = 1 | (np.arange(20).reshape(4, 5) % 16) << 28
    source = write("in.tmx", tmx(layer(cells), SHEETS, width=5, orientation="hexagonal", hexsidelength=4))
    assert np.array_equal(*copied(source))


@pytest.mark.parametrize("suffix", [".tmx", ".tmj"])
def test_a_picture_sample_gets_an_atlas(room, cli, suffix):
    assert cli(f"generate room.png --size 9x7 -n 2 --scale 4 --seed 1 -o out/map{suffix} -o ours.png").code == 0
    assert np.array_equal(pixels_of("ours.png"), drawn_by_tiled(f"out/map{suffix}"))


def test_a_turned_sample_turns_its_art(write):
    write("land.png", noise(20, 20))
    write("in.tmx", tmx(layer([[1, 2], [3, 4]]), SHEETS, width=2, height=2))
    model = waveloom.load("in.tmx", n=2, symmetry=8, periodic_input=False)
    sample = drawn_by_tiled("in.tmx")
    views = [np.rot90(side, turns) for side in (sample, sample[::-1]) for turns in range(4)]
    for seed in range(6):
        waveloom.generate(model, size=(2, 2), seed=seed).save("map.tmx")
        assert any(np.array_equal(drawn_by_tiled("map.tmx"), view) for view in views)
        assert waveloom.check(model, "map.tmx") == []
