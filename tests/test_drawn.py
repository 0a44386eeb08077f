"""Holes, rerolls, extensions, masks and repairs of a designer's own map."""

from pathlib import Path

import numpy as np
import pytest

import waveloom

ROOMS = [
    "################",
    "#....###########",
    "#....######...##",
    "#.............##",
    "#....######...##",
    "##.#########.###",
    "##.#########.###",
    "##.######......#",
    "#....####......#",
    "#..............#",
    "#....####......#",
    "################",
]
SAMPLE = np.array([list(row) for row in ROOMS])
FORMATS = ["txt", "csv", "json", "npy", "png"]
CONNECTED = [{"kind": "connected", "tiles": "."}]
DISC = np.hypot(*(np.indices((12, 12)) - 5.5)) < 6


def road(sides, **keys):
    sockets = {side: "road" if side[0] in sides else "grass" for side in ("left", "right", "top", "bottom")}
    return {"sockets": sockets, "tags": ["way"] * bool(sides), **keys}


ROADS = {"grass": road(""), "line": road("lr"), "bend": road("rt"), "tee": road("lrt"), "end": road("r", weight=0)}
ENDS = [{"kind": "place", "tiles": "end", "at": at} for at in ([1, 1], [10, 8])]


@pytest.fixture(scope="module")
def rooms():
    return waveloom.load(SAMPLE, symmetry=8)


@pytest.fixture(scope="module")
def roads():
    return waveloom.load(tiles=ROADS)


@pytest.fixture(params=["rooms", "roads"])
def model(request, write):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("periodic", [False, True])
@pytest.mark.parametrize("suffix", FORMATS)
def test_a_reroll_changes_only_its_region(model, suffix, periodic):
    before = waveloom.generate(model, size=(16, 12), seed=1, periodic=periodic)
    before.save(f"map.{suffix}")
    options = {"drawn": f"map.{suffix}", "reroll": [3, 2, 9, 8], "periodic": periodic}
    after = waveloom.generate(model, seed=2, **options)
    differs = after.grid != before.grid
    assert differs.sum() == differs[2:10, 3:12].sum() > 0
    assert not waveloom.check(model, after.grid, periodic=periodic)
    assert not waveloom.check(model, after.grid, **options)


def test_holes_are_filled_however_they_are_marked(rooms):
    whole = waveloom.generate(rooms, size=(16, 12), seed=1)
    hole = np.zeros((12, 16), bool)
    hole[3:9, 4:12] = True
    pixels = np.array(whole.image().convert("RGBA"))
    big = hole.repeat(8, 0).repeat(8, 1)[..., None]
    drawings = [
        {"drawn": np.where(hole, "?", whole.names)},
        {"drawn": np.where(hole, "x", whole.names), "hole": "x"},
        {"drawn": np.where(hole, -1, whole.grid)},
        {"drawn": np.where(big, 0, pixels)},
        {"drawn": np.where(big, np.uint8([255, 0, 255, 255]), pixels), "hole": "#FF00FF"},
    ]
    first, *others = (waveloom.generate(rooms, seed=2, **drawing).grid for drawing in drawings)
    assert (first == whole.grid)[~hole].all()
    assert all((grid == first).all() for grid in others)


@pytest.mark.parametrize(("offset", "corner"), [(None, (4, 3)), ((0, 6), (0, 6))])
def test_a_larger_size_extends_the_map(rooms, offset, corner):
    names = waveloom.generate(rooms, drawn=SAMPLE, size=(24, 18), offset=offset, seed=1).names
    assert (names[corner[1] :, corner[0] :][:12, :16] == SAMPLE).all()
    assert not waveloom.check(rooms, names)


def test_a_drawn_map_overrides_the_recipes_size():
    model = waveloom.load(SAMPLE, size=(30, 30))
    assert waveloom.generate(model, drawn=SAMPLE, reroll=[2, 2, 4, 4], seed=1).grid.shape == SAMPLE.shape
    assert waveloom.generate(model, drawn=SAMPLE, offset=[2, 2], seed=1).grid.shape == (30, 30)


def test_a_drawn_part_may_break_the_rules_inside_its_rim(rooms):
    drawn = np.full((7, 7), ".")
    drawn[3, 3] = "K"
    assert waveloom.generate(rooms, drawn=drawn, size=(15, 15), seed=1).names[7, 7] == "K"


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_masked_map_is_read_back(model, suffix, caplog):
    result = waveloom.generate(model, size=(12, 12), mask=DISC, seed=1)
    assert ((result.names == " ") == ~DISC).all()
    result.save(f"map.{suffix}")
    assert not waveloom.check(model, f"map.{suffix}", mask=DISC)
    assert (waveloom.generate(model, drawn=f"map.{suffix}", mask=DISC, repair=True, seed=2).grid == result.grid).all()
    assert not caplog.text


def test_a_mask_keeps_the_form_of_each_format(roads, write):
    result = waveloom.generate(roads, size=(12, 12), mask=DISC, seed=1)
    assert str(result)[0] == " "
    assert result.image().size == waveloom.generate(roads, size=(12, 12), seed=1).image().size
    waveloom.generate(np.array([[5, 7], [7, 7]]), model="adjacent", size=(12, 12), mask=DISC, seed=1).save("map.npy")
    assert set(np.load("map.npy").ravel()) == {-1, 5, 7}


@pytest.mark.parametrize("seed", range(3))
def test_a_repair_joins_sealed_rooms_and_changes_little(rooms, seed):
    drawn = SAMPLE.copy()
    drawn[3, 5:11] = drawn[9, 5:9] = "#"
    result = waveloom.generate(rooms, drawn=drawn, repair=True, constraints=CONNECTED, seed=seed)
    assert not waveloom.check(rooms, result.grid, constraints=CONNECTED)
    assert result.changes == [(x, y) for y, x in np.argwhere(result.names != drawn)]
    assert 4 <= len(result.changes) <= 10


def test_a_repair_leaves_a_good_map_and_its_weightless_tiles(roads):
    joined = {"kind": "connected", "tiles": "way", "sockets": "road"}
    good = waveloom.generate(roads, size=(12, 10), constraints=[*ENDS, joined], seed=1)
    assert np.char.startswith(good.names, "end").sum() == 2
    assert not waveloom.generate(roads, drawn=good.grid, repair=True, constraints=[joined], seed=2).changes


def test_a_mirror_line_takes_only_symmetric_tiles(roads):
    odds = waveloom.Run(roads, size=(5, 4), constraints=[{"kind": "mirror"}], seed=1).options()
    assert {roads.tiles[tile].name for tile in np.flatnonzero(odds[1, 2])} == {"grass", "line", "tee"}


def test_the_command_line_repairs_and_checks(cli, write):
    write("rooms.txt", "\n".join(ROOMS))
    write(
        "mine.txt", "\n".join(ROOMS).replace("#.............##", "#....######...##").replace("." * 14, "....####......")
    )
    write("level.toml", 'source = "rooms.txt"\nsymmetry = 8\nconstraints = [{ kind = "connected", tiles = "." }]')
    assert cli("check level.toml mine.txt").code == 1
    [record] = cli("generate level.toml --drawn mine.txt --repair --seed 1 -o out.txt --json").records
    before, after = (Path(name).read_text().split() for name in ("mine.txt", "out.txt"))
    assert record["changes"] == [[x, y] for y in range(12) for x in range(16) if before[y][x] != after[y][x]]
    assert cli("check level.toml out.txt").code == 0
    assert "not the tile that was drawn" in cli("check level.toml out.txt --drawn mine.txt").out
