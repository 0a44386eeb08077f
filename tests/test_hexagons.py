"""Hexagonal tile sets, against the geometry of a regular hexagon."""

import cmath
import itertools
import json
import math
import random
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from tiled_files import drawn_by_tiled

import waveloom

# Where each side faces, in degrees anticlockwise from the right.
POINTY = {"right": 0, "top right": 60, "top left": 120, "left": 180, "bottom left": 240, "bottom right": 300}
FLAT = {"top right": 30, "top": 90, "top left": 150, "bottom left": 210, "bottom": 270, "bottom right": 330}
each_grid = pytest.mark.parametrize("sides", [POINTY, FLAT], ids=["pointy", "flat"])


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def towards(degrees):
    return cmath.rect(1, math.radians(degrees))


def turned(point, orientation):
    point *= towards(60 * (orientation % 6))
    return -point.conjugate() if orientation >= 6 else point


def rounded(point):
    return round(point.real, 3), round(point.imag, 3)


def centre(x, y, sides):
    """Neighbours are 1 apart, and up is positive."""
    if sides is POINTY:
        return complex(x + y % 2 / 2, -y * math.sqrt(0.75))
    return complex(x * math.sqrt(0.75), -y - x % 2 / 2)


def words_in_place(sockets, sides, orientation, middle):
    """Each word of each socket, by the point of the plane where it lies."""
    placed = {}
    for side, socket in sockets.items():
        facing, words = towards(sides[side]), socket.split()
        points = [facing * complex(0.5, 0.2 * (place - (len(words) - 1) / 2)) for place in range(len(words))]
        points.sort(key=lambda point: rounded(point.conjugate()))  # left to right, then top to bottom
        for point, word in zip(points, words, strict=True):
            placed[rounded(middle + turned(point, orientation))] = word
    return placed


def plain(sides, word="g", **keys):
    return {"sockets": dict.fromkeys(sides, word), **keys}


def lopsided(sides):
    return {"sockets": {side: f"{side.replace(' ', '_')} g" for side in sides}}


def allowed_pairs(model, sides):
    """Two tiles, and where the second lies from the first."""
    rules = model._rules
    for axis, joins in enumerate(rules.joins):
        step = towards(sides[rules.sides[2 * axis + 1]])
        for first, second in np.argwhere(joins.table()):
            yield rules.tiles[first], rules.tiles[second], step


@each_grid
@pytest.mark.parametrize("seed", range(3))
def test_tiles_may_touch_just_where_their_words_meet(sides, seed):
    choose = random.Random(seed).choice
    sockets = {name: {side: choose(["a a", "a b", "b a"]) for side in sides} for name in "pq"}
    model = waveloom.load(tiles={name: {"sockets": one} for name, one in sockets.items()})

    def words(tile, middle):
        return words_in_place(sockets[tile.name], sides, tile.orientation, middle)

    allowed = {(first, second, rounded(step)) for first, second, step in allowed_pairs(model, sides)}
    for first, second, side in itertools.product(model.tiles, model.tiles, model._rules.sides[1::2]):
        step = towards(sides[side])
        meet = len(words(first, 0).items() & words(second, step).items()) == 2
        assert meet == ((first, second, rounded(step)) in allowed)
    for name in sockets:
        looks = {frozenset(words_in_place(sockets[name], sides, way, 0).items()) for way in range(12)}
        assert len(looks) == sum(tile.name == name for tile in model.tiles)


@each_grid
def test_a_map_s_roads_meet_and_form_one_network(sides):
    ends = {"grass": (), "end": (0,), "bend": (0, 2), "hook": (0, 1, 3)}
    sockets = {
        name: {side: "road" if place in roads else "g" for place, side in enumerate(sides)}
        for name, roads in ends.items()
    }
    roads = ["end", "bend", "hook"]
    constraints = [
        {"kind": "connected", "tiles": roads, "sockets": "road"},
        {"kind": "count", "tiles": roads, "min": 20},
    ]
    tiles = {name: {"sockets": one} for name, one in sockets.items()}
    result = waveloom.generate(waveloom.load(tiles=tiles), size=(9, 8), seed=1, constraints=constraints)
    words, networks = {}, []
    for (y, x), number in np.ndenumerate(result.grid):
        tile = result.tiles[number]
        own = words_in_place(sockets[tile.name], sides, tile.orientation, centre(x, y, sides))
        assert all(words.setdefault(point, word) == word for point, word in own.items())
        if doors := {point for point, word in own.items() if word == "road"}:
            joined = doors.union(*(network for network in networks if network & doors))
            networks = [network for network in networks if not network & doors] + [joined]
    assert len(networks) == 1


