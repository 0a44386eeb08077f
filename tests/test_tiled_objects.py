"""Tiled's objects: learnt with their cells, and kept in a drawn map. Tiled itself reads what is written."""

import json
from pathlib import Path

import numpy as np
import pytest
import pytiled_parser
import pytmx
from tiled_files import CELLS, SHEET, csv, drawn_by_tiled, layer, noise, run, tmx

import waveloom

PLAIN = np.ones((4, 4), int)
SPAWN = '<object id="7" name="start" type="spawn" x="11" y="21"><point/></object>'
SHAPES = """<object id="1" name="box" x="1.5" y="2" width="5" height="3" rotation="15" visible="0"><properties>
<property name="gold" type="int" value="5"/><property name="say">two
lines &amp; &lt;more&gt;</property><property name="script" type="file" value="open.lua"/></properties></object>
<object id="2" name="pond" x="17" y="1" width="6" height="4"><ellipse/></object>
<object id="3" name="wall" x="2" y="17"><polygon points="0,0 9.25,-3 4,20"/></object>
<object id="4" name="walk" x="26" y="27"><polyline points="0,0 -5,1"/></object>
<object id="5" name="sign" x="24" y="8" width="8" height="8"><text wrap="1" color="#ff0000">Hi &amp; bye</text></object>
<object id="6" name="bush" gid="2147483650" x="16" y="32" width="8" height="16"/>"""
SWITCH = """<object id="3" name="switch" x="4" y="4"><properties><property name="opens" type="object" value="9"/>
</properties><point/></object><object id="9" name="door" x="28" y="28"><point/></object>"""
GRIDS = [
    {},
    {"orientation": "isometric", "tilewidth": 16},
    {"orientation": "staggered", "staggeraxis": "y", "staggerindex": "odd"},
    {"orientation": "hexagonal", "staggeraxis": "x", "staggerindex": "even", "hexsidelength": 4},
]
each_syntax = pytest.mark.parametrize("out", ["out/map.tmx", "out/map.tmj"])


@pytest.fixture(autouse=True)
def land(write):
    write("land.png", noise(16, 16))


def furnished(objects, cells=PLAIN, **header):
    return tmx(layer(cells) + f'<objectgroup name="Things">{objects}</objectgroup>', **header)


def as_tiled_reads(path):
    run("tiled", "--export-map", "json", "--detach-templates", path, "back.json")
    return json.loads(Path("back.json").read_text())


def objects_in(path):
    return [one for part in as_tiled_reads(path)["layers"] for one in part.get("objects", [])]


def count(tiles, number):
    return {"kind": "count", "tiles": tiles, "min": number, "max": number}


def learnt(source, **options):
    return waveloom.load(source, objects=True, model="adjacent", **options)


@each_syntax
@pytest.mark.parametrize("source", ["in.tmx", "in.tmj"])
def test_objects_come_back_whole_with_new_ids(write, source, out):
    run("tiled", "--export-map", "json", write("in.tmx", furnished(SHAPES + SPAWN)), "in.tmj")
    model = learnt(source)
    waveloom.generate(model, size=(16, 16), seed=1).save(out)

    def essence(one):
        return one | {"id": 0, "x": one["x"] % 8, "y": one["y"] % 8}

    wanted, found = {one["name"]: essence(one) for one in objects_in("in.tmx")}, objects_in(out)
    assert {one["name"] for one in found} == set(wanted)
    assert all(essence(one) == wanted[one["name"]] for one in found)
    assert len({one["id"] for one in found}) == len(found) < as_tiled_reads(out)["nextobjectid"]
    assert waveloom.check(model, out) == waveloom.check(model, "back.json") == []


@each_syntax
def test_other_readers_open_objects(write, out):
    sheet = SHEET.format("").replace("name=", 'tilecount="4" columns="2" name=')
    sheet = sheet.replace('.png"', '.png" width="16" height="16"')
    model = learnt(write("in.tmx", furnished(SHAPES, sheets=sheet)))
    waveloom.generate(model, size=(9, 9), seed=1).save(out)
    assert len(pytiled_parser.parse_map(Path(out)).layers[1].tiled_objects) == len(objects_in(out)) > 0
    if out.endswith(".tmx"):
        assert len(list(pytmx.TiledMap(out).objects)) == len(objects_in(out))


