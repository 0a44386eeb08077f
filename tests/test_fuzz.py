"""A damaged file is refused as bad input, or else is read and can be saved."""

import contextlib
import io
import json
import os
import random
import re
import struct
from pathlib import Path

import numpy as np
import pytest
import test_ldtk
import test_tiled
import test_voxels
from glb_files import with_document
from test_gltf import ANY, rich
from tiled_files import SHEET, layer, noise, packed, tmx

import waveloom
from waveloom._formats import WRITERS, read_map, read_source
from waveloom._formats.files import guarded
from waveloom._model.tiles import Sample, TileMap, number_tiles

NUMBERS = [-1, 0, 1, 2, 3, 255, 4096, 32768, 2**28, 2**31 - 1, -(2**31)]
WORDS = ["", " ", "x", "nan", "1e999", "0x", "a\0", "\ud800", 'é<"\n', "..", "/", "x" * 300, "9" * 5000, "loop"]
JUNK = [*NUMBERS, *WORDS, 2**32, 10**30, 10**400, 0.5, 1e308, float("nan"), None, True, [], {}, [[]], [None], {"a": 1}]


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def tmj():
    properties = [{"name": "tune", "type": "file", "value": "a.ogg"}, {"name": "wet", "type": "bool", "value": True}]
    tiles = [{"id": 1, "type": "water", "properties": properties, "animation": [{"tileid": 2}]}]
    sheet = {"firstgid": 1, "name": "land", "tilewidth": 8, "tileheight": 8, "image": "land.png", "tiles": tiles}
    cells = {"type": "tilelayer", "name": "Ground", "data": [1, 2, 3, 2**31 + 4], "opacity": 0.5, "offsetx": 1}
    size = {"width": 2, "height": 2, "tilewidth": 8, "tileheight": 8}
    return size | {"tilesets": [sheet], "layers": [{"type": "group", "layers": [cells]}], "properties": properties}


SEEDS = {
    "a.txt": "ab🌲\né a\n\nabb\nbba\n",
    "a.csv": 'sep=;\na;"b;c";\n1;\'=2;\n',
    "a.json": json.dumps(
        {"format": "waveloom-map", "version": 1, "size": [2, 1], "grid": [0, 1]}
        | {"tiles": [{"name": "a", "orientation": 1}, {"name": "b"}]}
    ),
    "numbers.npy": npy(np.arange(8).reshape(2, 2, 2)),
    "names.npy": npy(np.array([["a", "bc"], ["é", "a"]])),
    "a.xml": '<set unique="false"><tiles><tile name="land" symmetry="L" weight="2"/></tiles><neighbors>'
    '<neighbor left="land 1" right="land"/></neighbors><subsets><subset name="s"><tile name="land"/></subset>'
    "</subsets></set>",
    "a.tmx": tmx(layer() + layer(data=packed(test_tiled.RAW, "zlib")), SHEET.format(test_tiled.EXTRAS)),
    "hexagons.tmx": test_tiled.infinite((0, 0), orientation="hexagonal", hexsidelength=4),
    "a.tsx": test_tiled.TERRAIN,
    "a.tmj": json.dumps(tmj()),
    "a.ldtk": json.dumps(test_ldtk.project(perlinActive=True)),
    "a.vox": test_voxels.scene(({}, 0, {}), ({}, 0, {"_t": "3 0 0", "_r": "17"})),
    "a.glb": bytes(rich()),
}


def in_bytes(content, chance):
    at, span = chance.randrange(len(content.rstrip(b"\0"))), chance.choice([1, 1, 4, 20])
    number = struct.pack("<i", chance.choice(NUMBERS))
    choices = [b"", content[at : at + span] * 2, chance.randbytes(span), number, chance.choice(b"0129-.,").to_bytes()]
    new = chance.choice(choices)
    return content[:at] + new + content[at + (len(new) if chance.random() < 0.5 else span) :]


