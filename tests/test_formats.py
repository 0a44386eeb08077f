"""Each format in and out."""

import csv
import json
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from PIL import Image, ImageSequence

import waveloom
from waveloom._formats import WRITERS, read_map, read_source
from waveloom._model.tiles import Tile, TileMap, number_tiles

OUTPUTS = ["png", "txt", "csv", "json", "npy"]


def written(tilemap, path):
    return WRITERS[path.suffix](tilemap, path)[path]


def names_in(name):
    tiles, [grid] = number_tiles([read_source(Path(name))])
    return np.array([str(tile) for tile in tiles], object)[grid].tolist()


def test_a_sample_gives_the_same_map_in_every_format(room):
    grids = [waveloom.generate(f"room.{kind}", symmetry=8, seed=3).grid for kind in ("png", "txt", "csv", "npy")]
    assert len(np.unique(grids[0])) == 3
    assert all(np.array_equal(grid, grids[0]) for grid in grids)


@pytest.mark.parametrize("source", ["room.png", "room.txt", "room.npy"])
@pytest.mark.parametrize("suffix", OUTPUTS)
def test_check_reads_back_each_saved_format_and_finds_a_changed_cell(room, source, suffix):
    result, path = waveloom.generate(source, size=(12, 9), seed=1, scale=2), Path(f"map.{suffix}")
    result.save(path)
    assert np.array_equal(read_map(path, result.tiles, 2)[0], result.grid)
    assert waveloom.check(source, path, scale=2) == []
    result.grid[:] = 0
    result.grid[8, 11] = 2
    result.save(path)
    assert [violation.position for violation in waveloom.check(source, path, scale=2)] == [(9, 6)]


@pytest.mark.parametrize("suffix", ["txt", "csv", "json", "npy"])
def test_3d_maps_come_back_as_samples(write, suffix):
    sample = np.random.default_rng(1).integers(3, size=(3, 4, 5))
    result = waveloom.generate(sample, model="adjacent", size=(4, 3, 2), seed=1)
    result.save(f"map.{suffix}")
    assert result.grid.shape == (2, 3, 4)
    assert names_in(f"map.{suffix}") == result.names.tolist()


def test_a_picture_of_a_3d_run_has_its_layers_side_by_side_bottom_first():
    layers = np.array(list("#~.")).reshape(3, 1, 1)
    run = waveloom.Run(layers, model="adjacent", ground=True, size=(2, 1, 3), seed=1)
    cells = np.asarray(run.image())[::8, ::8]
    assert (cells[..., 3] > 0).astype(int).tolist() == [[1, 1, 0, 1, 1], [0] * 5, [1, 1, 0, 0, 0]]
    assert cells[0, 0, 0] < cells[0, 3, 0] < cells[2, 0, 0]  # wall, water and floor, from dark to light


def test_the_json_map():
    tilemap = TileMap((Tile("corner", 1), Tile("line")), np.array([[0, 1, 1], [1, 0, 0]]), seed=7)
    assert json.loads(written(tilemap, Path("map.json"))) == {
        "format": "waveloom-map",
        "version": 1,
        "size": [3, 2],
        "seed": 7,
        "tiles": [{"name": "corner", "orientation": 1}, {"name": "line", "orientation": 0}],
        "grid": [0, 1, 1, 1, 0, 0],
    }


NAMES = st.text("a1 ,;\t\n\"'=+-@\\é\u0301🇳🌲", min_size=1, max_size=3).filter(lambda name: name == name.strip(" \t"))


@pytest.mark.parametrize("suffix", ["txt", "csv", "json", "npy"])
@given(st.lists(NAMES, min_size=1, max_size=3, unique=True))
@example([";"])
@example(["🇳", "a"])
@example(["\u0301", "a"])
@example([" ", "#"])
@example(["=1", "'=1", "-1"])
def test_awkward_names_survive_saving(tmp_path_factory, suffix, names):
    tiles, path = tuple(map(Tile, names)), tmp_path_factory.getbasetemp() / f"awkward.{suffix}"
    grid = np.array([[0, 0, 0, 0], [1, 0, 2, 0], [2, 2, 1, 0]]) % len(tiles)
    path.write_bytes(written(TileMap(tiles, grid, 0), path))
    assert np.array_equal(read_map(path, tiles, 1)[0], grid)