@pytest.mark.parametrize("tag", ["start", "spawn"])
def test_name_and_class_are_tags_of_the_cell(write, tag):
    result = waveloom.generate(learnt(write("in.tmx", furnished(SPAWN))), constraints=[count(tag, 3)], seed=1)
    result.save("map.tmx")
    cells = np.argwhere(result.names == "land:0@start:spawn").tolist()
    assert [[(one["y"] - 5) / 8, (one["x"] - 3) / 8] for one in objects_in("map.tmx")] == cells
    assert len(cells) == 3


def test_objects_that_differ_only_in_offset_and_properties_are_one_tile(write):
    chest = '<object name="chest" x="{0}" y="4"><properties><property name="gold" value="{0}"/></properties><point/>'
    model = learnt(write("in.tmx", furnished("".join(chest.format(x) + "</object>" for x in (1, 18)))))
    waveloom.generate(model, size=(16, 16), seed=1).save("map.tmx")
    assert len(model.tiles) == 2
    assert {(one["x"] % 8, one["properties"][0]["value"]) for one in objects_in("map.tmx")} == {(1, "1"), (2, "18")}


@pytest.mark.parametrize("grid", GRIDS)
def test_tile_objects_are_drawn_as_tiled_draws_them(write, grid):
    things = """<object id="1" gid="2" x="16" y="16" width="8" height="8"/>
    <object id="2" gid="2147483651" x="10" y="14" width="16" height="16"/>
    <object id="3" gid="4" x="2" y="10" width="8" height="8" rotation="90"/>
    <object id="4" gid="4" x="10" y="10" width="8" height="8" visible="0"/>"""
    above = layer(np.where(CELLS == 4, 3, 0), "Roofs")
    sample = tmx(f'{layer()}<group name="Up"><objectgroup name="Things">{things}</objectgroup>{above}</group>', **grid)
    model = learnt(write("in.tmx", sample))
    furnishings = [{"kind": "count", "tiles": tile.name, "min": 1} for tile in model.tiles if "@" in tile.name]
    result = waveloom.generate(model, size=(12, 12), seed=1, constraints=furnishings)
    result.save("map.tmx")
    [_, group] = as_tiled_reads("map.tmx")["layers"]
    assert [part["name"] for part in group["layers"]] == ["Things", "Roofs"]
    assert {one["gid"] for one in group["layers"][0]["objects"]} == {2, 4, 2147483651}
    assert np.array_equal(drawn_by_tiled("map.tmx"), result.image())
    assert waveloom.check(model, "map.tmx") == []


def test_objects_turn_with_the_sample(write):
    model = learnt(write("in.tmx", furnished(SHAPES + SPAWN)), symmetry=8)
    found = []
    for way in range(8):
        pin = {"kind": "place", "tiles": f"land:0 {way}", "at": (0, 0)}
        waveloom.generate(model, size=(16, 16), seed=1, constraints=[pin]).save("map.tmx")
        assert waveloom.check(model, "map.tmx") == []
        found += objects_in("map.tmx")
    assert {(one["x"] % 8, one["y"] % 8) for one in found if one["name"] == "start"} == {(3, 5), (5, 5), (5, 3), (3, 3)}
    assert {(one["width"], one["height"]) for one in found if one["name"] == "pond"} == {(6, 4), (4, 6)}


