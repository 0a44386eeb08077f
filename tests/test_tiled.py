"""Tiled's maps and terrain sets, in and out."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from tiled_files import CELLS, LAND, SHEET, csv, drawn_by_tiled, layer, noise, packed, pixels_of, run, tmx

import waveloom
from waveloom._formats import read_source
from waveloom._formats.files import guarded

NAMES = [[f"land:{gid - 1}" for gid in row] for row in CELLS]
RAW = CELLS.astype("<u4").tobytes()
TOP = np.where(CELLS == 4, 2, 0)
EXTRAS = """<tile id="0" type="grass"><animation><frame tileid="1" duration="90"/></animation><properties>
<property name="walk" type="bool" value="true"/><property name="wet" type="bool" value="false"/>
</properties></tile>"""
TERRAIN = """<tileset name="land" tilewidth="8" tileheight="8"><image source="land.png"/>
<transformations hflip="0" vflip="0" rotate="1"/><tile id="1" probability="0.5"/><wangsets>
<wangset name="Coast" type="corner"><wangcolor name="sand" color="#ff0000"/><wangcolor name="sea" color="#0000ff"/>
<wangtile tileid="0" wangid="0,1,0,1,0,1,0,1"/><wangtile tileid="1" wangid="0,2,0,1,0,1,0,1"/>
<wangtile tileid="2" wangid="0,2,0,2,0,1,0,1"/></wangset>
<wangset name="Road" type="edge"><wangcolor name="road" color="#00ff00"/>
<wangtile tileid="3" wangid="1,0,1,0,1,0,1,0"/></wangset></wangsets></tileset>"""


@pytest.fixture(autouse=True)
def land(write):
    write("land.png", noise(16, 16))


def names(path):
    sample = read_source(Path(path))
    return [[str(sample.tile_of(label)) for label in row] for row in sample.labels]


def infinite(*corners, **header):
    chunks = "".join(f'<chunk x="{x}" y="{y}" width="4" height="4">{csv(CELLS)}</chunk>' for x, y in corners)
    return tmx(layer(data=f'<data encoding="csv">{chunks}</data>'), infinite=1, **header)


@pytest.mark.parametrize("encoding", ["csv", "xml", "", "zlib", "gzip", "zstd"])
def test_every_encoding(write, encoding):
    plain = {"csv": None, "xml": "<data>" + "".join(f'<tile gid="{gid}"/>' for gid in CELLS.flat) + "</data>"}
    assert (
        names(write("in.tmx", tmx(layer(data=plain[encoding] if encoding in plain else packed(RAW, encoding)))))
        == NAMES
    )


@pytest.mark.parametrize("name", ["in.tmj", "in.json"])
def test_json_as_tiled_saves_it(write, name):
    run("tiled", "--export-map", "json", write("in.tmx", tmx()), name)
    assert names(name) == NAMES


def test_an_infinite_map_is_cut_to_what_is_painted(write):
    assert names(write("in.tmx", infinite((-4, -7), (0, -7)))) == [row * 2 for row in NAMES]
    assert not read_source(Path(write("in.tmx", infinite((0, -7), orientation="staggered")))).stagger.odd


def test_layers_are_learnt_together_or_chosen(write, cli):
    write("in.tmx", tmx(layer() + f'<group name="Up">{layer(TOP, "Top")}</group><objectgroup name="Spawns"/>'))
    assert names("in.tmx")[1][:2] == ["land:2", "land:3+land:1"]
    assert "'Spawns'" in cli("generate in.tmx -n 2 --size 6x6 --seed 1 -o all.tmx").err
    for choice in "Top", "Up", "Up/Top":
        model = waveloom.load("in.tmx", layers=choice, n=2)
        assert {tile.name for tile in model.tiles} == {"", "land:1"}
        waveloom.generate(model, size=(6, 6), seed=1).save("top.tmx")
        assert waveloom.check(model, "top.tmx") == []
    with pytest.raises(waveloom.BadInput, match="Did you mean 'Top'"):
        waveloom.load("in.tmx", layers="Tops")


def test_samples_share_tiles_whatever_their_numbers(write):
    write("a.tmx", tmx())
    write("b.tmx", tmx(layer(CELLS + 9) + layer(np.where(TOP, 10, 0), "Top"), LAND.replace('gid="1"', 'gid="10"')))
    model = waveloom.load(["a.tmx", "b.tmx"], n=2)
    assert len(model.tiles) == 5
    waveloom.generate(model, size=(8, 8), seed=1).save("map.tmx")
    assert waveloom.check(model, "map.tmx") == []


def test_classes_and_true_properties_are_tags(write):
    assert waveloom.load(write("in.tmx", tmx(sheets=SHEET.format(EXTRAS)))).tiles[0].tags == {"grass", "walk"}


@pytest.mark.parametrize("source", ["in.tmx", "in.tmj"])
@pytest.mark.parametrize("out", ["out/map.tmx", "out/map.tmj"])
def test_an_embedded_tile_set_survives(write, cli, source, out):
    run("tiled", "--export-map", "json", write("in.tmx", tmx(sheets=SHEET.format(EXTRAS))), "in.tmj")
    assert cli(f"generate {source} -n 2 --size 6x5 --seed 1 -o {out} -o ours.png").code == 0
    assert cli(f"check {source} {out} -n 2").code == 0
    assert np.array_equal(pixels_of("ours.png"), drawn_by_tiled(out))
    run("tiled", "--export-map", "json", "--embed-tilesets", out, "back.json")
    assert json.loads(Path("back.json").read_text())["tilesets"][0]["tiles"][0]["animation"][0]["duration"] == 90


def test_plain_tiles_do_not_multiply_when_turned(write):
    write("land.png", np.full((16, 16, 4), 255, np.uint8))
    assert len(waveloom.load(write("in.tmx", tmx()), symmetry=8, n=2).tiles) == 4


def test_empty_cells_are_holes(write):
    model = waveloom.load(write("in.tmx", tmx()), n=2)
    write("start.tmx", tmx(layer(np.where(CELLS == 4, 4, 0))))
    found = waveloom.generate(model, size=(4, 4), drawn="start.tmx", seed=1).names
    assert (found[CELLS == 4] == "land:3").all()
    assert (found != "").all()


def test_a_terrain_set_is_a_model(write, cli):
    ended = cli(f"generate {write('land.tsx', TERRAIN)} --size 9x9 --seed 1 -o map.tmx -o ours.png")
    assert "'Road' with --subset" in ended.err
    assert cli("check land.tsx map.tmx").code == 0
    assert np.array_equal(pixels_of("ours.png"), drawn_by_tiled("map.tmx"))
    model = waveloom.load("land.tsx")
    assert len(model.tiles) == 12
    assert model.tiles[0].tags == {"sand"}
    corners = {"land:0": [[1, 1], [1, 1]], "land:1": [[1, 2], [1, 1]], "land:2": [[1, 2], [1, 2]]}
    seen = np.array([np.rot90(corners[tile.name], tile.orientation) for tile in model.tiles])
    grid = seen[waveloom.generate(model, size=(9, 9), seed=2).grid]
    assert (grid[:, :-1, :, 1] == grid[:, 1:, :, 0]).all()
    assert (grid[:-1, :, 1] == grid[1:, :, 0]).all()
    assert {tile.name for tile in waveloom.load("land.tsx", subset="Road").tiles} == {"land:3"}


def test_old_terrains_mean_what_tiled_makes_of_them(write):
    old = '<terraintypes><terrain name="a"/><terrain name="b"/></terraintypes>'
    old += '<tile id="0" terrain="0,0,1,"/><tile id="1" terrain="1,0,0,0" probability="3"/>'
    run("tiled", "--export-tileset", "json", write("old.tsx", SHEET.format(old).replace('firstgid="1"', "")), "new.tsj")
    ours, theirs = (
        [(tile.weight, [side.tolist() for side in tile.sockets]) for tile in read_source(Path(name)).tiles]
        for name in ("old.tsx", "new.tsj")
    )
    assert ours == theirs


@pytest.mark.parametrize("out", ["map.tmx", "map.tmj"])
def test_any_names_survive_an_atlas(write, out):
    model = waveloom.load(np.array([['"a"', "<b>&"], ["草 1", " "], ["c+", "d\te"]]), n=2)
    result = waveloom.generate(model, size=(4, 3), seed=1)
    result.save(out)
    assert names(out) == result.names.tolist()
    assert waveloom.check(model, out) == []


def test_an_atlas_replaces_nothing(write, room, cli):
    write("map.tiles.png", room)
    for _ in range(2):
        assert cli("generate map.tiles.png -n 2 --size 6x6 -o map.tmx").code == 0
    assert np.array_equal(pixels_of("map.tiles.png"), room)
    assert sorted(path.name for path in Path().glob("map*.png")) == ["map.tiles.png", "map.tiles2.png"]


DAMAGED = {
    "not valid XML": tmx()[:-9],
    "entities": '<!DOCTYPE map [<!ENTITY a "aaaa">]>' + tmx(),
    "nested": tmx("<group>" * 99 + "</group>" * 99),
    "has more": tmx(layer(data=packed(bytes(1 << 22), "zlib"))),
    "'Ground': it should have 4x4": tmx(layer(data=packed(bytes(1 << 22), "zstd"))),
    "has 12": tmx(layer(CELLS[:3])),
    "damaged": tmx(layer(-CELLS)),
    "spans 99999x99999": tmx(width=99999, height=99999),
    "spans 2000000004x4": infinite((-(10**9), 0), (10**9, 0)),
    "nothing on it": infinite(),
    "cell (0, 0): tile set 'land' has no picture for tile 50": tmx(layer(CELLS + 50)),
    "gone.png: there is no such file": tmx(sheets=LAND.replace("land.png", "gone.png")),
    "gone.tsx: there is no such file": tmx(sheets='<tileset firstgid="1" source="gone.tsx"/>'),
    "no tile layer": tmx(""),
    "tilewidth": tmx(tilewidth=0),
    "pixels in all": tmx(tilewidth=30000, tileheight=30000),
    "no terrain set": LAND,
    "a tile spans 5000x5000": tmx(
        sheets=LAND.replace("name=", 'tilerendersize="grid" name='), tilewidth=5000, tileheight=5000
    ),
}


@pytest.mark.parametrize("cause", DAMAGED)
def test_damaged_files_are_refused(write, cli, cause):
    ended = cli(f"generate {write('in.tmx', DAMAGED[cause])} -o map.tmx")
    assert ended.code == 2
    assert "in.tmx" in ended.err
    assert cause in " ".join(ended.err.split())
    assert not Path("map.tmx").exists()


def ways(source, **keys):
    return sorted((tile.name, tile.orientation) for tile in waveloom.load(source, **keys).tiles)


@pytest.mark.parametrize("entry", [{}, {"weight": 5}, {"tags": "wet"}, {"shape": "F"}])
@pytest.mark.parametrize("allowed", ['rotate="0"', 'rotate="1"'])
def test_an_entry_does_not_change_how_a_terrain_tile_turns(write, entry, allowed):
    write("land.tsx", TERRAIN.replace('rotate="1"', allowed))
    assert ways("land.tsx", tiles={"land:1": entry}) == ways("land.tsx")


@pytest.mark.parametrize(
    ("rotate", "entry", "wanted"),
    [
        (0, {"turn": True}, [0, 1, 2, 3]),
        (0, {"mirror": True}, [0, 4]),
        (1, {"turn": False}, [0]),
        (1, {"mirror": True}, list(range(8))),
    ],
)
def test_an_entry_may_say_how_a_terrain_tile_turns(write, rotate, entry, wanted):
    write("land.tsx", TERRAIN.replace('rotate="1"', f'rotate="{rotate}"'))
    assert [way for name, way in ways("land.tsx", tiles={"land:1": entry}) if name == "land:1"] == wanted


@pytest.mark.parametrize(("kind", "top"), [("corner", [1, 0, 1]), ("edge", [0, 2, 0]), ("mixed", [1, 2, 1])])
def test_only_the_marks_of_a_terrain_sets_type_count(write, kind, top):
    text = TERRAIN.replace('"corner"', f'"{kind}"').replace("0,1,0,1,0,1,0,1", "2,1,2,1,2,1,2,1")
    tiles = read_source(Path(write("land.tsx", text))).tiles
    assert tiles[0].sockets[2].tolist() == [top]
    assert len(tiles) == (1 if kind == "edge" else 3)


def test_a_tile_turns_only_to_fill_a_gap_if_untransformed_ones_are_preferred(write):
    text = TERRAIN.replace('hflip="0"', 'hflip="1" preferuntransformed="1"')
    write("land.tsx", text.replace("0,2,0,2,0,1,0,1", "0,1,0,1,0,1,0,2"))  # tile 1 turned once
    assert ways("land.tsx") == [("land:0", 0), *[("land:1", k) for k in (0, 2, 3)], *[("land:2", k) for k in (0, 1, 2)]]


@pytest.mark.parametrize("out", ["map.tmx", "map.tmj"])
def test_an_enum_keeps_its_type(write, cli, out):
    kept = {"name": "doors", "type": "int", "propertytype": "Sides", "value": 3}
    attributes = " ".join(f'{key}="{value}"' for key, value in kept.items())
    write("in.tmx", tmx(f"<properties><property {attributes}/></properties>{layer()}"))
    assert cli(f"generate in.tmx -n 2 --size 4x4 -o {out}").code == 0
    assert cli(f"generate {out} -n 2 --size 4x4 -o again.tmj").code == 0
    assert json.loads(Path("again.tmj").read_text())["properties"] == [kept]


@pytest.mark.parametrize(("skewx", "skewy"), [(3, 0), (-3, 0), (0, 2), (2, -1)])
def test_an_oblique_map_keeps_its_skew(write, skewx, skewy):
    write("in.tmx", tmx(orientation="oblique", skewx=skewx, skewy=skewy))
    result = waveloom.generate("in.tmx", n=2, size=(4, 3), seed=1)
    result.save("map.tmj")
    saved = json.loads(Path("map.tmj").read_text())
    assert (saved["orientation"], saved.get("skewx", 0), saved.get("skewy", 0)) == ("oblique", skewx, skewy)
    wanted = Image.new("RGBA", (32 + 3 * abs(skewx), 24 + 4 * abs(skewy)))
    for (y, x), tile in np.ndenumerate(result.grid):
        corner = 8 * x + (y + 1) * skewx - min(0, 3 * skewx), 8 * y + x * skewy - min(0, 4 * skewy)
        wanted.paste(Image.fromarray(result.tiles[tile].art), corner)
    assert np.array_equal(result.image(), wanted)


@pytest.mark.parametrize(
    "images",
    [
        '<image source="land.svg" width="16" height="16"/>',
        "".join(f'<tile id="{k}"><image source="{k}.aseprite" width="8" height="8"/></tile>' for k in range(4)),
    ],
)
def test_art_that_only_tiled_can_draw_gets_stand_ins(write, cli, images):
    write("in.tmx", tmx(sheets=LAND.replace('<image source="land.png"/>', images)))
    ended = cli("generate in.tmx -n 2 --size 6x6 --seed 1 -o map.tmx -o map.png")
    assert (ended.code, ended.err.count("only Tiled can draw")) == (0, 1)
    assert set(np.ravel(names("map.tmx"))) <= set(np.ravel(NAMES))
    assert cli("check in.tmx map.png -n 2").code == 0
    assert len(waveloom.load("in.tmx", n=2, symmetry=8).tiles) == 32


@pytest.mark.parametrize("image", ['<image source="gone.png" width="16" height="16"/>', '<image format="png"/>', ""])
def test_an_unused_tile_set_needs_no_image(write, cli, image):
    unused = f'<tileset firstgid="9" name="spare" tilewidth="8" tileheight="8">{image}</tileset>'
    for folder in "ab":
        write(f"{folder}/land.png", noise(16, 16))
        write(f"{folder}/in.tmx", tmx(sheets=LAND + unused))
    assert cli("generate a/in.tmx b/in.tmx -n 2 --size 6x6 --seed 1 -o map.tmx -o map.png").code == 0
    assert 'name="spare"' in Path("map.tmx").read_text()


def test_a_tile_has_the_true_booleans_of_its_class_in_the_project(write):
    members = [{"name": name, "type": "bool", "value": name != "hot"} for name in ("soft", "wet", "hot")]
    kinds = [{"name": "grass", "useAs": ["tile"], "members": members}, {"name": "Biome", "values": ["Snow"]}]
    write("game/game.tiled-project", json.dumps({"propertyTypes": kinds}))
    write("game/maps/land.png", noise(16, 16))
    path = Path(write("game/maps/in.tmx", tmx(sheets=SHEET.format(EXTRAS)))).resolve()
    assert waveloom.load(path).tiles[0].tags == {"grass", "walk", "soft"}

    def confine(other):
        if not other.is_relative_to(path.parent):
            raise waveloom.BadInput("outside")

    with guarded(confine):
        assert waveloom.load(path).tiles[0].tags == {"grass", "walk"}


@pytest.mark.parametrize(
    ("name", "start", "cause"),
    [
        ("in.tmx", "<map>" + "<layer/>" * 20_000, "over 16,384 layers"),
        ("in.tmx", "<map>" + ("<group>" + "<objectgroup/>" * 200 + "</group>") * 100, "over 16,384 layers"),
        ("in.tmj", '{"layers":[{"data":[' + "0," * (2048 * 2048 + 1), "limit of 4,194,304 cells"),
        ("in.json", '{"grid":[' + "0," * (2048 * 2048 + 1), "limit of 4,194,304 cells"),
        ("in.json", '{"grid":[' + '["",0.5],' * 1_500_000, "over 4,194,304 lists, strings and fractions"),
    ],
    ids=["layers", "groups", "data", "grid", "values"],
)
def test_too_much_is_refused_before_the_parser_finds_that_the_end_is_missing(write, name, start, cause):
    with pytest.raises(waveloom.BadInput, match=cause):
        waveloom.load(write(name, start))
