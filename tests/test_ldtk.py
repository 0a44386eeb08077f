"""LDtk projects in and out."""

import itertools
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from waveloom import Run
from waveloom._formats import WRITERS, read_sources
from waveloom._formats.format import Reading
from waveloom._model.tiles import TileMap, number_tiles
from waveloom._model.vocabulary import Vocabulary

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


def as_read(path, level=None, **reading):
    tiles, [grid] = number_tiles(read_sources(path, Reading(**reading), [level] if level else []))
    return TileMap(tiles, grid, 1)


def copied(path):
    return json.loads(WRITERS[".ldtk"](as_read(path), Path("new.ldtk"))[Path("new.ldtk")])


def test_a_stack_of_layers_is_one_tile(save, caplog):
    tiles = as_read(save(project())).tiles
    assert [tile.name for tile in tiles] == ["", f"Ground:{WALL}", "Ground:2+Decor:1+Decor:2x"]
    assert tiles[1].tags == {"Ground", WALL}
    assert np.array_equal(tiles[2].art, ATLAS[6:10, 4:0:-1])
    assert "Entities are not learnt" in caplog.text
    assert as_read(Path("game.ldtk"), layers=("Ground",)).tiles[2].name == "Ground:2"


@pytest.mark.parametrize(
    ("word", "meant"),
    [("Decor:2", [1]), ("*Decor:2", [1, 2, 4]), ("Decor:2x", [4]), ("Decor:1", [4]), ("*Ground:2", [4])],
)
def test_a_piece_names_its_tiles_on_any_ground(save, word, meant):
    document = project()
    document["levels"][0]["layerInstances"][1]["gridTiles"] += [{"px": [4, y], "t": 2, "f": 0} for y in (0, 4)]
    words = Vocabulary(as_read(save(document)).tiles, {})
    assert np.flatnonzero(words.tiles([word])).tolist() == meant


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


def auto_tiles(path):
    return copied(path)["levels"][1]["layerInstances"][2]["autoLayerTiles"]


def with_rules(*rules):
    """Numbered from 20. Unless it says otherwise, each matches only the middle cell."""
    document, plain = project(), RULE | CENTRE | {"flipX": False, "breakOnMatch": False}
    group = document["defs"]["layers"][2]["autoRuleGroups"][0]
    group["rules"] = [plain | rule | {"uid": uid} for uid, rule in enumerate(rules, 20)]
    return document


def test_auto_tiles_are_in_display_order(save):
    stamps = {"size": 3, "pattern": RULE["pattern"], "flipX": True, "tileMode": "Stamp", "tileRectsIds": [[0, 2]]}
    tiles = auto_tiles(save(with_rules(stamps, {})))
    wanted = [(21, 14, 3)] + [(20, cell, tile) for cell in (7, 9, 13, 15, 19, 21) for tile in (0, 2)]
    assert [(*tile["d"], tile["t"]) for tile in tiles] == wanted


def test_a_near_stamp_covers_a_far_one(save):
    tilemap = as_read(save(with_rules({"pattern": [1], "tileMode": "Stamp", "tileRectsIds": [[0, 2]], "pivotY": 1})))
    picture = np.array(tilemap.tiles[0]._source.paint(tilemap))
    assert np.array_equal(picture[4:8, 4:8], ATLAS[1:5, 1:5])


@pytest.mark.parametrize(
    ("first", "drawn"),
    [
        ({"tileRectsIds": [[2]]}, [2]),
        ({"tileRectsIds": [[0]]}, [3, 0]),
        ({"tileRectsIds": [[0]], "breakOnMatch": True}, [0]),
        ({"tileRectsIds": [[2]], "alpha": 0.5}, [3, 2]),
        ({"tileRectsIds": [[2]], "tileXOffset": 1, "tileRandomXMin": -1, "tileRandomXMax": -1}, [3, 2]),
        ({"tileRectsIds": [[0, 2]], "tileMode": "Stamp"}, [0, 2]),
        ({"tileRectsIds": [[None, 2]], "tileMode": "Stamp"}, [2]),
        ({"tileRectsIds": [[None]], "tileMode": "Stamp"}, [3]),
        ({"tileRectsIds": [[None]], "breakOnMatch": True}, []),
        ({"tileRectsIds": [], "breakOnMatch": True}, [3]),
        ({"tileRectsIds": None, "tileIds": [None]}, [3]),
        ({"tileRectsIds": None, "tileIds": [0, 2], "tileMode": "Stamp"}, [0, 2]),
    ],
)
@pytest.mark.parametrize("sheet", ["art.png", "art.aseprite"])
def test_what_keeps_later_rules_from_a_cell(save, write, first, drawn, sheet):
    """Only tile 0 has a hole in it."""
    atlas, document = ATLAS.copy(), with_rules(first, {})
    atlas[1, 1] = 0
    write(sheet, atlas if sheet == "art.png" else "unread")
    document["defs"]["tilesets"][0] |= {"relPath": sheet, "cachedPixelData": {"opaqueTiles": "0111"}}
    assert [tile["t"] for tile in auto_tiles(save(document))] == drawn