def test_a_reference_passes_to_the_nearest_copy_or_is_unset(write, caplog):
    model = learnt(write("in.tmx", furnished(SWITCH)))
    waveloom.generate(model, size=(12, 12), seed=1).save("map.tmx")
    found = objects_in("map.tmx")
    doors = {one["id"]: complex(one["x"], one["y"]) for one in found if one["name"] == "door"}
    switches = [one for one in found if one["name"] == "switch"]
    assert len(doors) > 1 < len(switches)
    for one in switches:
        expected = complex(one["x"] + 24, one["y"] + 24)
        assert abs(doors[one["properties"][0]["value"]] - expected) == min(abs(at - expected) for at in doors.values())
    assert not caplog.text
    waveloom.generate(model, seed=1, constraints=[count("door", 0), count("switch", 1)]).save("map.tmx")
    assert [one["properties"][0]["value"] for one in objects_in("map.tmx")] == [0]
    assert "'opens' of 'switch'" in caplog.text


@each_syntax
def test_templates_and_class_properties_survive(write, out):
    write("land.tsx", SHEET.format("").replace('firstgid="1"', ""))
    template = '<tileset firstgid="1" source="land.tsx"/><object type="chest" gid="3" width="8" height="8"/>'
    write("chest.tx", f"<template>{template}</template>")
    members = '<properties><property name="gold" type="int" value="3"/></properties>'
    loot = f'<properties><property name="loot" type="class" propertytype="Loot">{members}</property></properties>'
    chest = f'<object id="1" template="chest.tx" x="8" y="16">{loot}</object>'
    model = learnt(write("in.tmx", furnished(chest, sheets='<tileset firstgid="1" source="land.tsx"/>')))
    result = waveloom.generate(model, size=(5, 5), seed=1, constraints=[count("chest", 1)])
    result.save(out)
    [found] = objects_in(out)
    assert (found["gid"], found["properties"][0]["value"]) == (3, {"gold": 3})
    assert "../chest.tx" in Path(out).read_text()
    assert np.array_equal(drawn_by_tiled("back.json"), result.image())  # The rasterizer reads no templates.
    assert waveloom.check(model, out) == []


@each_syntax
@pytest.mark.parametrize("objects", [False, True])
def test_a_reroll_keeps_the_objects_outside_it(write, caplog, objects, out):
    write("in.tmx", furnished(SWITCH + SPAWN + '<object id="20" name="far" x="-50" y="3"/>', nextobjectid=40))
    model = waveloom.load("in.tmx", model="adjacent", objects=objects)
    rules = [count("spawn", 2), count("door", 1), count("switch", 1)] if objects else []
    waveloom.generate(model, drawn="in.tmx", reroll=(0, 1, 3, 3), constraints=rules, seed=1).save(out)
    found = objects_in(out)
    assert found[:3] == [one for one in objects_in("in.tmx") if one["name"] != "start"]
    assert [one["id"] for one in found[3:]] == ([40, 41] if objects else [])
    assert "left out: 'start'" in caplog.text


def test_a_repair_keeps_the_objects_of_cells_that_it_leaves(write):
    broken = PLAIN.copy()
    broken[3, 3] = 2
    result = waveloom.generate(
        write("in.tmx", tmx(layer(PLAIN))), drawn=write("own.tmx", furnished(SWITCH + SPAWN, broken)), repair=True
    )
    result.save("map.tmx")
    switch, spawn = objects_in("map.tmx")
    assert (switch["id"], switch["properties"][0]["value"], spawn["id"]) == (3, 0, 7)


@each_syntax
@pytest.mark.parametrize("grid", GRIDS)
def test_extending_moves_objects_and_images_with_the_cells(write, grid, out):
    red, green = np.full((2, 2, 4), (255, 0, 0, 255), np.uint8), np.full((8, 8, 4), (0, 255, 0, 255), np.uint8)
    write("red.png", red)
    write("land.png", np.hstack([np.zeros_like(green), green, np.full_like(green, 255)]))
    marked = PLAIN.copy()
    marked[0, 0] = 2
    things = '<objectgroup name="Things"><object id="5" gid="3" x="22" y="20" width="2" height="2"/></objectgroup>'
    image = '<imagelayer name="Sky" offsetx="14" offsety="15"><image source="red.png"/></imagelayer>'
    write("own.tmx", tmx(layer(marked) + things + image, **grid))
    model = waveloom.load(write("in.tmx", tmx(layer(PLAIN), **grid)), model="adjacent")
    waveloom.generate(model, drawn="own.tmx", size=(12, 11), offset=(4, 2), seed=1).save(out)

    def spots(path):
        pixels = drawn_by_tiled(path)
        found = [np.argwhere((pixels == colour).all(-1))[0] for colour in (green[0, 0], red[0, 0], 255)]
        return (found - found[0]).tolist()

    assert spots(out) == spots("own.tmx")


