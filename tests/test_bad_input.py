"""Bad input exits 2, names the file, the place, the cause and the remedy, and changes nothing."""

import io
import json
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import waveloom
from waveloom._model import limits

SOCKETS = "sockets = {left = 'a', right = 'a', top = 'a', bottom = 'a'}"
ENTITIES = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(10))


def saved_map(**changes):
    document = {"format": "waveloom-map", "version": 1, "size": [2, 1], "tiles": [{"name": "a"}], "grid": [0, 0]}
    return json.dumps(document | changes)


def tile_set(tile='name="a"', neighbor='left="a" right="a"'):
    return f"<set><tiles><tile {tile}/></tiles><neighbors><neighbor {neighbor}/></neighbors></set>"


BAD_FILES = [
    ("a.txt", "", ["empty", "Draw"]),
    ("a.txt", "ab\nabc\n", ["line 2 has 3", "line 1 has 2", "equally long"]),
    ("a.txt", "ab\nab\n\nab\n", ["line 3 is blank", "Remove"]),
    ("a.txt", b"ab\n\xe9b\n", ["line 2", "UTF-8"]),
    ("a.txt", "ab\n".encode("utf-16-le"), ["UTF-16", "UTF-8"]),
    ("a.csv", "a,b\nc\n", ["line 2", "same number of fields"]),
    ("a.csv", 'a,b\n"c,d\n', ["line 2", "quotation marks"]),
    ("a.csv", "Cave,,\n,,\na,b,a\nb,a,b\n", ["line 1 looks like a title", "only the tiles"]),
    ("a.csv", ",0,1\n0,a,b\n1,b,a\n", ["line 1 looks like column numbers"]),
    ("a.csv", 'sep="\na"b\n', ["cannot separate fields", "commas"]),
    ("a.npy", np.array([["\ud800"]]), ["not valid Unicode"]),
    ("a.json", saved_map(tiles=[{"name": "\ud800"}]), ["not valid JSON", "line 1"]),
    ("a.json", "[]", ["not an object"]),
    ("a.xml", "<set>" * 99, ["nested over 64"]),
    ("a.png", "not a picture", ["not a picture", "Save it again"]),
    ("a.npy", "not an array", ["numpy.save"]),
    ("a.npy", np.array([[None]]), ["not a readable .npy"]),
    ("a.npy", np.zeros(3), ["(3,)", "2D or 3D"]),
    ("a.npy", np.full((3, 3), 0.5), ["float64", "whole numbers"]),
    ("a.docx", "", [".docx files", ".txt"]),
    ("a.json", "{\n,", ["line 2", "JSON"]),
    ("a.json", "[" * 100_000, ["JSON"]),
    ("a.json", "1" * 5000, ["JSON"]),
    ("a.json", saved_map(version=2), ["version 2", "Upgrade"]),
    ("a.json", saved_map(size=[2]), ["size: [2] cannot be used: it should have at least 2"]),
    ("a.json", saved_map(size=[2, 2]), ["grid has 2 entries"]),
    ("a.json", saved_map(grid=[0, 1]), ["grid holds 1"]),
    ("a.xml", "<set>\n<tiles></set>", ["line 2", "XML"]),
    ("a.xml", f'<!DOCTYPE set [<!ENTITY e0 "ha">{ENTITIES}]><set>&e10;</set>', ["line 1 declares XML entities"]),
    ("a.xml", '<!DOCTYPE set [<!ENTITY e SYSTEM "out.txt">]><set>&e;</set>', ["declares XML entities", "Remove"]),
    ("a.xml", "<samples/>", ["waveloom batch"]),
    ("a.xml", tile_set(tile=""), ["<tile> has no name"]),
    ("a.xml", tile_set('name="a" symmetry="Q"'), ["tile 'a'", "'Q'", "'L'"]),
    ("a.xml", tile_set('name="a" weight="0,5"'), ["tile 'a'", "'0,5'", "0.5"]),
    ("a.xml", tile_set('name="a"/><tile name="a"'), ["two tiles", "Rename"]),
    ("a.xml", tile_set(neighbor='left="a" right="aa 1"'), ["right 'aa 1'", "Did you mean 'a'"]),
    ("a.xml", tile_set(neighbor='left="a 8" right="a"'), ["left 'a 8'", "0 to 7"]),
    ("a.toml", "", ["Give a source"]),
    ("a.toml", "\nsource = room.txt", ["line 2", "quotation marks"]),
    ("a.toml", "seed = " + "1" * 5000, ["TOML"]),
    ("a.toml", "source = 'gone.txt'", ["gone.txt", "no such file"]),
    ("a.toml", "periodic-input = true", ["Did you mean 'periodic_input'"]),
    ("a.toml", "n = 'three'", ["n: 'three'", "integer"]),
    ("a.toml", "tiles = ['a']", ["tiles: ['a']", "table of keys"]),
    ("a.toml", "[neighbors]\nleft = 'a'", ["neighbors:", "a list"]),
    ("a.toml", "[tiles.a]\nwieght = 1", ["tiles.a", "Did you mean 'weight'"]),
    ("a.toml", "[tiles.a]", ["'a'", "art, sockets or neighbors"]),
    ("a.toml", "[tiles.a]\nart = 'gone.png'", ["tile 'a'", "gone.png", "no such file"]),
    ("a.toml", "[tiles.a]\nsockets = {left = 'a'}", ["tile 'a'", "right, top and bottom"]),
    ("a.toml", "[tiles.a]\nsockets = {north = 'a'}", ["tile 'a'", "'north'", "'top'"]),
    ("a.toml", f"[tiles.a]\n{SOCKETS.replace('a', ' ')}", ["tile 'a'", "Give words"]),
    ("a.toml", "[tiles.a]\n[[neighbors]]\nleft = 'a'\ntop = 'a'", ["neighbors.1", "left and right"]),
    ("a.toml", "tiles.a.art = 'room.png'\ntiles.b.color = 'red'", ["'b'", "one size"]),
]


