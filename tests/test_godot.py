"""Godot scenes. The real engine loads them wherever `godot` is on the PATH."""

import base64
import itertools
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from tiled_files import drawn_by_tiled, noise, tmx

import waveloom
from waveloom._formats import godot
from waveloom._formats.files import write_all
from waveloom._formats.image import picture_of
from waveloom._grid import Grid, Orientation, Stagger
from waveloom._model.tiles import BLANK, Tile, TileMap

ART = np.random.default_rng(1).integers(0, 256, (4, 4, 4, 4), np.uint8) | np.uint8([0, 0, 0, 255])
TURNED = [Tile('a "b" <草🌲>\\\n', k, art=Orientation.numbered(k).of_array(ART[0], y_axis=0)) for k in range(8)]
OTHERS = [
    Tile("lit", 0, frozenset(["b", '"a']), art=ART[1]),
    Tile("lit", 1, art=ART[2]),
    Tile("only turned", 3, art=ART[3]),
    BLANK,
]
SQUARE = TileMap((*TURNED, *OTHERS), np.arange(12, dtype=np.int32).reshape(3, 4), 1)
STAGGERS = [Stagger(*flags) for flags in itertools.product([False, True], repeat=3)]


def test_turned_art_is_stored_once():
    scene = godot.write(SQUARE, Path("map.tscn"))[Path("map.tscn")].decode()
    assert scene.count("/0 = 0") == 4


def test_the_atlas_replaces_only_an_atlas(room, cli, write):
    assert [cli("generate room.txt --size 8x8 -o map.tscn").code for _ in range(2)] == [0, 0]
    before = Path(write("other.tscn.png", room)).read_bytes()
    ended = cli("generate other.tscn.png --size 8x8 -o other.tscn")
    assert (ended.code, "would replace" in ended.err) == (2, True)
    assert Path("other.tscn.png").read_bytes() == before
    assert not Path("other.tscn").exists()


@pytest.mark.parametrize(("shape", "cause"), [((2, 2, 2), "3D"), ((1, 32768), "32,767")])
def test_what_a_layer_cannot_hold(shape, cause):
    with pytest.raises(waveloom.BadInput, match=cause):
        godot.write(SQUARE._replace(grid=np.zeros(shape, np.int32)), Path("map.tscn"))


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    if not (engine := shutil.which("godot")):
        pytest.skip("godot is not installed")
    folder, home = tmp_path_factory.mktemp("godot"), str(tmp_path_factory.mktemp("home"))
    (folder / "project.godot").write_text("config_version=5\n")
    shutil.copy(Path(__file__).with_name("godot_check.gd"), folder)
    maps = {"square é": SQUARE} | {str(k): SQUARE._replace(stagger=stagger) for k, stagger in enumerate(STAGGERS)}
    (folder / "in").mkdir()
    Image.fromarray(noise(16, 16)).save(folder / "in/land.png")
    for kind in "isometric", "orthogonal":  # whose art is twice as high as a cell
        (folder / "in/a.tmx").write_text(tmx(orientation=kind, tileheight=4))
        maps[kind] = waveloom.generate(folder / "in/a.tmx", n=2, size=(5, 3), seed=1, scale=2)._tilemap()
    for name, tilemap in maps.items():
        write_all(godot.write(tilemap, folder / "maps" / f"{name}.tscn"))
    for words in ["--import"], ["--script", "godot_check.gd"]:
        command = [engine, "--headless", "--path", folder, *words]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, env=os.environ | {"HOME": home})
        assert done.returncode == 0, done.stderr
    assert "ERROR" not in done.stderr  # after which it still exits 0
    return {name: json.loads((folder / "maps" / f"{name}.tscn.json").read_text()) for name in maps} | {"maps": maps}


@pytest.mark.godot
def test_godot_finds_the_cells_names_and_flips(loaded):
    cells = {SQUARE.grid[cell["at"][1], cell["at"][0]]: cell for cell in loaded["square é"]}
    assert sorted(cells) == list(range(11))
    for number, cell in cells.items():
        art = np.reshape(cell["art"], (4, 4, 4))
        art = art.swapaxes(0, 1) if cell["transposed"] else art
        assert np.array_equal(
            art[:: -1 if cell["flip_v"] else 1, :: -1 if cell["flip_h"] else 1], SQUARE.tiles[number].art
        )
        assert base64.b64decode(cell["name"]).decode() == SQUARE.tiles[number].name
    assert cells[8]["tags"] == ['"a', "b"]


@pytest.mark.parametrize("kind", ["isometric", "orthogonal"])
@pytest.mark.godot
def test_godot_places_overhanging_art_as_tiled_does(loaded, kind):
    ours = np.array(picture_of(loaded["maps"][kind]))
    cells = sorted(loaded[kind], key=lambda cell: cell["corner"][::-1])
    left, top = np.min([cell["corner"] for cell in cells], axis=0) + np.array([0, 8])
    theirs = Image.new("RGBA", ours.shape[1::-1])
    for cell in cells:
        art = Image.fromarray(np.uint8(cell["art"]).reshape(16, 16, 4))
        theirs.paste(art, (int(cell["corner"][0] - left), int(cell["corner"][1] - top)))
    assert np.array_equal(theirs, ours)


@pytest.mark.parametrize("number", range(8))
@pytest.mark.godot
def test_godot_agrees_on_who_touches_whom(loaded, number):
    ours = Grid((3, 4), (False, False), STAGGERS[number]).neighbours()
    assert len(loaded[str(number)]) == 11
    for cell in loaded[str(number)]:
        theirs = {4 * y + x for x, y in cell["neighbours"] if 0 <= x < 4 and 0 <= y < 3}
        assert theirs == set(ours[4 * cell["at"][1] + cell["at"][0]].tolist()) - {12}


@pytest.mark.parametrize("axis", "xy")
@pytest.mark.parametrize(("kind", "side"), [*(("hexagonal", side) for side in (0, 2, 3, 4, 8)), ("staggered", 4)])
@pytest.mark.parametrize("scale", [1, 3])
def test_staggered_lines_are_as_far_apart_as_in_tiled(write, kind, side, axis, scale):
    write("land.png", noise(16, 16))
    write("in.tmx", tmx(orientation=kind, hexsidelength=side, staggeraxis=axis))
    extents, across = [], "xy".index(axis)
    for lines in 4, 6:
        result = waveloom.generate("in.tmx", size=(lines, lines), seed=1, scale=scale)
        result.save("map.tmx")
        extents.append(np.array(drawn_by_tiled("map.tmx").shape[1::-1]))
    result.save("map.tscn")
    scene = Path("map.tscn").read_text()
    steps = list(map(int, re.search(r"tile_size = Vector2i\((\d+), (\d+)\)", scene).groups()))
    steps[across] *= {"1": 0.5, "2": 1, "3": 0.75}[re.search(r"tile_shape = (\d)", scene)[1]]  # as map_to_local does
    assert steps == ((extents[1] - extents[0]) / 2 * scale).tolist()