def in_markup(content, chance):
    """Changes an attribute's value, or drops or repeats an attribute or a tag."""
    found = chance.choice([*re.finditer(rb' \w+="([^"]*)"', content), *re.finditer(rb"<[^>]*/>()", content)])
    if found[1] and chance.random() < 0.8:
        value = str(chance.choice(JUNK)).encode(errors="replace")
        return content[: found.start(1)] + value + content[found.end(1) :]
    return content[: found.start()] + found[0] * chance.choice([0, 2]) + content[found.end() :]


def slots(node):
    for key in list(node) if isinstance(node, dict) else range(min(3, len(node))) if isinstance(node, list) else ():
        yield node, key
        yield from slots(node[key])


def in_json(content, chance):
    """Changes, drops or copies one value."""
    document = json.loads(content)
    (node, key), (other, other_key) = chance.choices(list(slots(document)), k=2)
    node[key] = json.loads(json.dumps(other[other_key] if chance.random() < 0.15 else chance.choice(JUNK)))
    if chance.random() < 0.1:
        del node[key]
    return json.dumps(document).encode()


def in_glb(content, chance):
    text = content[20 : 20 + int.from_bytes(content[12:16], "little")]
    return with_document(content, json.loads(in_json(text, chance)))


def damaged(content, suffix, chance):
    """Mostly with its syntax intact, so that the damage gets past the parser."""
    ways = dict.fromkeys([".xml", ".tmx", ".tsx"], in_markup) | dict.fromkeys([".json", ".tmj", ".ldtk"], in_json)
    way = (ways | {".glb": in_glb}).get(suffix, in_bytes) if chance.random() < 0.85 else in_bytes
    for _ in range(chance.choice([1, 1, 2])):
        content = way(content, chance)
    return content


def read(path):
    found = None if path.suffix == ".glb" else read_source(path)
    if isinstance(found, Sample):
        tiles, [grid] = number_tiles([found])
        return TileMap(tiles, grid[..., :8, :8], 1, stagger=found.stagger)
    tiles = (waveloom.load(path) if found else waveloom.load(tiles={"a": {"art": path, "sockets": ANY}})).tiles
    return TileMap(tiles, np.arange(4).reshape(2, 2) % len(tiles), 1)


def outcome(path, suffixes):
    try:
        tilemap = read(path)
    except waveloom.BadInput:
        return "refused"
    with contextlib.suppress(waveloom.BadInput):
        read_map(path, tilemap.tiles, 1)
    for suffix in suffixes:
        with contextlib.suppress(waveloom.BadInput):
            WRITERS[suffix](tilemap, Path(f"out/map{suffix}"))
    return "read"


@pytest.mark.parametrize("name", SEEDS)
def test_damaged_files_are_read_or_refused(write, name):
    write("land.png", noise(16, 16))
    write("art.png", test_ldtk.ATLAS)
    Path("loop").symlink_to("loop")
    path, chance = Path(write(name, SEEDS[name])), random.Random(name)
    whole, outcomes = path.read_bytes(), set()
    assert outcome(path, WRITERS) == "read"
    for _ in range(120):
        path.write_bytes(damaged(whole, path.suffix, chance))
        outcomes.add(outcome(path, [*{path.suffix} & set(WRITERS), *chance.sample(list(WRITERS), 2)]))
    assert outcomes == {"read", "refused"}


@pytest.mark.parametrize("name", SEEDS)
def test_the_guards_see_each_path_before_the_disk_does(write, monkeypatch, name):
    write("in/land.png", noise(16, 16))
    write("in/art.png", test_ldtk.ATLAS)
    path, seen, unseen = Path(write(f"in/{name}", SEEDS[name])).resolve(), set(), []

    def watched(call):
        def watch(file, *more, **keys):
            if str(file).startswith(f"{path.parent}{os.sep}") and Path(file) not in seen:
                unseen.append(file)
            return call(file, *more, **keys)

        return watch

    for module, function in (os, "stat"), (os, "lstat"), (io, "open"):
        monkeypatch.setattr(module, function, watched(getattr(module, function)))
    with guarded(seen.add):
        read_source(path) if path.suffix != ".glb" else read(path)
    assert path in seen
    assert unseen == []
