"""Godot scenes. The real engine loads them wherever `godot` is on the PATH."""

import base64
import io
import itertools
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.sax.saxutils import quoteattr

import numpy as np
import pytest
from PIL import Image
from test_ldtk import ATLAS
from test_ldtk_entities import game
from tiled_files import SHEET, drawn_by_tiled, layer, noise, pixels_of, tmx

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


def in_godot(maps, folder):
    """What the engine finds in the scene of each map."""
    if not (engine := shutil.which("godot")):
        pytest.skip("godot is not installed")
    project, environment = folder / "project", os.environ | {"HOME": str(folder / "home")}
    project.mkdir()
    (project / "project.godot").write_text("config_version=5\n")
    shutil.copy(Path(__file__).with_name("godot_check.gd"), project)
    for name, tilemap in maps.items():
        write_all(godot.write(tilemap, project / "maps" / f"{name}.tscn"))
    for words in ["--import"], ["--script", "godot_check.gd"]:
        command = [engine, "--headless", "--path", project, *words]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120, env=environment)
        assert done.returncode == 0, done.stderr
    assert "ERROR" not in done.stderr, done.stderr  # after which it still exits 0
    return {name: json.loads((project / "maps" / f"{name}.tscn.json").read_text(), strict=False) for name in maps}


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("godot")
    maps = {"square é": SQUARE} | {str(k): SQUARE._replace(stagger=stagger) for k, stagger in enumerate(STAGGERS)}
    (folder / "in").mkdir()
    Image.fromarray(noise(16, 16)).save(folder / "in/land.png")
    for kind in "isometric", "orthogonal":  # whose art is twice as high as a cell
        (folder / "in/a.tmx").write_text(tmx(orientation=kind, tileheight=4))
        maps[kind] = waveloom.generate(folder / "in/a.tmx", n=2, size=(5, 3), seed=1, scale=2)._tilemap()
    return {name: found["root"]["cells"] for name, found in in_godot(maps, folder).items()} | {"maps": maps}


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