@pytest.mark.parametrize(
    ("group", "field", "switched_on", "applies"),
    [
        ({"isOptional": True}, {"__value": "Snow"}, False, True),
        ({"isOptional": True}, {"__value": "Sand"}, True, False),
        ({"isOptional": True}, None, False, False),
        ({"isOptional": True}, None, True, True),
        ({"active": False}, {"__value": "Snow"}, False, False),
        ({}, {"__value": None}, False, False),
        ({}, None, False, True),
        ({"biomeRequirementMode": 1}, {"__value": ["Snow"]}, False, False),
        ({"biomeRequirementMode": 1}, {"__value": ["Cave", "Snow"]}, False, True),
    ],
)
def test_which_groups_apply(save, group, field, switched_on, applies):
    document = project()
    definition, level = document["defs"]["layers"][2], document["levels"][0]
    definition["biomeFieldUid"] = 8
    definition["autoRuleGroups"][0] |= group | {"requiredBiomeValues": ["Snow", "Cave"]}
    level["fieldInstances"] += [field | {"defUid": 8}] if field else []
    level["layerInstances"][2]["optionalRules"] = [19] if switched_on else []
    assert bool(auto_tiles(save(document))) == applies


@pytest.mark.parametrize(("side", "covered"), [(4, 2 * 6 + 2), (2, 2 * 12 + 2)])
def test_a_tile_layer_can_keep_rules_from_its_cells(save, side, covered):
    document = with_rules({"pattern": [0]})
    document["defs"]["layers"][2]["autoTilesKilledByOtherLayerUid"] = 2
    width, height = 24 // side, 20 // side
    ground = {"__gridSize": side, "__cWid": width, "__cHei": height, "intGridCsv": [0] * width * height}
    document["levels"][0]["layerInstances"][2] |= ground
    assert set(range(width * height)) - {tile["d"][1] for tile in auto_tiles(save(document))} == {covered}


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
        ("room.txt --count 2", "learnt from an LDtk project"),
        ("room.txt --level all", "no level to choose"),
        ("game.ldtk --level all --level Strat", "Did you mean 'Start'"),
        ("game.ldtk --count 1001", "at most 1,000 levels"),
        ("game.ldtk --count 2 -o new.png", "Put {seed} in it"),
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


def with_levels(*names, **settings):
    """Copies of the one level, side by side."""
    document = project() | settings
    document["levels"] = [
        project()["levels"][0] | {"identifier": name, "iid": name, "uid": uid, "worldX": 24 * uid}
        for uid, name in enumerate(names)
    ]
    return document


def erase(level, *names):
    for part in level["layerInstances"]:
        if part["__identifier"] in names:
            part |= {"gridTiles": [], "intGridCsv": [0] * len(part["intGridCsv"])}


def origins(path, *levels, **reading):
    return [sample.origin for sample in read_sources(path, Reading(**reading), levels)]


def test_levels_are_chosen_once_each(save, caplog):
    document = with_levels("Empty", "Bare", "Full")
    erase(document["levels"][0], "Decor", "Ground")
    erase(document["levels"][1], "Decor")
    path = save(document)
    assert origins(path, "all") == ["game.ldtk#Bare", "game.ldtk#Full"]
    assert caplog.text.count("Entities are not learnt") == 1
    assert origins(path, "Full", "all", "Full") == ["game.ldtk#Full", "game.ldtk#Bare"]
    assert origins(path, "Full", "Full") == origins(path, "all", layers=("Decor",)) == ["game.ldtk"]
    assert origins(save(with_levels("One", "all", "Two")), "all", "Two") == ["game.ldtk#all", "game.ldtk#Two"]


def test_levels_share_one_grid_size(save, cli):
    document = with_levels("Coarse", "One", "Two")
    for level in document["levels"]:
        level["layerInstances"][1]["__gridSize"] = 8
        erase(level, "Ground" if level["identifier"] == "Coarse" else "Decor")
    assert origins(save(document), "all") == ["game.ldtk#One", "game.ldtk#Two"]
    ended = cli("generate game.ldtk --level Coarse --level One --level Two")
    assert (ended.code, "another grid size" in " ".join(ended.err.split())) == (2, True)


