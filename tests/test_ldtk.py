"""LDtk projects in and out."""

import json
from pathlib import Path

import numpy as np
import pytest

from waveloom._formats import WRITERS, read_source
from waveloom._formats.format import Reading
from waveloom._model.tiles import TileMap, number_tiles

WALLS = np.array([[int(c) for c in row] for row in ["000000", "011100", "012100", "011100", "000000"]])
WALL = 'wall "<壁>'
ATLAS = np.random.default_rng(1).integers(0, 256, (11, 11, 4), np.uint8) | np.uint8([0, 0, 0, 255])
RULE = {"uid": 20, "active": True, "size": 3, "pattern": [0, 0, 0, -1000001, 1, 0, 0, 0, 0], "tileRectsIds": [[3]]}
RULE |= {"tileMode": "Single", "chance": 1, "breakOnMatch": True, "flipX": True, "flipY": False, "checker": "None"}
RULE |= {"xModulo": 1, "yModulo": 1, "pivotX": 0, "pivotY": 0, "perlinActive": False, "perlinScale": 0.2}
RULE |= {"perlinSeed": 5}


def layer(uid, name, kind, **content):
    sizes = {"__cWid": 6, "__cHei": 5, "__gridSize": 4, "__opacity": 1, "__tilesetDefUid": 9}
    empty = {"intGridCsv": [], "gridTiles": [], "autoLayerTiles": [], "entityInstances": []}
    identity = {"__identifier": name, "__type": kind, "layerDefUid": uid, "iid": name, "__tilesetRelPath": "art.png"}
    return identity | sizes | empty | content


def project(**rule):
    values = [{"value": 1, "identifier": WALL, "color": "#102030", "groupUid": 1}, {"value": 2, "color": "#0000ff"}]
    groups = [{"uid": 19, "active": True, "rules": [RULE | rule]}]
    definitions = [{"uid": uid, "intGridValues": [], "autoRuleGroups": []} for uid in (1, 2)]
    definitions.append({"uid": 3, "intGridValues": values, "autoRuleGroups": groups})
    layers = [
        layer(1, "Things", "Entities", entityInstances=[{"iid": "hero"}]),
        layer(2, "Decor", "Tiles", gridTiles=[{"px": [8, 8], "t": 1, "f": 0}, {"px": [8, 8], "t": 2, "f": 1}]),
        layer(3, "Ground", "IntGrid", intGridCsv=WALLS.ravel().tolist()),
    ]
    music = {"defUid": 7, "__type": "FilePath", "__value": "a.ogg", "realEditorValues": [{"params": ["a.ogg"]}]}
    level = {"identifier": "Start", "iid": "start", "uid": 0, "worldX": 0, "pxWid": 24, "__bgColor": "#405060"}
    level |= {"fieldInstances": [music], "layerInstances": layers}
    tileset = {"uid": 9, "relPath": "art.png", "__cWid": 2, "tileGridSize": 4, "spacing": 1, "padding": 1}
    root = {"jsonVersion": "1.5.3", "nextUid": 30, "externalLevels": False, "worldLayout": "Free", "worlds": []}
    return root | {"defs": {"layers": definitions, "tilesets": [tileset]}, "levels": [level]}


@pytest.fixture
def save(write):
    write("art.png", ATLAS)
    return lambda document, name="game.ldtk": Path(write(name, json.dumps(document)))


def as_read(path, **reading):
    tiles, [grid] = number_tiles([read_source(path, Reading(**reading))])
    return TileMap(tiles, grid, 1)


def copied(path):
    return json.loads(WRITERS[".ldtk"](as_read(path), Path("new.ldtk"))[Path("new.ldtk")])


def test_a_stack_of_layers_is_one_tile(save, caplog):
    tiles = as_read(save(project())).tiles
    assert [tile.name for tile in tiles] == ["", f"Ground:{WALL}", "Ground:2+Decor:1+Decor:2x"]
    assert tiles[1].tags == {"Ground", WALL}
    assert np.array_equal(tiles[2].art, ATLAS[6:10, 4:0:-1])
    assert "'Things'" in caplog.text
    assert as_read(Path("game.ldtk"), layers=("Ground",)).tiles[2].name == "Ground:2"