def test_a_spreadsheet_would_not_run_a_name():
    names = ["=SUM(A1)", "+a", "-a", "@a", "-1", "-"]
    text = written(TileMap(tuple(map(Tile, names)), np.arange(6)[None], 0), Path("map.csv")).decode()
    assert list(csv.reader([text])) == [["'=SUM(A1)", "'+a", "'-a", "'@a", "-1", "-"]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "ab\ncd"),
        ("a.TXT", "\ufeffab\r\ncd\r\n"),
        ("a.txt", "\nab\rcd\r\r\r"),
        ("a.csv", '\ufeff"a", "b"\r\nc , d\r\n\r\n'),
        ("a.csv", "a;b\nc;d\n"),
        ("a.csv", "sep=|\na|b\nc|d\n"),
        ("a.csv", "a,b,\nc,d\n"),
        ("a.csv", ",,,\n,a,b,\n,c,d,\n,,,\n"),
        ("a.csv", " \na;b\N{NO-BREAK SPACE}\nc;d\n  \n"),
        ("a.tsv", "a\tb\nc\td\n"),
    ],
)
def test_text_and_tables_as_people_save_them(write, name, content):
    assert names_in(write(name, content)) == [["a", "b"], ["c", "d"]]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", "grass,Grass\n", "'grass' and 'Grass' are different tiles"),
        ("a.txt", "a b\N{NO-BREAK SPACE}\n", "' ' and '\\xa0' are different tiles"),
        ("a.txt", "ab \ncd \n", "every line ends in a space"),
        ("a.csv", "0,1,2\na,b,a\nb,a,b\n", "line 1 counts the columns"),
        ("a.txt", "a A \nAaA \n", ""),
        ("a.csv", "tree,,\nsoil,,\nsoil,soil,soil\n", ""),
    ],
)
def test_only_likely_slips_get_a_warning(write, caplog, name, content, words):
    assert len(names_in(write(name, content))) == content.count("\n")
    assert [words in message for message in caplog.messages] == [True] * bool(words)


@pytest.mark.parametrize("suffix", ["txt", "csv", "json", "npy", "png", "tmx", "tmj"])
def test_names_with_markup_and_other_scripts_are_read_back(write, suffix):
    names = np.array([['say "hi"', "<a & b>", "it's"], ["стена", "壁\\n", "two\nlines"]])
    result = waveloom.generate(names, model="adjacent", size=(9, 6), seed=1)
    result.save(f"map.{suffix}")
    grid, others, _ = read_map(Path(f"map.{suffix}"), result.tiles, 1)
    assert (grid.tolist(), others) == (result.grid.tolist(), ())
    assert set(result.names.flat) == set(names.flat)


def test_empty_fields_that_are_tiles_are_kept_at_the_edges_too(write):
    assert names_in(write("a.csv", ",,\nx,,\nx,x,\n")) == [["", "", ""], ["x", "", ""], ["x", "x", ""]]


def test_a_character_is_what_a_reader_sees_as_one(write):
    row = ["👩‍🌾", "🇳🇿", "q\u0301", " ", "木"]
    assert names_in(write("a.txt", "".join(row))) == [row]


@pytest.mark.parametrize(("name", "gap"), [("a.txt", ""), ("a.csv", ",")])
def test_both_encodings_of_an_accent_are_one_tile(write, name, gap):
    assert names_in(write(name, f"e\u0301{gap}\u00e9")) == [["\u00e9", "\u00e9"]]
    assert waveloom.check(np.full((1, 2), "e\u0301"), name, model="adjacent") == []


@pytest.mark.parametrize(
    ("mode", "suffix"), [("P", "png"), ("RGB", "bmp"), ("RGB", "tif"), ("P", "gif"), ("RGBA", "tga")]
)
def test_pictures_in_any_mode(write, mode, suffix):
    Image.fromarray(np.array([[[255, 0, 0], [0, 0, 255]]], np.uint8)).convert(mode).save(f"a.{suffix}")
    assert names_in(f"a.{suffix}") == [["#ff0000", "#0000ff"]]