@pytest.mark.parametrize("layers", ["", "--layers Decor --layers Ground"])
def test_each_tile_keeps_its_tile_set(save, write, cli, layers):
    document = with_levels("Day", "Night")
    document["defs"]["layers"][2]["autoRuleGroups"] = []
    tilesets = document["defs"]["tilesets"]
    tilesets.append(tilesets[0] | {"uid": 10, "identifier": "Dark", "relPath": "dark.png"})
    document["levels"][1]["layerInstances"][1] |= {"__tilesetDefUid": 10, "overrideTilesetUid": 10}
    dark = ATLAS // np.uint8([2, 2, 2, 1])
    write("dark.png", dark)
    save(document)
    model = f"--level all -n 2 {layers}"
    assert cli(f"generate game.ldtk {model} --size 30x30 --seed 1 -o new.ldtk -o new.png").code == 0
    saved, picture = json.loads(Path("new.ldtk").read_text("utf-8")), np.array(Image.open("new.png").convert("RGBA"))
    for level in saved["levels"]:
        assert [part["layerDefUid"] for part in level["layerInstances"]] == [1, 30, 2, 3]
    assert [part["uid"] for part in saved["defs"]["layers"]] == [1, 30, 2, 3]
    assert (saved["levels"][2]["uid"], saved["nextUid"]) == (31, 32)
    for part, uid, atlas in zip(saved["levels"][2]["layerInstances"][1:3], (10, 9), (dark, ATLAS), strict=True):
        x, y = part["gridTiles"][0]["px"]
        assert part["__tilesetDefUid"] == uid
        assert np.array_equal(picture[y : y + 4, x : x + 4], atlas[6:10, 4:0:-1])
    assert cli(f"check game.ldtk new.ldtk {model}").code == 0


@pytest.mark.parametrize(("layout", "external"), [("Free", False), ("GridVania", True)])
def test_a_pack_holds_the_map_of_every_seed(save, cli, layout, external):
    grid = {"worldGridWidth": 100, "worldGridHeight": 100}
    save(with_levels("Start", "Waveloom_2", worldLayout=layout, externalLevels=external, **grid))
    ended = cli("generate game.ldtk -n 2 --size 30x20 --seed 1 --count 7 -o out/pack.ldtk -o {seed}.json --json")
    records = list(map(json.loads, ended.out.splitlines()))
    assert [record["level"] for record in records] == [f"Waveloom_{number}" for number in (1, 3, 4, 5, 6, 7, 8)]
    for seed, record in enumerate(records, 1):
        assert record["files"] == [str(Path("out/pack.ldtk")), f"{seed}.json"]
        ours, theirs = as_read(Path(f"{seed}.json")), as_read(Path("out/pack.ldtk"), record["level"])
        assert (ours.tiles, ours.grid.tolist()) == (theirs.tiles, theirs.grid.tolist())
    saved = json.loads(Path("out/pack.ldtk").read_text("utf-8"))
    levels = saved["levels"][2:]
    if external:
        levels = [json.loads(Path("out", level["externalRelPath"]).read_text("utf-8")) for level in levels]
        assert all(level["worldX"] % 100 == level["worldY"] % 100 == 0 for level in levels)
    assert ([level["uid"] for level in levels], saved["nextUid"]) == (list(range(30, 37)), 37)
    assert len({part["iid"] for level in levels for part in [level, *level["layerInstances"]]}) == 28
    assert {level["fieldInstances"][0]["__value"] for level in levels} == {"../a.ogg"}
    assert min(level["worldX"] for level in levels) > 48
    for one, other in itertools.combinations(levels, 2):
        assert abs(one["worldX"] - other["worldX"]) > 120 or abs(one["worldY"] - other["worldY"]) > 80


def test_a_seed_that_fails_is_left_out_of_the_pack(save, cli, monkeypatch):
    save(project())
    finish = Run.finish

    def fail_on_even_seeds(run, report):
        if run.seed % 2 == 0:
            run = Run(
                "game.ldtk", n=2, seed=run.seed, constraints=[{"kind": "border", "tiles": "Ground:2+Decor:1+Decor:2x"}]
            )
        return finish(run, report)

    monkeypatch.setattr(Run, "finish", fail_on_even_seeds)
    ended = cli("generate game.ldtk -n 2 --size 8x8 --seed 1 --count 3 -o pack.ldtk --json")
    assert [json.loads(line).get("level") for line in ended.out.splitlines()] == ["Waveloom_1", None, "Waveloom_2"]
    assert ended.code != 0
    assert len(json.loads(Path("pack.ldtk").read_text("utf-8"))["levels"]) == 3


