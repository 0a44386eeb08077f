"""Declared tiles. The art is the witness: two variants may touch exactly where their edges match."""

import itertools

import numpy as np
import pytest

import waveloom

# One tile for each symmetry letter, with its number of variants.
ART = {
    "blank": ("X", 1, ".... .... .... ...."),
    "line": ("I", 2, ".... #### #### ...."),
    "slant": ("\\", 2, ".##. #o.# #.o# .##."),
    "corner": ("L", 4, ".##. .### .### ...."),
    "tee": ("T", 4, ".... #### #### .##."),
    "hook": ("F", 8, ".#.. .### ..## ...."),
}


def pixels(name):
    shades = np.array([[ord(shade) for shade in row] for row in ART[name][2].split()], np.uint8)
    return np.stack([shades, shades, shades, np.full_like(shades, 255)], axis=2)


def oriented(art, number):
    turned = np.rot90(art, number % 4)
    return turned[:, ::-1] if number >= 4 else turned


def variants(names=ART):
    return {(name, k): oriented(pixels(name), k) for name in names for k in range(ART[name][1])}


def edges_match(arts):
    """Along x, then along y."""
    both = list(itertools.product(arts, repeat=2))
    return [
        {(a, b) for a, b in both if np.array_equal(arts[a][:, -1], arts[b][:, 0])},
        {(a, b) for a, b in both if np.array_equal(arts[a][-1], arts[b][0])},
    ]


def joined(model):
    tiles = [(tile.name, tile.orientation) for tile in model.tiles]
    return [{(tiles[a], tiles[b]) for a, b in np.argwhere(joins.table())} for joins in model._rules.joins]


def shown(model):
    return {(tile.name, tile.orientation): tile.art for tile in model.tiles}


def assert_is_the_drawn_set(model, names=ART):
    np.testing.assert_equal(shown(model), variants(names))
    assert joined(model) == edges_match(variants(names))


def fewest_pairs():
    """One of each family of side-by-side pairs that turns and mirrors make of each other."""
    arts, seen = variants(), set()
    for left, right in sorted(edges_match(arts)[0]):
        picture = np.hstack([arts[left], arts[right]])
        if picture.tobytes() not in seen:
            seen |= {oriented(picture, number).tobytes() for number in (0, 2, 4, 6)}
            yield "{} {}".format(*left).removesuffix(" 0"), "{} {}".format(*right)


def write_xml(write, unique=False):
    tiles = "".join(f'<tile name="{name}" symmetry="{ART[name][0]}" weight="0.5"/>' for name in ART)
    pairs = "".join(f'<neighbor left="{left}" right="{right}"/>' for left, right in fewest_pairs())
    subsets = '<subsets><subset name="Few"><tile name="corner"/><tile name="line"/></subset></subsets>'
    for (name, k), art in variants().items():
        if unique:
            write(f"set/{name} {k}.png", art + np.array([k, 0, 0, 0], np.uint8))
        elif k == 0:
            write(f"set/{name}.png", art)
    return write(
        "set.xml", f'<set unique="{unique}"><tiles>{tiles}</tiles><neighbors>{pairs}</neighbors>{subsets}</set>'
    )


def test_xml_turns_each_tile_and_pair(write):
    model = waveloom.load(write_xml(write))
    assert_is_the_drawn_set(model)
    assert set(model._rules.weights) == {0.5}


def test_xml_subset(write):
    assert_is_the_drawn_set(waveloom.load(write_xml(write), subset="Few"), ["line", "corner"])


def test_unique_xml_has_a_picture_for_each_variant(write):
    model = waveloom.load(write_xml(write, unique=True))
    assert joined(model) == edges_match(variants())
    assert all(tile.art[0, 0, 0] == ord(".") + tile.orientation for tile in model.tiles)
    unturned = shown(waveloom.load("set.xml", tiles={"corner": {"turn": False}}))
    np.testing.assert_equal(unturned["corner", 4], shown(model)["corner", 1])


def test_a_folder_joins_tiles_by_their_edges_and_turns_them_only_if_asked(write):
    for name in ART:
        write(f"tiles/{name}.png", pixels(name))
    write("tiles/._line.png", "what a Mac leaves behind")
    assert_is_the_drawn_set(waveloom.load("tiles", symmetry=8))
    assert joined(waveloom.load("tiles")) == edges_match({(name, 0): pixels(name) for name in ART})


def test_a_recipe_with_only_art_joins_tiles_by_their_edges():
    assert_is_the_drawn_set(waveloom.load(tiles={name: {"art": pixels(name)} for name in ART}))


def test_sockets_read_rightwards_and_downwards_and_may_be_lopsided():
    def sockets(art):
        edges = {"left": art[:, 0], "right": art[:, -1], "top": art[0], "bottom": art[-1]}
        return {side: " ".join(map(str, edge[:, 0])) for side, edge in edges.items()}

    names = [name for name in ART if name != "slant"]  # whose edges alone are more symmetric than it is
    model = waveloom.load(tiles={name: {"sockets": sockets(pixels(name))} for name in names})
    assert joined(model) == edges_match(variants(names))


