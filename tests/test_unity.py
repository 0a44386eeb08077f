"""The Unity package, compiled and run with Mono. The builder runs on a stub of the engine."""

import base64
import itertools
import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from programs import program

from waveloom._formats import jsonmap
from waveloom._grid import Grid, Orientation, Stagger
from waveloom._model.tiles import Tile, TileMap

RUNTIME = Path(__file__).parent.parent / "integrations/unity/Runtime"
NAMES = ['a "b"', "<c>", "草🌲", "back\\slash", "line\nbreak\x01", "", " ", "plain"]
TILES = tuple(Tile(name, number) for number, name in enumerate(NAMES))
GOOD = {"format": "waveloom-map", "version": 1, "size": [2, 1], "tiles": [{"name": "a"}], "grid": [0, 0]}


def compiled(folder, *tests):
    """With the stub, it is compiled as in Unity's editor."""
    mono, paths = program("mono"), [*RUNTIME.parent.rglob("*.cs"), *map(Path(__file__).with_name, tests)]
    symbols = ["-define:UNITY_5_3_OR_NEWER;UNITY_EDITOR"] if "unity_stub.cs" in tests else []
    subprocess.run([program("mcs"), "-warnaserror", *symbols, f"-out:{folder / 'driver.exe'}", *paths], check=True)

    def run(content, *arguments):
        (folder / "map.json").write_bytes(content)
        command = [mono, folder / "driver.exe", folder / "map.json", *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    return run


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("unity"), "unity_driver.cs")


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    """Builds a map whose tiles are named by their cells. Each thing is a position, angles, scale and offset."""
    run = compiled(tmp_path_factory.mktemp("unity"), "unity_stub.cs", "unity_builder.cs")

    def build(shape, settings, stagger=None):
        grid = np.arange(np.prod(shape), dtype=np.int32).reshape(shape)
        orientations = 1 if stagger and stagger.hexagonal else 8
        tiles = tuple(Tile(str(cell), cell % orientations) for cell in range(grid.size))
        ended = run(jsonmap.write(TileMap(tiles, grid, 1, stagger=stagger)), *settings.split())
        rows = sorted(map(str.split, ended.stdout.splitlines()), key=lambda row: (row[0], int(row[1])))
        prefabs, tiles = np.array([row[2:] for row in rows], float).reshape(2, grid.size, 4, 3)
        return prefabs, tiles, ended.stderr

    return build