@each_grid
@pytest.mark.parametrize("side", range(6))
@pytest.mark.parametrize("key", ["neighbors", "exceptions"])
def test_a_pair_holds_in_every_turn_and_mirror(sides, side, key):
    near, far = (list(sides)[(side + half) % 6] for half in (0, 3))
    noise = np.random.default_rng(0).integers(1, 256, (2, 16, 16, 4), np.uint8)
    if key == "neighbors":
        recipe = {"neighbors": [{far: "a 1", near: "b 8"}], "tiles": {"a": {"art": noise[0]}, "b": {"art": noise[1]}}}
        recipe["tiles"]["apart"] = plain(sides)
    else:
        recipe = {"exceptions": [{far: "a 1", near: "b 8", "touch": True}]}
        recipe["tiles"] = {"a": plain(sides, "a", art=noise[0]), "b": plain(sides, "b", art=noise[1])}
    mark = complex(0.3, 0.1)  # no two orientations put it in the same place

    def look(a, b, step, way=0):
        return tuple(rounded(turned(point, way)) for point in (turned(mark, a), turned(mark, b), step))

    found = {
        look(one.orientation, other.orientation, step)
        if one.name == "a"
        else look(other.orientation, one.orientation, -step)
        for one, other, step in allowed_pairs(waveloom.load(**recipe), sides)
        if one.name != other.name
    }
    assert found == {look(1, 8, towards(sides[near]), way) for way in range(12)}


@each_grid
@pytest.mark.parametrize(
    ("keys", "symmetry", "orientations"),
    [
        ({}, None, range(12)),
        ({"mirror": False}, None, range(6)),
        ({"turn": False}, None, [0, 6]),
        ({"turn": False, "mirror": False}, None, [0]),
        ({}, 2, [0, 6]),
        ({}, 1, [0]),
    ],
)
def test_variants_share_the_weight(sides, keys, symmetry, orientations):
    model = waveloom.load(tiles={"a": lopsided(sides) | keys | {"weight": 6}}, symmetry=symmetry)
    assert [tile.orientation for tile in model.tiles] == list(orientations)
    assert model._rules.weights.tolist() == [6 / len(orientations)] * len(orientations)


@each_grid
@pytest.mark.parametrize("size", [(64, 56), (40, 72)])
def test_art_turns_with_its_tile(sides, size):
    """Each pixel's colour says where it was drawn."""
    height, width = size
    y, x = np.indices(size)
    art = np.dstack([x, y, 0 * x, 0 * x + 255]).astype(np.uint8)
    across, down = (1, 1 / math.sqrt(0.75)) if sides is POINTY else (1 / math.sqrt(0.75), 1)

    def point(x, y):
        return ((x + 0.5) / width - 0.5) * across - 1j * ((y + 0.5) / height - 0.5) * down

    tiles = waveloom.load(tiles={"a": plain(sides, art=art)}).tiles
    assert len(tiles) == 12
    for tile in tiles:
        shown = tile.art[..., 3] > 0
        assert np.array_equal(shown, tiles[0].art[..., 3] > 0)
        error = turned(point(tile.art[..., 0], tile.art[..., 1]), tile.orientation) - point(x, y)
        assert abs(error[shown]).max() < 2.5 / min(size)


@each_grid
@pytest.mark.parametrize(("size", "scale"), [((32, 28), 1), ((12, 14), 2), ((14, 12), 1), ((21, 19), 3), ((1, 1), 1)])
def test_the_picture_has_no_gaps_and_tiled_draws_the_same(sides, size, scale):
    art = np.random.default_rng(0).integers(0, 256, (*size, 3), np.uint8)
    recipe = {"tiles": {"a": plain(sides, art=art), "b": plain(sides, color="teal"), "c": plain(sides)}}
    result = waveloom.generate(waveloom.load(**recipe), size=(7, 6), seed=1, scale=scale)
    result.save("map.tmx")
    picture, tile = np.asarray(result.image()), result.tiles[0].art
    height, width = np.multiply(tile.shape[:2], scale)
    assert picture[height:-height, width:-width, 3].all()
    assert np.count_nonzero(picture[..., 3]) == 42 * np.count_nonzero(tile[..., 3]) * scale**2
    assert np.array_equal(drawn_by_tiled("map.tmx"), picture)


