"""Painting Tiled maps and LDtk levels changes their cells, and nothing else."""

import json
from pathlib import Path

import numpy as np
import pytest
from test_ldtk import ATLAS, project
from tiled_files import CELLS, csv, drawn_by_tiled, layer, noise, packed, tmx

from waveloom._formats import REPAINTERS, WRITERS, read_sources
from waveloom._formats.format import Reading
from waveloom._formats.image import picture_of
from waveloom._model.tiles import TileMap, number_tiles

PROPERTY = '<properties><property name="mood" type="class"><properties/></property></properties>'
OBJECTS = '<objectgroup name="Spawns"><object id="7" name="é" x="3" y="4"/></objectgroup>'


def read(path, levels=(), **reading):
    tiles, [grid] = number_tiles(read_sources(Path(path), Reading(**reading), levels))
    return TileMap(tiles, grid, 0)


def names(*given, **reading):
    tilemap = read(*given, **reading)
    return np.array([str(tile) for tile in tilemap.tiles])[tilemap.grid]


def shuffle(path, levels=(), **reading):
    """Checks that the cells move as asked, and gives the names of the files that changed."""
    before = names(path, levels, **reading)
    origins = np.random.default_rng(1).permutation(before.size).reshape(before.shape)
    files = REPAINTERS[Path(path).suffix](Path(path), Reading(**reading), levels, origins)
    for file, content in files.items():
        file.write_bytes(content)
    assert np.array_equal(names(path, levels, **reading), before.ravel()[origins])
    return [file.as_posix() for file in files]


@pytest.mark.parametrize("infinite", [0, 1])
def test_a_tiled_map_keeps_its_objects_properties_and_other_layers(write, infinite):
    def data(cells):
        chunk = f'<data encoding="csv"><chunk x="-16" y="0" width="4" height="4">{csv(cells)}</chunk></data>'
        return chunk if infinite else packed(cells.astype("<u4").tobytes(), "zlib")

    flipped = CELLS.T | 1 << 31
    roofs = f'<group name="Town">{layer(flipped, "Roofs", data=data(flipped))}</group>'
    write("land.png", noise(16, 16, (0, 255)))
    write("a.tmx", tmx(PROPERTY + layer(data=data(CELLS)) + OBJECTS + roofs, infinite=infinite))
    ground = names("a.tmx", layers=("Ground",))
    shuffle("a.tmx", layers=("Roofs",))
    assert np.array_equal(names("a.tmx", layers=("Ground",)), ground)
    assert shuffle("a.tmx") == ["a.tmx"]
    text = Path("a.tmx").read_text("utf-8").replace(" />", "/>")
    assert PROPERTY in text
    assert OBJECTS in text
    if not infinite:
        write("b.tmx", text.replace(OBJECTS, ""))
        assert np.array_equal(drawn_by_tiled("b.tmx"), np.asarray(picture_of(read("b.tmx"))))


def test_a_json_map_of_tiled(write):
    write("land.png", noise(16, 16))
    write("a.tmx", tmx(layer() + f'<group name="Town">{layer(CELLS.T, "Roofs")}</group>'))
    for file, content in WRITERS[".tmj"](read("a.tmx"), Path("b.tmj")).items():
        file.write_bytes(content)
    shuffle("b.tmj", layers=("Roofs",))
    assert np.array_equal(names("b.tmj", layers=("Ground",)), names("a.tmx", layers=("Ground",)))


@pytest.mark.parametrize("is_apart", [False, True])
def test_an_ldtk_level_keeps_its_entities_and_its_auto_layer_follows(write, is_apart):
    write("art.png", ATLAS)
    document = project(size=1, pattern=[2])
    first = document["levels"][0]
    second = first | {"identifier": "Second", "uid": 1}
    stub = second | {"layerInstances": None, "externalRelPath": "game/Second.ldtkl"}
    write("game/Second.ldtkl", json.dumps(second))
    write("game.ldtk", json.dumps(document | {"levels": [first, stub if is_apart else second]}))
    [changed] = shuffle("game.ldtk", ["Second"])
    assert changed == ("game/Second.ldtkl" if is_apart else "game.ldtk")
    assert json.loads(Path("game.ldtk").read_text("utf-8"))["levels"][0] == first
    saved = json.loads(Path(changed).read_text("utf-8"))
    things, _, ground = (saved if is_apart else saved["levels"][1])["layerInstances"]
    assert things == first["layerInstances"][0]
    y, x = divmod(ground["intGridCsv"].index(2), 6)
    assert {tuple(tile["px"]) for tile in ground["autoLayerTiles"]} == {(4 * x, 4 * y)}