def test_an_infinite_map_keeps_its_objects_on_their_cells(write):
    chunk = f'<data encoding="csv"><chunk x="-4" y="8" width="4" height="4">{csv(PLAIN)}</chunk></data>'
    things = '<objectgroup><object id="1" x="-29" y="75"><point/></object></objectgroup>'
    write("in.tmx", tmx(layer(data=chunk) + things, infinite=1))
    waveloom.generate("in.tmx", model="adjacent", drawn="in.tmx", size=(6, 6), seed=1).save("map.tmx")
    assert [(one["x"], one["y"]) for one in objects_in("map.tmx")] == [(11, 19)]


def test_objects_added_to_a_map_of_text_tiles_are_kept(write):
    model = waveloom.load(write("in.txt", "..#.\n....\n.#..\n"), model="adjacent")
    waveloom.generate(model, size=(4, 4), seed=1).save("own.tmx")
    things = '<objectgroup><object id="4" gid="2" x="0" y="1" width="1" height="1"/></objectgroup></map>'
    write("own.tmx", Path("own.tmx").read_text().replace("</map>", things))
    waveloom.generate(model, drawn="own.tmx", reroll=(2, 2, 2, 2), seed=1).save("map.tmx")
    assert [one["id"] for one in objects_in("map.tmx")] == [4]
    assert waveloom.check(model, "map.tmx") == []


@pytest.mark.parametrize(
    ("thing", "message"),
    [
        ('<object id="2" x="nan"/>', "object 2.*x"),
        ('<object id="2"><polygon points="1,2 3"/></object>', "object 2.*polygon"),
        ('<object id="2" gid="99" x="8" y="8"/>', "no picture for tile 98"),
    ],
)
def test_a_damaged_object_is_named(write, thing, message):
    with pytest.raises(waveloom.BadInput, match=message):
        learnt(write("in.tmx", furnished(thing)))


def test_a_collision_shape_is_a_tag_unless_a_property_denies_it(write):
    shape = '<objectgroup><object id="1" width="8" height="8"/></objectgroup>'
    denial = '<properties><property name="collides" type="bool" value="false"/></properties>'
    tiles = f'<tile id="0"><objectgroup/></tile><tile id="1">{shape}</tile><tile id="2">{denial}{shape}</tile>'
    run("tiled", "--export-map", "json", write("in.tmx", tmx(sheets=SHEET.format(tiles))), "in.tmj")
    for source in "in.tmx", "in.tmj":
        assert [tile.name for tile in waveloom.load(source, n=2).tiles if "collides" in tile.tags] == ["land:1"]


@pytest.mark.parametrize(
    ("word", "names"),
    [
        ("land:0", {"land:0"}),
        ("*land:0", {"land:0", "land:0+land:3"}),
        ("land:3", {"land:0+land:3", "land:1+land:3"}),
    ],
)
def test_a_piece_names_the_stacks_that_hold_it(write, word, names):
    ground, top = PLAIN.copy(), np.zeros_like(PLAIN)
    ground[:, 2:], top[1, 1], top[2, 3] = 2, 4, 4
    source = write("in.tmx", tmx(layer(ground) + layer(top, "Top")))
    model = waveloom.load(source, model="adjacent", tags={"mine": [word]})
    assert {tile.name for tile in model.tiles if "mine" in tile.tags} == names
    found = waveloom.generate(model, size=(8, 8), seed=1, constraints=[count(word, 8)]).names
    assert np.isin(found, list(names)).sum() == 8