@pytest.mark.parametrize("name", ["map.json", "map.tmx", "map.tmj", "map.csv"])
def test_a_saved_map_passes_the_check(name):
    result = waveloom.generate("realm", seed=1)
    assert max(result.tiles[tile].orientation for tile in result.grid.ravel()) > 3
    result.save(name)
    assert waveloom.check("realm", name) == []


@each_grid
def test_only_turned_hexagons_need_version_2(sides):
    art = np.random.default_rng(0).integers(0, 256, (8, 8, 3), np.uint8)
    recipe = {"tiles": {"a": plain(sides, art=art)}}
    for symmetry, version in (1, 1), (None, 2):
        waveloom.generate(waveloom.load(**recipe, symmetry=symmetry), seed=1).save("map.json")
        saved = json.loads(Path("map.json").read_text())
        assert saved["version"] == version
        assert waveloom.check(waveloom.load(**recipe), "map.json") == []
    Path("map.json").write_text(json.dumps(saved | {"version": 1}))
    with pytest.raises(waveloom.BadInput, match="orientation"):
        waveloom.check(waveloom.load(**recipe), "map.json")


@each_grid
def test_a_store_keeps_turned_hexagons(sides):
    art = np.random.default_rng(0).integers(0, 256, (8, 8, 3), np.uint8)
    with waveloom.World(waveloom.load(tiles={"a": plain(sides, art=art)}), seed=1, chunk=16) as world:
        world.store("w.zarr", (1, 1, 20, 20))
        names = world.region((1, 1, 20, 20)).names
    assert json.loads(Path("w.zarr/zarr.json").read_text())["attributes"]["version"] == 2
    assert "a 11" in names
    assert np.array_equal(waveloom.World.read("w.zarr").names, names)


def test_a_folder_gives_the_art():
    Path("art").mkdir()
    Image.new("RGB", (14, 16), "teal").save("art/a.png")
    [tile] = waveloom.load("art", tiles={"a": plain(POINTY)}).tiles
    assert (tile.art[8, 7].tolist(), tile.art[0, 0, 3]) == ([0, 128, 128, 255], 0)


@pytest.mark.parametrize("seed", [1, 2])
def test_the_realm_s_rivers_run_from_springs_to_the_sea(seed):
    result = waveloom.generate("realm", seed=seed)
    tiles = {rounded(centre(x, y, POINTY)): result.tiles[tile] for (y, x), tile in np.ndenumerate(result.grid)}
    outflow = {"bend_left": 60, "bend_right": 300}
    wet = set()
    for place in [place for place, tile in tiles.items() if tile.name == "spring"]:
        here = complex(*place)
        for _ in tiles:
            place = min(tiles, key=lambda place, here=here: abs(complex(*place) - here))
            if "rivers" not in tiles[place].tags:
                break
            wet.add(place)
            here += turned(towards(outflow.get(tiles[place].name, 0)), tiles[place].orientation)
        assert tiles[place].name in ("mouth", "delta")
    assert wet == {place for place, tile in tiles.items() if "rivers" in tile.tags}
    assert len(wet) > 10


@pytest.mark.parametrize(
    ("recipe", "words"),
    [
        ({"tiles": {"a": plain(POINTY), "b": plain(FLAT)}}, "no one grid"),
        ({"tiles": {"a": plain(list(POINTY)[1:])}}, "no socket for right"),
        ({"tiles": {"a": plain(["left", "right", "top_left"])}}, 'Write "top left"'),
        ({"tiles": {"a": plain([*POINTY, "back"])}}, "square"),
        ({"tiles": {"a": plain(POINTY, "a / b")}}, "cannot be used"),
        ({"tiles": {"a": plain(POINTY, shape="L")}}, "symmetries of a square"),
        ({"tiles": {"a": plain(POINTY)}, "symmetry": 8}, "hexagons take 1"),
        ({"tiles": {"a": {}}, "neighbors": [{"top left": "a", "top right": "a"}]}, "top left and bottom right"),
        ({"tiles": {"a": {}}, "neighbors": [{"top left": "a 12", "bottom right": "a"}]}, "0 to 11"),
    ],
)
def test_a_mistake_is_named(recipe, words):
    with pytest.raises(waveloom.BadInput, match=words):
        waveloom.load(**recipe)