def test_all_fully_transparent_pixels_are_one_tile(write):
    pixels = np.array([[[9, 9, 9, 0], [1, 2, 3, 0], [1, 2, 3, 4]]], np.uint8)
    assert names_in(write("a.png", pixels)) == [["#00000000", "#00000000", "#01020304"]]


def test_sixteen_bit_greys_stay_apart(write):
    greys = np.array([[0x1000, 0x1001, 0xFFFF]], np.uint16)
    assert names_in(write("a.png", greys)) == [["#100010001000", "#100110011001", "#ffffff"]]


def test_colors_turns_a_speckled_picture_back_into_its_tiles(room):
    speckled = room.copy()
    speckled[..., :3] += np.random.default_rng(1).integers(4, size=(5, 6, 3), dtype=np.uint8)
    reduced = waveloom.generate([speckled, speckled[:, ::-1]], colors=3, seed=1)
    assert np.array_equal(reduced.grid, waveloom.generate([room, room[:, ::-1]], seed=1).grid)
    assert waveloom.load(room, colors=8).tiles == waveloom.load(room).tiles


def test_a_recipe_gives_a_sample_its_art(room, write):
    wall = np.random.default_rng(1).integers(1, 256, size=(4, 4, 4), dtype=np.uint8)
    write("art/wall.png", wall)
    tiles = '"#".art = "wall.png"\n".".color = "teal"\n"~".color = "#ff000000"'
    result = waveloom.generate(write("art/r.toml", f'source = "../room.txt"\n[tiles]\n{tiles}'), seed=1)
    blocks = np.asarray(result.image()).reshape(48, 4, 48, 4, 4).swapaxes(1, 2)
    assert (blocks[result.names == "#"] == wall).all()
    assert (blocks[result.names == "."] == (0, 128, 128, 255)).all()
    result.save("map.png")
    assert "~" in result.names
    assert waveloom.check("art/r.toml", "map.png") == []


def test_the_animation_ends_on_the_map(room):
    result = waveloom.generate("room.txt", size=(16, 12), seed=1, scale=2)
    result.save("map.gif")
    with Image.open("map.gif") as animation:
        frames = [np.asarray(frame.convert("RGBA")) for frame in ImageSequence.Iterator(animation)]
    picture = np.asarray(result.image())
    assert len(frames) > 3
    assert np.array_equal(frames[-1], picture)
    assert not np.array_equal(frames[0], picture)


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege there")
def test_saving_again_keeps_a_link_and_its_permissions(room, write):
    target = Path(write("real.txt", "old"))
    target.chmod(0o640)
    mode = target.stat().st_mode
    Path("link.txt").symlink_to(target)
    result = waveloom.generate("room.txt", seed=1)
    result.save("link.txt")
    assert (target.read_text(), target.stat().st_mode) == (f"{result}\n", mode)


@pytest.mark.parametrize(
    ("name", "content", "shape", "words"),
    [
        ("a.txt", "ab\nba\n\nab\nbb\n", (2, 2, 2), "line 3 is blank"),
        ("a.csv", "a,b\nb,a\n\na,b\nb,b\n", (2, 2, 2), "line 3 is blank"),
        ("a.csv", "a,b\nb,a\n,\na,b\n", (4, 2), "line 3 looks blank"),
        ("a.txt", "ab\nba\n  \nab\n", (4, 2), "line 3 looks blank"),
        ("a.txt", "ab\nba\n\nab\nbb\n\naa\nab\n", (3, 2, 2), ""),
        ("a.txt", " b\nba\n  \nab\n", (4, 2), ""),
    ],
)
def test_a_row_that_may_be_a_stray_blank_is_named(write, caplog, name, content, shape, words):
    assert np.shape(names_in(write(name, content))) == shape
    assert [words in message for message in caplog.messages] == [True] * bool(words)


@pytest.mark.parametrize(("art", "scale"), [(512, 1), (128, 4)])
def test_a_picture_that_is_too_large_says_what_fits(write, cli, art, scale):
    write("set/a.png", np.full((art, art), 200, np.uint8))
    error = " ".join(cli(f"generate set --scale {scale} -o map.png").err.split())
    assert "16x16 of these tiles fit" in error
    assert ("--scale" in error) == (scale > 1)
