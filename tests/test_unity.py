"""The part of the Unity package that needs no engine, compiled and run with Mono."""

import base64
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from programs import program

from waveloom._formats import jsonmap
from waveloom._grid import Orientation
from waveloom._model.tiles import Tile, TileMap

RUNTIME = Path(__file__).parent.parent / "integrations/unity/Runtime"
NAMES = ['a "b"', "<c>", "草🌲", "back\\slash", "line\nbreak\x01", "", " ", "plain"]
TILES = tuple(Tile(name, number) for number, name in enumerate(NAMES))
GOOD = {"format": "waveloom-map", "version": 1, "size": [2, 1], "tiles": [{"name": "a"}], "grid": [0, 0]}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder, mono = tmp_path_factory.mktemp("unity"), program("mono")
    sources = [RUNTIME / "Json.cs", RUNTIME / "Map.cs", Path(__file__).with_name("unity_driver.cs")]
    subprocess.run([program("mcs"), "-warnaserror", f"-out:{folder / 'driver.exe'}", *sources], check=True)

    def run(content):
        (folder / "map.json").write_bytes(content)
        return subprocess.run([mono, folder / "driver.exe", folder / "map.json"], capture_output=True, text=True)

    return run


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


def test_layout_and_unknown_keys_do_not_matter(run):
    text = json.dumps({"later": {"a": [1.5e-9, None, "]"]}} | GOOD, indent=2).replace("\n", "\r\n")
    assert run(text.encode("utf-8-sig")).stdout.split() == ["0,0,0,1,0,0,YQ==", "1,0,0,1,0,0,YQ=="]


CHANGES = [{"format": "x"}, {"version": 2}, {"size": [2]}, {"grid": [0]}, {"grid": [0, 1]}, {"grid": [0, -1]}]
CHANGES += [{"tiles": [{"name": "a", "orientation": 8}]}, {"tiles": None}]
DAMAGED = [json.dumps(GOOD | change) for change in CHANGES] + ["", '{"a":"\\u12', '{"a":' + "[" * 99999]


@pytest.mark.parametrize("text", DAMAGED, ids=range(len(DAMAGED)))
def test_a_damaged_map_is_a_format_exception(run, text):
    assert run(text.encode()).returncode == 2
