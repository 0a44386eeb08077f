"""LDtk's entities: learnt, written back, and kept in a drawn level."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from test_ldtk import ATLAS, as_read, layer, project

import waveloom

ROOMS = ["############", "#....#.....#", "#..........#", "#..........#", "#....#.....#", "#....#.....#", "############"]
HERO = {"uid": 40, "identifier": "Hero", "tags": ["actor"], "width": 4, "height": 4, "maxCount": 1}
HERO |= {"exportToToc": True, "fieldDefs": [{"uid": 50, "exportToToc": True}, {"uid": 51}]}
DOOR = {"uid": 41, "identifier": "Door", "width": 4, "height": 4, "resizableY": True}
LEVER = {"uid": 42, "identifier": "Lever", "width": 4, "height": 4, "tileRenderMode": "Stretch"}
LEARN = "game.ldtk --objects -n 2 --whole --no-periodic-input"


def field(uid, name, kind, value):
    return {"defUid": uid, "__identifier": name, "__type": kind, "__value": value, "realEditorValues": []}


def address(iid, level="start"):
    return {"entityIid": iid, "layerIid": "Things", "levelIid": level, "worldIid": "world"}


def entity(definition, iid, px, *fields, pivot=(0, 0), **keys):
    own = {
        "__identifier": definition["identifier"],
        "defUid": definition["uid"],
        "iid": iid,
        "px": px,
        "__pivot": pivot,
    }
    return own | {"width": 4, "height": 4, "__smartColor": "#ff0000", "fieldInstances": fields} | keys


def game():
    """A hero who patrols, and a lever for the door between two rooms."""
    patrol = field(51, "patrol", "Array<Point>", [{"cx": 9, "cy": 5}, {"cx": 1, "cy": 3}])
    tile = {"__tile": {"tilesetUid": 9, "x": 1, "y": 6, "w": 4, "h": 4}}
    entities = [
        entity(HERO, "hero", [10, 16], field(50, "life", "Int", 7), patrol, pivot=(0.5, 1)),
        entity(DOOR, "door", [20, 8], field(52, "key", "LocalEnum.Key", "Brass"), height=8),
        entity(LEVER, "lever", [32, 12], field(53, "opens", "Array<EntityRef>", [address("door")]), **tile),
    ]
    size, ground = {"__cWid": 12, "__cHei": 7}, [1 if cell == "#" else 2 for cell in "".join(ROOMS)]
    document = project(chance=0) | {"dummyWorldIid": "world", "toc": [{"identifier": "Hero", "instancesData": []}]}
    document["defs"]["entities"] = [HERO, DOOR, LEVER]
    document["levels"][0]["layerInstances"] = [
        layer(1, "Things", "Entities", entityInstances=entities, **size),
        layer(3, "Ground", "IntGrid", intGridCsv=ground, **size),
    ]
    return json.loads(json.dumps(document))


@pytest.fixture
def save(write):
    write("art.png", ATLAS)
    return lambda document, name="game.ldtk": Path(write(name, json.dumps(document)))


def load(name):
    return json.loads(Path(name).read_text("utf-8"))


def things(level, identifier=None):
    return [one for one in level["layerInstances"][0]["entityInstances"] if identifier in (None, one["__identifier"])]


def value(one, name):
    return next(field["__value"] for field in one["fieldInstances"] if field["__identifier"] == name)


def test_an_entity_is_part_of_its_cells(save):
    tiles, grid, *_ = as_read(save(game()), objects=True)
    hero, door, below = (tiles[grid[y, x]] for x, y in [(2, 3), (5, 2), (5, 3)])
    assert (hero.name, hero.tags) == ("Ground:2+Things:Hero", {"Ground", "Things", "Hero", "actor", "Hero:area"})
    assert (door.name, below.name) == ("Ground:2+Things:Door(Brass 4x8)", "Ground:2+Things:Door(Brass 4x8)@0.1")
    assert {"Door", "key=Brass", "Door:area"} <= door.tags
    assert ("Door" in below.tags, "Door:area" in below.tags) == (False, True)
    assert len(as_read(Path("game.ldtk")).tiles) == 2


def test_entity_layers_can_be_chosen(save):
    document = game()
    layers = document["levels"][0]["layerInstances"]
    layers.insert(1, layers[0] | {"__identifier": "Notes", "entityInstances": [layers[0]["entityInstances"].pop()]})
    for names, wanted in [(("Ground",), {"Hero", "Lever"}), (("Notes",), {"Lever"}), (("Things", "Ground"), {"Hero"})]:
        tiles = as_read(save(document), objects=True, layers=names).tiles
        assert {"Hero", "Lever"} & set().union(*(tile.tags for tile in tiles)) == wanted


@pytest.mark.parametrize("symmetry", [1, 2])
def test_a_pack_has_whole_entities_that_lead_to_each_other(save, cli, symmetry):
    save(game())
    model = f"{LEARN} --symmetry {symmetry}"
    ended = cli(f"generate {model} --size 40x30 --seed 1 --count 3 -o out/pack.ldtk")
    assert (ended.code, "the project allows 1" in " ".join(ended.err.split())) == (0, True)
    saved = load("out/pack.ldtk")
    iids, listed = [one["iid"] for level in saved["levels"] for one in things(level)], []
    assert len(iids) == len(set(iids))
    for level in saved["levels"][1:]:
        ground, doors = np.reshape(level["layerInstances"][1]["intGridCsv"], (30, 40)), things(level, "Door")
        home = {"layerIid": level["layerInstances"][0]["iid"], "levelIid": level["iid"], "worldIid": "world"}
        assert all(things(level, name) for name in ("Hero", "Door", "Lever"))
        for door in doors:
            x, y = door["__grid"]
            assert (door["px"], door["height"], value(door, "key")) == ([4 * x, 4 * y], 8, "Brass")
            assert np.pad(ground[:, x], 1, constant_values=1)[y : y + 4].tolist() == [1, 2, 2, 1]
        for lever in things(level, "Lever"):
            expected = np.add(lever["px"], (-12, -4))
            distances = {door["iid"]: np.square(expected - door["px"]).sum() for door in doors}
            [target] = value(lever, "opens")
            assert (distances[target["entityIid"]], target | home) == (min(distances.values()), target)
            assert lever["fieldInstances"][0]["realEditorValues"][0]["params"] == [target["entityIid"]]
        for hero in things(level, "Hero"):
            x, y = hero["__grid"]
            points = [(min(x + 7, 39), min(y + 2, 29)), (max(x - 1, 0), y)]
            assert hero["px"] == [4 * x + 2, 4 * y + 4]
            assert value(hero, "patrol") == [{"cx": cx, "cy": cy} for cx, cy in points]
            assert [text["params"] for text in hero["fieldInstances"][1]["realEditorValues"]] == [
                [f"{cx},{cy}"] for cx, cy in points
            ]
            place = {
                "worldX": level["worldX"] + 4 * x + 2,
                "worldY": level["worldY"] + 4 * y + 4,
                "widPx": 4,
                "heiPx": 4,
            }
            assert (hero["__worldX"], hero["__worldY"]) == (place["worldX"], place["worldY"])
            listed.append({"iids": home | {"entityIid": hero["iid"]}, "fields": {"life": 7}} | place)
    assert saved["toc"] == [{"identifier": "Hero", "instancesData": listed}]
    assert cli(f"check {model} out/pack.ldtk").out.count("obeys the rules") == 3
    things(saved["levels"][2], "Door")[0]["px"][1] += 4
    assert cli(f"check {model} {save(saved, 'out/pack.ldtk')}").code == 1


def made(size, *constraints):
    keys = {"objects": True, "n": 2, "whole": True, "periodic_input": False, "seed": 1, "constraints": constraints}
    waveloom.generate("game.ldtk", size=size, **keys).save("new.ldtk")
    return load("new.ldtk")["levels"][-1]


def test_entities_are_counted_and_a_reference_to_none_is_dropped(save, caplog):
    save(game())
    counts = [
        {"kind": "count", "tiles": name, "min": n, "max": n} for name, n in [("actor", 1), ("Lever", 2), ("Door", 0)]
    ]
    level = made((20, 14), *counts)
    assert sorted(one["__identifier"] for one in things(level)) == ["Hero", "Lever", "Lever"]
    assert [(f["__value"], f["realEditorValues"]) for one in things(level, "Lever") for f in one["fieldInstances"]] == [
        ([], [])
    ] * 2
    assert ("2 in Lever.opens" in caplog.text, "allows" in caplog.text) == (True, False)


def test_each_example_keeps_its_fields_and_may_lead_to_another_level(save):
    document = game()
    cellar = game()["levels"][0] | {"identifier": "Cellar", "iid": "cellar", "uid": 1}
    cellar["layerInstances"][0]["entityInstances"] = [entity(DOOR, "hatch", [4, 4])]
    document["levels"].append(cellar)
    far = field(53, "opens", "Array<EntityRef>", [address("hatch", "cellar"), address("deleted")])
    document["levels"][0]["layerInstances"][0]["entityInstances"].append(entity(LEVER, "far", [36, 8], far))
    save(document)
    level = made((40, 30))
    targets = [value(lever, "opens") for lever in things(level, "Lever")]
    assert {target["levelIid"] for [target] in targets} == {"cellar", level["iid"]}
    assert [address("hatch", "cellar")] in targets


def test_pictures_show_entities(save, cli):
    save(game())
    assert cli(f"generate {LEARN} --drawn game.ldtk --repair -o new.png").code == 0
    picture = np.array(Image.open("new.png").convert("RGBA"))
    assert np.array_equal(picture[12:16, 32:36], ATLAS[6:10, 1:5])
    assert (picture[8:16, 20] == (255, 0, 0, 255)).all()


@pytest.mark.parametrize("objects", ["", "--objects"])
@pytest.mark.parametrize(
    ("job", "shift"),
    [("--reroll 10,1,1,5", (0, 0)), ("--repair", (0, 0)), ("--size 12x13 --offset 0,6", (0, 6))],
)
def test_a_drawn_level_keeps_its_entities(save, cli, objects, job, shift):
    save(game())
    drawn = game()
    things(drawn["levels"][0], "Hero")[0]["fieldInstances"][0]["__value"] = 99
    things(drawn["levels"][0], "Hero")[0]["fieldInstances"].append(field(54, "song", "FilePath", "a.ogg"))
    drawn["defs"]["tilesets"][0]["relPath"] = "../art.png"
    save(drawn, "mine/level.ldtk")
    ended = cli(f"generate game.ldtk -n 2 {objects} --drawn mine/level.ldtk {job} --seed 1 -o new.ldtk")
    assert ended.code == 0, ended.err
    level, (x, y) = load("new.ldtk")["levels"][1], shift
    hero, door, lever = (one for one in things(level) if one["px"][1] >= 4 * y and one["px"][0] < 40)
    assert [one["px"] for one in (hero, door, lever)] == [
        [a + 4 * x, b + 4 * y] for a, b in [(10, 16), (20, 8), (32, 12)]
    ]
    assert (value(hero, "life"), value(hero, "song")) == (99, "mine/a.ogg")
    assert value(hero, "patrol")[0] == {"cx": 9 + x, "cy": 5 + y}
    assert value(lever, "opens")[0]["entityIid"] == door["iid"] != "door"
    assert cli(f"check game.ldtk -n 2 {objects} new.ldtk").code == 0


def test_a_rerolled_entity_goes_and_its_lever_is_not_given_to_another(save, cli):
    document = game()
    document["levels"][0]["layerInstances"][0]["entityInstances"].append(entity(DOOR, "other", [40, 20]))
    save(document)
    ended = cli("generate game.ldtk -n 2 --drawn game.ldtk --reroll 4,1,3,5 --seed 1 -o new.ldtk")
    level = load("new.ldtk")["levels"][1]
    assert [one["px"] for one in things(level)] == [[10, 16], [32, 12], [40, 20]]
    assert value(things(level, "Lever")[0], "opens") == []
    assert all(words in " ".join(ended.err.split()) for words in ("changed: 1 Door", "1 in Lever.opens"))


def test_an_entity_that_the_project_lacks_is_left_out(save, cli):
    save(game())
    drawn = game()
    drawn["defs"]["entities"][0]["identifier"] = "Ghost"
    ended = cli(f"generate game.ldtk -n 2 --drawn {save(drawn, 'other.ldtk')} --repair -o new.ldtk")
    assert "does not define: 1 Ghost" in " ".join(ended.err.split())
    assert [one["__identifier"] for one in things(load("new.ldtk")["levels"][1])] == ["Door", "Lever"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"defUid": 99}, "does not define it"),
        ({"px": None}, "px"),
        ({"width": 0}, "width"),
        ({"fieldInstances": [field(51, "patrol", "Point", "3,4")]}, "points"),
    ],
)
@pytest.mark.parametrize("job", ["--objects", "--drawn game.ldtk --repair"])
def test_a_damaged_entity_is_named(save, cli, change, cause, job):
    document = game()
    things(document["levels"][0])[1].update(change)
    ended = cli(f"generate {save(document)} -n 2 {job} -o new.ldtk")
    assert (ended.code, "entity 2" in (said := " ".join(ended.err.split())), cause in said) == (2, True, True), said