@pytest.fixture
def refused(cli, room, write):
    """Runs a command that must be refused, and gives the message."""

    def files():
        return {path: (path.stat().st_mtime_ns, path.stat().st_ino) for path in Path().rglob("*") if path.is_file()}

    def refused(line):
        before = files()
        code, out, err = cli(line)
        assert (code, out, files()) == (2, "", before)
        return err

    write("out.txt", "precious")
    return refused


@pytest.mark.parametrize(("name", "content", "words"), BAD_FILES, ids=[f"{bad[0]} {bad[2][0]}" for bad in BAD_FILES])
def test_bad_files(refused, write, name, content, words):
    message = refused(f"generate {write(name, content)} -o out.txt")
    assert message.splitlines()[-1].startswith(f"error: {name}: ")
    assert [word for word in words if word not in message] == []


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("dungeno", "Did you mean 'dungeon'"),
        ("room.txt --size 12", "'12' is not a size"),
        ("room.txt --size 4x4x4", "2D model"),
        ("room.txt --size 2x2", "smaller -n"),
        ("room.txt -n 6 --no-periodic-input", "room.txt: it is 6x5, too small"),
        ("room.txt --symmetry 9", "symmetry: 9"),
        ("room.txt --colors 4", "not a picture"),
        ("room.txt --count 2", "Put {seed} in it"),
        ("room.txt --explain why.txt", "why.txt: an explanation is a picture"),
        ("room.txt -o map.jpg", "map.jpg: .jpg files"),
        ("room.txt -o room.txt", "room.txt: the map is made from this file"),
        ("room.txt -o room.csv/map.png", "map.png: "),
        ("room.png --size 300x3 --scale 256 -o wide.gif", "wide.gif: a GIF's sides"),
        (f"room.txt -n {limits.MAX_N + 1}", f"equal to {limits.MAX_N}"),
        ("room.txt --size 9000x9000", f"limit is {limits.MAX_MAP_CELLS:,}"),
        ("room.txt --size 2000x2000 -o map.png", f"limit is {limits.MAX_PIXELS:,} pixels"),
    ],
)
def test_bad_options(refused, arguments, words):
    assert words in refused(f"generate {arguments} -o out.txt")


def test_bad_maps_to_check(refused):
    assert "gone.txt: there is no such file" in refused("check room.txt gone.txt")
    assert "room.png: it is not a whole number of 4x4 tiles" in refused("check room.png room.png --scale 4")