def test_check_judges_every_level_of_a_pack(save, cli):
    save(project())
    assert cli("generate game.ldtk -n 2 --size 9x9 --seed 1 --count 3 -o pack.ldtk").code == 0
    ended = cli("check game.ldtk pack.ldtk -n 2")
    assert (ended.code, ended.out.count("obeys the rules")) == (0, 3)
    saved = json.loads(Path("pack.ldtk").read_text("utf-8"))
    saved["levels"][2]["layerInstances"][2]["intGridCsv"][40] = 7
    ended = cli(f"check game.ldtk {save(saved, 'pack.ldtk')} -n 2 --json")
    assert ended.code != 0
    assert {json.loads(line)["level"] for line in ended.out.splitlines()} == {"Waveloom_2"}


def spoil(level):
    level["layerInstances"][2]["intGridCsv"][7] = 7


@pytest.mark.parametrize("change", [{"identifier": "Boss"}, {"identifier": "waveloom_1", "iid": "duplicate"}])
def test_a_renamed_level_is_still_the_map(save, cli, change):
    save(project())
    assert cli("generate game.ldtk -n 2 --size 9x8 --seed 1 -o new.ldtk -o new.json").code == 0
    saved = json.loads(Path("new.ldtk").read_text("utf-8"))
    saved["levels"][1] |= change
    save(saved, "new.ldtk")
    assert cli("check game.ldtk new.ldtk -n 2").out == f"{change['identifier']} in new.ldtk obeys the rules.\n"
    assert cli("generate game.ldtk -n 2 --drawn new.ldtk --repair -o kept.json").code == 0
    assert np.array_equal(as_read(Path("kept.json")).grid, as_read(Path("new.json")).grid)
    spoil(saved["levels"][1])
    assert cli(f"check game.ldtk {save(saved, 'new.ldtk')} -n 2").code == 1


def test_a_renamed_level_of_a_pack_is_judged(save, cli):
    save(project())
    assert cli("generate game.ldtk -n 2 --size 9x9 --seed 1 --count 3 -o pack.ldtk").code == 0
    saved = json.loads(Path("pack.ldtk").read_text("utf-8"))
    saved["levels"][1]["identifier"] = "Boss"
    spoil(saved["levels"][1])
    saved["levels"].reverse()
    ended = cli(f"check game.ldtk {save(saved, 'pack.ldtk')} -n 2 --json")
    assert {json.loads(line)["level"] for line in ended.out.splitlines()} == {"Boss"}
    assert "Reading 'Waveloom_3'" in cli("generate game.ldtk -n 2 --drawn pack.ldtk --repair -o kept.json").err


def test_one_of_several_own_levels_must_be_named(save, cli):
    save(project())
    document = with_levels("Good", "Bad")
    spoil(document["levels"][1])
    save(document, "own.ldtk")
    for line in "check game.ldtk own.ldtk", "generate game.ldtk --drawn own.ldtk":
        ended = cli(f"{line} -n 2")
        assert (ended.code, "own.ldtk#Good" in ended.err) == (2, True)
    assert [cli(f"check game.ldtk own.ldtk#{name} -n 2").code for name in ("Good", "Bad", "Ugly")] == [0, 1, 2]
    assert cli("generate game.ldtk -n 2 --drawn own.ldtk#Good --repair -o kept.json").code == 0
    assert np.array_equal(as_read(Path("kept.json")).grid, WALLS)
    assert "is made from this file" in cli("generate game.ldtk -n 2 --drawn own.ldtk#Good --repair -o own.ldtk").err


@pytest.mark.parametrize(
    ("style", "own", "files"),
    [
        ("Lowercase", ["waveloom_1"], {"waveloom_1", "waveloom_2"}),
        ("Uppercase", ["START"], {"START", "WAVELOOM_1"}),
        ("Free", ["WAVELOOM_1", "cave", "Cave"], {"WAVELOOM_1", "cave", "Cave_", "Waveloom_2"}),
    ],
)
def test_names_follow_the_project_and_differ_by_more_than_case(save, cli, style, own, files):
    save(with_levels(*own, identifierStyle=style, externalLevels=True))
    assert cli("generate game.ldtk -n 2 --size 8x8 --seed 1 -o new.ldtk").code == 0
    assert {path.stem for path in Path("new").iterdir()} == files