@pytest.mark.parametrize("given", ["shape", "art"])
def test_neighbors_in_a_recipe(given):
    tiles = {name: {given: ART[name][0] if given == "shape" else pixels(name)} for name in ART}
    model = waveloom.load(tiles=tiles, neighbors=[{"left": left, "right": right} for left, right in fewest_pairs()])
    assert joined(model) == edges_match(variants())


def test_sockets_in_3d_match_as_the_faces_of_blocks_do():
    def sockets(block):
        faces = [block.take(end, axis) for axis in (2, 1, 0) for end in (0, -1)]
        words = [" / ".join(" ".join(map(str, row)) for row in face) for face in faces]
        return dict(zip(["left", "right", "back", "front", "bottom", "top"], words, strict=True))

    blocks = dict(zip("abcdef", np.random.default_rng(1).integers(2, size=(6, 2, 2, 2)), strict=True))
    model = waveloom.load(tiles={name: {"sockets": sockets(block)} for name, block in blocks.items()})
    turned = {
        (tile.name, tile.orientation): np.array([oriented(layer, tile.orientation) for layer in blocks[tile.name]])
        for tile in model.tiles
    }
    for name, block in blocks.items():
        looks = {np.array([oriented(layer, k) for layer in block]).tobytes() for k in range(8)}
        assert sorted(looks) == sorted(turned[key].tobytes() for key in turned if key[0] == name)
    for axis, pairs in zip((2, 1, 0), joined(model), strict=True):
        both = itertools.product(turned, repeat=2)
        assert pairs == {(a, b) for a, b in both if (turned[a].take(-1, axis) == turned[b].take(0, axis)).all()}


@pytest.mark.parametrize(
    ("refusal", "orientations"),
    [({"turn": False}, [0, 4]), ({"mirror": False}, [0, 1, 2, 3]), ({"turn": False, "mirror": False}, [0])],
)
def test_a_tile_can_refuse_to_turn_or_mirror(refusal, orientations):
    model = waveloom.load(tiles={"hook": {"art": pixels("hook"), **refusal}, "line": {"art": pixels("line")}})
    assert [tile.orientation for tile in model.tiles if tile.name == "hook"] == orientations
    assert joined(model) == edges_match(shown(model))


def test_the_pairs_of_plain_tiles_that_refuse_to_turn_stay_upright():
    tiles = {"sky": {"color": "blue", "turn": False}, "soil": {"color": "brown", "turn": False}}
    pairs = [{"top": "sky", "bottom": ["sky", "soil"]}, {"left": "sky", "right": "sky"}]
    sky, soil = ("sky", 0), ("soil", 0)
    assert joined(waveloom.load(tiles=tiles, neighbors=pairs)) == [{(sky, sky)}, {(sky, sky), (sky, soil)}]


def test_weights_are_shared_between_variants_and_zero_never_appears():
    sockets = dict.fromkeys(["left", "right", "top", "bottom"], "any")
    weights = {"hook": 3, "blank": 1, "tee": 0}
    tiles = {name: {"art": pixels(name), "sockets": sockets, "weight": weight} for name, weight in weights.items()}
    result = waveloom.generate(waveloom.load(tiles=tiles), size=(64, 64), seed=1)
    names = np.array([tile.name for tile in result.tiles])[result.grid]
    assert "tee" not in names
    assert (names == "hook").mean() == pytest.approx(0.75, abs=0.03)


def test_a_tile_that_no_rule_mentions_is_pointed_out(caplog):
    waveloom.load(tiles={"a": {}, "b": {}, "forgotten": {}}, neighbors=[{"left": "a", "right": "b 1"}])
    assert caplog.messages == ["No socket or neighbor lets 'forgotten' into a map."]


def test_the_picture_of_a_map_has_no_seams_and_can_be_checked(write):
    result = waveloom.generate(write_xml(write), size=(9, 7), periodic=True, seed=1)
    picture = np.asarray(result.image())
    assert picture.shape == (28, 36, 4)
    assert np.array_equal(picture[3::4], np.roll(picture, -4, 0)[::4])
    assert np.array_equal(picture[:, 3::4], np.roll(picture, -4, 1)[:, ::4])
    result.save("map.png", "map.txt", "map.csv", "map.json", "map.npy", scale=3)
    for suffix in ("png", "txt", "csv", "json", "npy"):
        assert waveloom.check("set.xml", f"map.{suffix}", scale=3, periodic=True) == []


@pytest.mark.parametrize("pairs", ["", '<neighbor left="a" right=" b  0 "/>'])
def test_in_xml_nothing_touches_but_the_listed_pairs(write, pairs):
    for name in "ab":
        write(f"set/{name}.png", np.zeros((2, 2, 3), np.uint8))
    subsets = '<subsets><subset name="A"><tile name="a"/></subset></subsets>'
    write(
        "set.xml", f'<set><tiles><tile name="a"/><tile name="b"/></tiles><neighbors>{pairs}</neighbors>{subsets}</set>'
    )
    with pytest.raises(waveloom.Impossible):
        waveloom.generate("set.xml", subset="A" if pairs else None, size=(2, 2))
    added = waveloom.generate("set.xml", neighbors=[{"left": "a", "right": "b"}], size=(2, 1), seed=1)
    assert sorted(added.names[0]) == ["a", "b"]