def test_one_unwritable_output_leaves_the_others_alone(refused):
    Path("folder.png").mkdir()
    with pytest.raises(waveloom.BadInput, match=r"folder\.png: it is a folder"):
        waveloom.generate("room.txt").save("out.txt", "folder.png")
    assert Path("out.txt").read_text() == "precious"
    assert list(Path().glob(".*")) == []


@pytest.mark.parametrize(
    ("suffix", "most"),
    [
        *((suffix, limits.MAX_FILE_BYTES) for suffix in ("png", "npy")),
        *((suffix, limits.MAX_DOCUMENT_BYTES) for suffix in ("toml", "xml")),
        *((suffix, limits.MAX_SAMPLE_CELLS * limits.MAX_BYTES_A_CELL) for suffix in ("txt", "csv", "json")),
    ],
)
def test_a_file_past_the_limit_is_refused_unread(refused, write, suffix, most):
    os.truncate(write(f"big.{suffix}", ""), most + 1)
    assert f"big.{suffix}: it has {most + 1:,} bytes, and the limit is {most:,}" in refused(f"generate big.{suffix}")


@pytest.mark.parametrize("suffix", ["txt", "csv", "png", "npy"])
def test_a_sample_with_too_many_cells(refused, write, suffix):
    cells = limits.MAX_SAMPLE_CELLS + 1
    content = {"txt": "a" * cells, "csv": "a," * cells}.get(suffix, np.zeros((1, cells), np.uint8))
    assert f"{limits.MAX_SAMPLE_CELLS:,}" in refused(f"generate {write(f'big.{suffix}', content)}")


@pytest.mark.parametrize("suffix", ["txt", "csv"])
def test_a_sample_of_endless_blank_lines(refused, write, suffix):
    write(f"big.{suffix}", "\n" * 4 * limits.MAX_SAMPLE_CELLS)
    assert f"{limits.MAX_SAMPLE_CELLS:,} cells" in refused(f"generate big.{suffix}")


@pytest.mark.parametrize("source", ["set", "set.xml"])
def test_the_pictures_of_a_tile_set_share_a_limit(refused, write, monkeypatch, source):
    monkeypatch.setattr("waveloom._formats.image.pixels._MOST_PIXELS", 100)
    for name in "ab":
        write(f"set/{name}.png", np.zeros((8, 8), np.uint8))
    write("set.xml", tile_set('name="a"/><tile name="b"'))
    assert "over 100 pixels in all" in refused(f"generate {source}")


@pytest.mark.parametrize(("levels", "limit"), [(256, limits.MAX_TILES), (4, limits.MAX_PATTERNS)])
def test_a_photograph_is_sent_to_colors(refused, write, levels, limit):
    write("photo.png", np.random.default_rng(1).integers(levels, size=(100, 100, 3), dtype=np.uint8))
    message = refused("generate photo.png -o out.txt")
    assert f"limit is {limit:,}" in message
    assert "--colors" in message


@pytest.mark.parametrize(("shape", "count"), [("X", limits.MAX_TILES + 1), ("F", limits.MAX_TILES // 8 + 1)])
def test_a_tile_set_with_too_many_tiles(refused, write, shape, count):
    tiles = "/><tile ".join(f'name="{number}" symmetry="{shape}"' for number in range(count))
    write("big.xml", tile_set(tiles, 'left="0" right="0"'))
    assert f"from 1 to {limits.MAX_TILES:,}" in refused("generate big.xml")


@pytest.mark.parametrize("kind", ["png", "gif", "bmp", "tiff", "tga", "webp", "npy"])
@given(place=st.integers(0, 200), byte=st.integers(0, 255), cut=st.booleans())
def test_a_damaged_file_is_read_or_refused(tmp_path_factory, kind, place, byte, cut):
    file, cells = io.BytesIO(), np.eye(4, dtype=np.uint8)
    np.save(file, cells) if kind == "npy" else Image.fromarray(cells).save(file, kind)
    content, path = file.getvalue(), tmp_path_factory.getbasetemp() / f"damaged.{kind}"
    place %= len(content)
    path.write_bytes(content[:place] + bytes([byte]) + content[place + 1 :] * (not cut))
    try:
        patterns = waveloom.load(path, symmetry=1).patterns
    except waveloom.BadInput as error:
        message = str(error)
    else:
        assert patterns > 0
        return
    assert message.startswith(f"{path}: ")