def test_the_copy_has_a_new_level_and_working_paths(save, cli):
    save(project())
    assert cli("generate game.ldtk --size 14x11 -n 2 --symmetry 2 --seed 1 -o out/a.ldtk -o out/a.json").code == 0
    saved = json.loads(Path("out/a.ldtk").read_text("utf-8"))
    old, new = saved["levels"]
    assert (new["identifier"], new["uid"], saved["nextUid"]) == ("Waveloom_1", 30, 31)
    assert (new["pxWid"], new["pxHei"], new["worldX"] > 24) == (56, 44, True)
    assert len({part["iid"] for level in (old, new) for part in [level, *level["layerInstances"]]}) == 8
    assert new["layerInstances"][0]["entityInstances"] == []
    assert saved["defs"]["tilesets"][0]["relPath"] == old["layerInstances"][1]["__tilesetRelPath"] == "../art.png"
    assert old["fieldInstances"][0]["realEditorValues"][0]["params"] == ["../a.ogg"]
    ours, theirs = as_read(Path("out/a.json")), as_read(Path("out/a.ldtk"), level="Waveloom_1")
    assert ours.tiles == theirs.tiles
    assert np.array_equal(ours.grid, theirs.grid)
    assert cli("check game.ldtk out/a.ldtk -n 2 --symmetry 2").code == 0


def test_tiles_have_what_the_editor_and_games_read(save):
    tiles = copied(save(project()))["levels"][1]["layerInstances"][1]["gridTiles"]
    assert tiles[1] == {"px": [8, 8], "src": [1, 6], "f": 1, "t": 2, "d": [14], "a": 1}


EDGES = {(x, y, x // 2) for x in (1, 3) for y in (1, 2, 3)}
CENTRE = {"size": 1, "pattern": [2]}


@pytest.mark.parametrize(
    ("rule", "cells"),
    [
        ({}, EDGES),
        ({"pattern": [0, 0, 0, 2000, 2, 0, 0, 0, 0]}, {(2, 2, 0)}),
        ({"yModulo": 2}, {(1, 2, 0), (3, 2, 1)}),
        ({"chance": 0}, set()),
        ({"pattern": [0, 0, 0, 2, -1, 0, 0, 0, 0], "outOfBoundsValue": 2, "yModulo": 9}, {(0, 0, 0), (5, 0, 1)}),
        (CENTRE | {"tileMode": "Stamp", "tileRectsIds": [[0, 2]], "pivotY": 1}, {(2, 1, 0), (2, 2, 0)}),
    ],
)
def test_auto_layer_rules_are_run(save, rule, cells):
    tiles = copied(save(project(**rule)))["levels"][1]["layerInstances"][2]["autoLayerTiles"]
    assert {(tile["px"][0] // 4, tile["px"][1] // 4, tile["f"]) for tile in tiles} == cells


def test_the_picture_shows_auto_tiles(save):
    tilemap = as_read(save(project()))
    picture = np.array(tilemap.tiles[0]._source.paint(tilemap))
    assert np.array_equal(picture[4:8, 12:16], ATLAS[6:10, 9:5:-1])


def test_levels_in_worlds_and_files_of_their_own(save, cli):
    document = project()
    level = document["levels"].pop()
    save(level, "new/Start.ldtkl")
    stub = level | {"layerInstances": None, "externalRelPath": "new/Start.ldtkl"}
    save(document | {"externalLevels": True, "worlds": [{"worldLayout": "LinearVertical", "levels": [stub]}]})
    for name, cause in ("new", "would replace"), ("game", "is made from this file"):
        ended = cli(f"generate game.ldtk -n 2 --size 8x8 -o {name}.ldtk")
        assert (ended.code, cause in ended.err) == (2, True)
    assert cli("generate game.ldtk -n 2 --size 9x8 -o out/b.ldtk").code == 0
    assert sorted(path.name for path in Path("out/b").iterdir()) == ["Start.ldtkl", "Waveloom_1.ldtkl"]
    assert as_read(Path("out/b.ldtk"), level="Waveloom_1").grid.shape == (8, 9)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("game.ldtk --level Strat", "Did you mean 'Start'"),
        ("game.ldtk --layers Things", "unknown IntGrid or tile layer"),
        ("game.ldtk -n 2 --symmetry 8 --size 40x40 --seed 1", "can only flip"),
        ("room.txt", "learnt from an LDtk project"),
        ("away/game.ldtk", "art.png: there is no such file"),
    ],
)
def test_refusals(save, room, cli, line, cause):
    save(project())
    save(project(), "away/game.ldtk")
    ended = cli(f"generate {line} -o new.ldtk")
    assert (ended.code, cause in " ".join(ended.err.split())) == (2, True), ended.err
    assert not Path("new.ldtk").exists()


def test_an_intgrid_alone_may_turn(save, cli):
    save(project())
    assert cli("generate game.ldtk --layers Ground -n 2 --symmetry 8 --size 12x12 -o new.ldtk").code == 0