@pytest.mark.parametrize("shape", [(3, 5), (2, 3, 4)])
def test_cells_keep_their_places_names_and_orientations(run, shape):
    grid = np.arange(np.prod(shape), dtype=np.int32).reshape(shape) % 8
    frames = run(jsonmap.write(TileMap(TILES, grid, 2**63))).stdout.split("frame\n")
    assert [len(frame.split()) for frame in frames] == [min(5, left) for left in range(grid.size, 0, -5)]
    levels, art, seen = grid.reshape(-1, *shape[-2:]), np.arange(4).reshape(2, 2), set()
    for *numbers, name in (line.split(",") for line in "".join(frames).split()):
        column, row, level, scale, about_z, about_y = map(int, numbers)
        tile = TILES[levels[level, -1 - row, column]]
        seen.add((column, row, level))
        assert base64.b64decode(name).decode() == tile.name
        wanted = Orientation.numbered(tile.orientation).of_array(art)
        assert np.array_equal(np.rot90(art[:, ::scale], about_z // 90), wanted)
        assert np.array_equal(np.rot90(art[:, ::scale], -about_y // 90), wanted)
    assert len(seen) == grid.size


def test_hexagons_turn_by_sixths(run):
    tiles, stagger = tuple(Tile("a", number) for number in range(12)), Stagger(False, True, True)
    lines = run(jsonmap.write(TileMap(tiles, np.arange(12, dtype=np.int32)[None], 1, stagger=stagger))).stdout.split()
    found = [tuple(map(int, line.split(",")[3:5])) for line in lines if line != "frame"]
    assert found == [(1, 60 * turns) for turns in range(6)] + [(-1, -60 * turns % 360) for turns in range(6)]


def test_layout_and_unknown_keys_do_not_matter(run):
    text = json.dumps({"later": {"a": [1.5e-9, None, "]"]}} | GOOD, indent=2).replace("\n", "\r\n")
    assert run(text.encode("utf-8-sig")).stdout.split() == ["0,0,0,1,0,0,YQ==", "1,0,0,1,0,0,YQ=="]


CHANGES = [{"format": "x"}, {"version": 2}, {"size": [2]}, {"grid": [0]}, {"grid": [0, 1]}, {"grid": [0, -1]}]
CHANGES += [{"tiles": [{"name": "a", "orientation": 8}]}, {"tiles": None}]
CHANGES += [{"stagger": {"shape": "hexagon", "axis": "z", "index": "odd"}}, {"stagger": {}}]
DAMAGED = [json.dumps(GOOD | change) for change in CHANGES] + ["", '{"a":"\\u12', '{"a":' + "[" * 99999]


@pytest.mark.parametrize("text", DAMAGED, ids=range(len(DAMAGED)))
def test_a_damaged_map_is_a_format_exception(run, text):
    assert run(text.encode()).returncode == 2


def placed(point, thing):
    """Unity scales, and then turns x towards y about z, and z towards x about y."""
    position, angles, scale, offset = thing
    x, y, z = (point + offset) * scale
    flat = complex(x, y) * 1j ** (angles[2] / 90)
    ground = complex(z, flat.real) * 1j ** (angles[1] / 90)
    return position + np.array([ground.imag, flat.imag, ground.real])


def marks(shape):
    """For each cell, where a mark 1.5 right of the tile's middle and 0.5 down lies on a map of cells 4 wide."""
    art = np.zeros((4, 4))
    art[2, 3] = 1
    for cell, (level, y, x) in enumerate(np.ndindex(shape)):
        [(down, right)] = np.argwhere(Orientation.numbered(cell % 8).of_array(art)) - 1.5
        yield 4 * x + right, 4 * (shape[1] - 1 - y) - down, 4 * level


@pytest.mark.parametrize(
    ("switch", "mark"),
    [("", (-1.5, 0, 0.5)), ("pivot", (-3.5, 0, 2.5)), ("native", (1.5, 0, -0.5))],
)
def test_models_face_as_on_the_map(build, switch, mark):
    """In glTF the mark is at (1.5, 0, 0.5), or at (3.5, 0, 2.5) from the corner, and importers negate x."""
    prefabs, _, _ = build((2, 3, 4), f"Rectangle XYZ {switch}")
    wanted = [(right, level, up) for right, up, level in marks((2, 3, 4))]
    assert np.allclose([placed(np.array(mark), prefab) for prefab in prefabs], wanted)


def test_sprites_face_as_on_the_map(build):
    prefabs, tiles, warnings = build((3, 4), "Rectangle XYZ flat")
    tiles[:, 0] *= 4
    for things in prefabs, tiles:
        assert np.allclose([placed(np.array([1.5, -0.5, 0]), thing) for thing in things], list(marks((1, 3, 4))))
    assert not warnings


def on_grid(tiles, settings):
    """Where Unity's Grid puts each cell, if they are 4 wide and high."""
    x, y, _ = tiles[:, 0].T
    places = [x + y % 2 / 2, 0.75 * y] if "Hexagon" in settings else [(x - y) / 2, (x + y) / 2]
    return 4 * np.column_stack(places[::-1] if "YXZ" in settings else places)


@pytest.mark.parametrize("height", [4, 5])
@pytest.mark.parametrize("stagger", [Stagger(*flags) for flags in itertools.product([False, True], repeat=3)])
def test_staggered_cells_lie_beside_their_neighbours(build, stagger, height):
    settings, across, up = "Isometric XYZ", 2, 2
    if stagger.hexagonal:
        settings, across, up = ("Hexagon YXZ", 3, 2) if stagger.columns else ("Hexagon XYZ", 2, 3)
    steps = {"left": (-4, 0), "right": (4, 0), "top": (0, 4), "bottom": (0, -4), "top left": (-across, up)}
    steps |= {"top right": (across, up), "bottom left": (-across, -up), "bottom right": (across, -up)}
    prefabs, tiles, warnings = build((height, 3), settings, stagger)
    neighbours = Grid((height, 3), (False, False), stagger).neighbours()
    cells, sides = np.nonzero(neighbours < len(neighbours))
    wanted = [steps[stagger.side_names[side]] for side in sides]
    for places in prefabs[:, 0, ::2], on_grid(tiles, settings):
        assert np.array_equal(places[neighbours[cells, sides]] - places[cells], wanted)
    assert not warnings


@pytest.mark.parametrize("grid", ["Isometric", "IsometricZAsY"])
def test_an_isometric_map_has_its_first_cell_at_the_top(build, grid):
    prefabs, tiles, _ = build((3, 4), f"{grid} XYZ flat isometric")
    for places in prefabs[:, 0, :2], on_grid(tiles, grid):
        assert np.array_equal(places - places[0], [(2 * (x - y), -2 * (x + y)) for y, x in np.ndindex(3, 4)])


@pytest.mark.parametrize(
    ("settings", "stagger", "needed"),
    [
        ("Hexagon XYZ", None, "Rectangular"),
        ("Hexagon XYZ", Stagger(True, True, True), "Flat Top"),
        ("Rectangle XYZ", Stagger(False, True, True), "Point Top"),
        ("Rectangle XYZ", Stagger(False, True, False), "Isometric"),
    ],
)
def test_the_wrong_grid_is_named(build, settings, stagger, needed):
    assert needed in build((2, 2), settings, stagger)[2]


def test_every_asset_has_a_guid_of_its_own():
    """Unity skips an asset with no .meta in a package from git, and scenes know the builder only by its GUID."""
    paths = set(RUNTIME.parent.rglob("[!.]*"))
    metas = {path for path in paths if path.suffix == ".meta"}
    assert metas == {path.with_name(f"{path.name}.meta") for path in paths - metas}
    guids = {meta.stem: re.search(r"^guid: ([0-9a-f]{32})$", meta.read_text(), re.MULTILINE)[1] for meta in metas}
    assert len(set(guids.values())) == len(metas)
    assert guids["MapBuilder.cs"] == "3b2454dc984242569bd1439077511636"