@pytest.mark.parametrize("columns", [False, True])
@pytest.mark.parametrize("art", [None, ART[0, :1, :1], noise(14, 14)])
def test_plain_art_on_hexagons_is_cut_to_them(columns, art):
    tilemap = TileMap((Tile("a", 11, art=art),), np.zeros((2, 2), np.int32), 1, stagger=Stagger(columns, True, True))
    scene, atlas = godot.write(tilemap, Path("map.tscn")).values()
    opaque = np.array(Image.open(io.BytesIO(atlas)))[..., 3] > 0
    assert b"tile_shape = 3" in scene
    tips = len(opaque) // 4 / len(opaque)  # half of each tip's box is cut, and Tiled rounds its length down
    assert opaque.mean() == pytest.approx(1 - tips, abs=0.03)
    assert (opaque.T if columns else opaque)[len(opaque) // 2].all()


# Tile 1 is red exactly where its shapes are, so Tiled's picture of a map shows what is solid.
RED = (255, 0, 0, 255)
SHAPES = """<tile id="1"><objectgroup><object id="1" x="1" y="1"><polygon points="0,0 5,0 5,1 2,1 2,3 0,3"/></object>
<object id="2" x="7" y="5" width="2" height="1" rotation="90"/><object id="3" x="3" y="3"><point/></object>
</objectgroup></tile>"""
FLIPPED = np.array([[2 | flips << 29 for flips in range(start, start + 4)] for start in (0, 4, 4, 0)])
PLAIN, ROOFS = np.ones((4, 4), int), np.diag([3, 4, 3, 4])
TEXT = 'a/b.c:"d" \\ <草>\n[node name="x"]'
OBJECTS = f"""<objectgroup name="Things" offsetx="2">
<object id="1" name={quoteattr(TEXT)} type="Door" x="9" y="10" width="4" height="2" rotation="90"><properties>
<property name={quoteattr(TEXT)} value={quoteattr(TEXT)}/><property name="key" type="object" value="2"/>
<property name="locked" type="bool" value="true"/><property name="odds" type="float" value="1e-7"/>
</properties></object>
<object id="2" name="twin" x="4" y="20"><point/></object>
<object id="3" name="twin" x="20" y="21"><polyline points="0,0 3,1 3,5"/></object>
<object id="4" gid="{2 | 1 << 31}" x="16" y="24" width="16" height="8"/></objectgroup>"""
MARKED = '<objectgroup name="Things"><object id="1" gid="2" x="14" y="20"/></objectgroup>'
SAMPLES = {
    "root": tmx(layer(FLIPPED), SHEET.format(SHAPES)),
    "upper": tmx(layer(PLAIN) + layer(FLIPPED, "Walls", 'offsetx="3"'), SHEET.format(SHAPES)),
    "shifted": tmx(layer(FLIPPED), SHEET.format('<tileoffset x="1" y="-1"/>' + SHAPES)),
    "tall": tmx(layer(FLIPPED), SHEET.format(SHAPES), tileheight=7),
    "objects": tmx(layer(PLAIN) + OBJECTS, SHEET.format(SHAPES)),
    "isometric": tmx(layer(PLAIN) + MARKED, SHEET.format(SHAPES), orientation="isometric", tilewidth=16),
    "hexagons": tmx(layer(PLAIN) + MARKED, SHEET.format(SHAPES), orientation="hexagonal", hexsidelength=0),
    "layers": tmx(
        layer(PLAIN - np.eye(4, dtype=int))
        + layer(ROOFS, "a/b.c:").replace(
            "<data", '<properties><property name="z_index" type="int" value="2"/></properties><data'
        )
        + layer(ROOFS, "a_b_c_", 'visible="0"'),
        SHEET.format('<tile id="2"><properties><property name="solid" type="bool" value="true"/></properties></tile>'),
    ),
}


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    """A folder with each sample, and the maps that are copies of them."""
    folder, art = tmp_path_factory.mktemp("samples"), np.full((16, 16, 4), (0, 90, 0, 255), np.uint8)
    art[1, 9:14] = art[1:4, 9:11] = art[5:7, 14] = RED
    art[8:] = noise(8, 16) | np.uint8([0, 1, 0, 0])
    Image.fromarray(art).save(folder / "land.png")
    maps = {}
    for name, text in SAMPLES.items():
        (folder / f"{name}.tmx").write_text(text, encoding="utf-8")
        options = {"n": 4, "periodic_input": False, "symmetry": 1, "objects": True, "model": "overlapping"}
        if name == "hexagons":
            options = {"objects": True, "constraints": [{"kind": "count", "tiles": "collides", "min": 1}]}
        maps[name] = waveloom.generate(folder / f"{name}.tmx", size=(4, 4), seed=1, **options)
        maps[name].save(folder / f"{name}.out.tmx")
    return folder, {name: result._tilemap() for name, result in maps.items()}


@pytest.fixture(scope="module")
def scenes(samples):
    folder, maps = samples
    return in_godot(maps | {"doubled": maps["objects"]._replace(scale=2)}, folder)


def test_layers_and_objects_are_nodes_and_text_stays_text(samples):
    def nodes(name):
        scene = godot.write(samples[1][name], Path("map.tscn"))[Path("map.tscn")].decode()
        return re.findall(r'^\[node name="([^"]*)" type="(\w+)"', scene, re.MULTILINE)

    assert nodes("layers") == [("Map", "TileMapLayer"), ("a_b_c_", "TileMapLayer"), ("a_b_c_2", "TileMapLayer")]
    kinds = "TileMapLayer Node2D Area2D CollisionPolygon2D Marker2D Path2D StaticBody2D Sprite2D"
    assert [kind for _, kind in nodes("objects")] == [*kinds.split(), "CollisionPolygon2D", "CollisionPolygon2D"]


@pytest.mark.parametrize("name", ["root", "upper", "shifted", "tall", "objects", "isometric", "hexagons"])
@pytest.mark.godot
def test_godot_collides_where_tiled_draws_the_shapes(samples, scenes, name):
    red = np.argwhere((drawn_by_tiled(samples[0] / f"{name}.out.tmx") == RED).all(axis=-1))[:, ::-1]
    first = scenes[name]["root"]["cells"][0]
    corner = {"isometric": (-24, 0), "hexagons": (0, first["corner"][1])}.get(name, (0, 0))
    assert len(red) > 10
    assert scenes[name]["solid"] == (red + corner).tolist()


@pytest.mark.godot
def test_godot_has_each_layer_and_whole_tiles_in_the_root(samples, scenes):
    tilemap, root = samples[1]["layers"], scenes["layers"]["root"]
    names = {tuple(cell["at"]): base64.b64decode(cell["name"]).decode() for cell in root["cells"]}
    assert names == {(x, y): tilemap.tiles[number].name for (y, x), number in np.ndenumerate(tilemap.grid)}
    assert [any(cell["art"][3::4]) for cell in root["cells"]] == (ROOFS == 0).ravel().tolist()
    assert [(child["visible"], child["z_index"]) for child in root["children"]] == [(True, 2), (False, 0)]
    for child in root["children"]:
        assert [cell["at"] for cell in child["cells"]] == [[k, k] for k in range(4)]
        assert np.array_equal(
            np.reshape(child["cells"][0]["art"], (8, 8, 4)), pixels_of(samples[0] / "land.png")[8:, :8]
        )
    assert scenes["layers"]["solid"] == np.argwhere(np.kron(ROOFS == 3, np.ones((8, 8))))[:, ::-1].tolist()


@pytest.mark.parametrize(("name", "scale"), [("objects", 1), ("doubled", 2)])
@pytest.mark.godot
def test_godot_finds_objects_with_their_names_and_properties(samples, scenes, name, scale):
    [things] = scenes[name]["root"]["children"]
    door, point, line, tile = things["children"]
    assert (door["metadata"]["name"], door["metadata"]["class"], door["groups"]) == (TEXT, "Door", ["Door"])
    assert door["metadata"]["properties"] == {TEXT: TEXT, "key": point["metadata"]["id"], "locked": True, "odds": 1e-7}
    assert (point["name"], line["name"], line["metadata"]["name"]) == ("twin", "twin2", "twin")
    sprite = tile["children"][0]
    for found, wanted in [
        (door["children"][0]["points"], [(11, 10), (11, 14), (9, 14), (9, 10)]),
        (point["position"], (6, 20)),
        (line["points"], [(22, 21), (25, 22), (25, 26)]),
        (sprite["points"], [(18, 16), (34, 24)]),
    ]:
        assert np.allclose(found, np.multiply(wanted, scale), atol=1e-3)
    assert np.array_equal(np.reshape(sprite["art"], (8, 8, 4)), pixels_of(samples[0] / "land.png")[:8, :7:-1])


@pytest.mark.godot
def test_godot_has_ldtk_layers_collision_and_entities(write, tmp_path):
    document = game()
    document["levels"][0]["layerInstances"][1]["__identifier"] = "Collisions"
    ground = document["levels"][0]["layerInstances"][1]
    ground["intGridCsv"] = [value % 2 for value in ground["intGridCsv"]]
    write("art.png", ATLAS)
    write("game.ldtk", json.dumps(document))
    result = waveloom.generate("game.ldtk", objects=True, n=7, size=(12, 7), symmetry=1, periodic_input=False, seed=1)
    found = in_godot({"game": result._tilemap()}, tmp_path)["game"]
    walls = np.reshape(ground["intGridCsv"], (7, 12))
    assert found["solid"] == np.argwhere(np.kron(walls, np.ones((4, 4))))[:, ::-1].tolist()
    things = {one["name"]: one for one in found["root"]["children"][-1]["children"]}
    assert {name: one["position"] for name, one in things.items()} == {
        "Hero": [10, 16],
        "Door": [20, 8],
        "Lever": [32, 12],
    }
    assert things["Hero"]["children"][0]["points"] == [[8, 12], [12, 12], [12, 16], [8, 16]]
    assert things["Hero"]["metadata"]["properties"]["life"] == 7
    assert things["Lever"]["metadata"]["properties"]["opens"][0]["entityIid"] == things["Door"]["metadata"]["id"]
    assert things["Lever"]["children"][0]["type"] == "Sprite2D"


def test_an_upper_layer_lists_its_part_of_each_tile(samples):
    tilemap = samples[1]["layers"]
    layer = godot.write(tilemap, Path("map.tscn"))[Path("map.tscn")].decode().split("[node ")[2]
    parts = re.findall(r'\["(.*?)", (\d)\]: Vector4i\((.*?)\)', layer)
    marks = {Tile(name, int(orientation)): json.loads(f"[{mark}]") for name, orientation, mark in parts}
    saved = bytes(json.loads("[{}]".format(re.search(r"PackedByteArray\((.*)\)", layer)[1])))
    cells = np.frombuffer(saved[2:], "<u2").reshape(-1, 6).tolist()
    tiles = [(x, y, tilemap.tiles[number]) for (y, x), number in np.ndenumerate(tilemap.grid)]
    assert [[x, y, *marks[tile]] for x, y, tile in tiles if tile in marks] == cells != []
