"""MagicaVoxel files in and out, tile sets of them, and the isometric picture."""

import itertools
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from programs import program

import waveloom
from waveloom._formats import read_source, vox
from waveloom._formats.image import colour_tile
from waveloom._model.tiles import TileMap
from waveloom._render.isometric import isometric

RED, GREEN, BLUE = 0xFF0000FF, 0x00FF00FF, 0x0000FFFF
PALETTE = struct.pack(">3I", RED, GREEN, BLUE).ljust(1024, b"\0")
HOOK = [(0, 0, 0, 1), (2, 0, 0, 2), (0, 1, 0, 3)]  # unlike any of its turns and mirror images


def packed(field):
    if isinstance(field, dict):
        words = [word.encode() for pair in field.items() for word in pair]
        return packed(len(field)) + b"".join(packed(len(word)) + word for word in words)
    return field if isinstance(field, bytes) else struct.pack("<i", field)


def chunk(tag, *fields):
    content = b"".join(map(packed, fields))
    return tag.encode() + struct.pack("<ii", len(content), 0) + content


def model(size, voxels):
    return chunk("SIZE", *size) + chunk("XYZI", len(voxels), *map(bytes, voxels))


def file(*chunks, palette=True):
    body = b"".join(chunks) + chunk("RGBA", PALETTE) * palette
    return b"VOX " + packed(200) + b"MAIN" + packed(0) + packed(len(body)) + body


def scene(*places):
    """Each place is the attributes, the layer and the frame of a transform of the hook."""
    nodes = [chunk("nTRN", 3 + at, one[0], 2, -1, one[1], 1, one[2]) for at, one in enumerate(places)]
    return file(
        model((3, 2, 1), HOOK),
        chunk("nTRN", 0, {}, 1, -1, -1, 1, {}),
        chunk("nGRP", 1, {}, len(places), *range(3, 3 + len(places))),
        chunk("nSHP", 2, {}, 1, 0, {}),
        *nodes,
        chunk("LAYR", 1, {"_hidden": "1"}, -1),
        chunk("NEW!", 7),
    )


def colours(name):
    return read_source(Path(name)).labels


def tilemap(volume):
    used, grid = np.unique(volume, return_inverse=True)
    return TileMap(tuple(map(colour_tile, used.tolist())), grid.reshape(volume.shape).astype(np.int32), 0)


def test_the_front_of_a_model_is_the_front_of_the_map(write):
    assert colours(write("a.vox", file(model((3, 2, 1), HOOK)))).tolist() == [[[BLUE, 0, 0], [RED, 0, GREEN]]]


def test_the_default_palette(write):
    row = [(x, 0, 0, index) for x, index in enumerate([1, 2, 7, 215, 216, 226, 245, 255])]
    found = colours(write("a.vox", file(model((8, 1, 1), row), palette=False))).ravel() >> 8
    assert found.tolist() == [0xFFFFFF, 0xFFFFCC, 0xFFCCFF, 0x33, 0xEE0000, 0xEE00, 0x11, 0x111111]


def test_a_scene_places_turns_and_hides_its_models(write):
    far = {"_t": "9 9 9"}
    write("a.vox", scene(({}, 0, {}), ({}, 0, {"_t": "3 0 0", "_r": "17"}), ({"_hidden": "1"}, 0, far), ({}, 1, far)))
    assert colours("a.vox").tolist() == [[[0, 0, 0, 0, GREEN], [BLUE, 0, 0, 0, 0], [RED, 0, GREEN, BLUE, RED]]]


@pytest.mark.parametrize("shape", [(3, 4, 5), (2, 259, 515), (257, 1, 1)])
def test_a_map_comes_back_as_it_was(write, shape):
    volume = np.random.default_rng(1).choice([0, RED, BLUE], shape)
    assert np.array_equal(colours(write("a.vox", vox.write(tilemap(volume)))), volume)


@pytest.mark.parametrize("shape", [(3, 4, 5), (2, 3, 301)])
def test_goxel_reads_our_file(write, shape):
    volume = np.random.default_rng(1).choice([RED, GREEN, BLUE], shape)
    write("a.vox", vox.write(tilemap(volume)))
    subprocess.run([program("xvfb-run"), "-a", program("goxel"), "a.vox", "-e", "a.txt"], check=True, timeout=60)
    rows = [line.split() for line in Path("a.txt").read_text().splitlines() if not line.startswith("#")]
    places, theirs = np.array([row[:3] for row in rows], int), np.zeros_like(volume)
    theirs[tuple((places - places.min(axis=0)).T[::-1])] = [int(row[3] + "ff", 16) for row in rows]
    assert np.array_equal(theirs[:, ::-1], volume)


def test_a_saved_map_passes_the_check(write):
    write("a.vox", file(model((3, 2, 2), HOOK)))
    waveloom.generate("a.vox", size=(6, 4, 4), seed=1).save("map.vox")
    assert waveloom.check("a.vox", "map.vox") == []


def test_a_folder_of_tiles_joins_by_faces(write):
    write("set/air.vox", file(model((3, 3, 3), [])))
    write("set/bend.vox", file(model((3, 3, 3), [(1, 1, 1, 1), (2, 1, 1, 1), (1, 0, 1, 1)])))
    write("set/post.vox", file(model((3, 3, 3), [(1, 1, z, 2) for z in range(3)])))
    result = waveloom.generate("set", size=(6, 5, 2), seed=1)
    assert [tile.name for tile in result.tiles] == ["air", "bend", "bend", "bend", "bend", "post"]
    result.save("map.vox")
    volume = colours("map.vox")
    assert volume.shape == (6, 15, 18)
    assert (volume == RED).any()
    for axis in range(3):
        along = np.moveaxis(volume, axis, 0)
        assert np.array_equal(along[2:-1:3], along[3::3])


def test_what_is_hidden_from_above_still_makes_variants(write):
    lid = [(x, y, 1, 1) for x in range(2) for y in range(2)]
    write("a.vox", file(model((2, 2, 2), [*lid, (0, 0, 0, 2)])))
    sockets = dict.fromkeys(["left", "right", "back", "front", "bottom", "top"], "any")
    write("a.toml", "")
    assert len(waveloom.load("a.toml", tiles={"a": {"art": "a.vox", "sockets": sockets}}).tiles) == 4


def test_tiles_of_two_sizes_are_refused(write):
    write("set/a.vox", file(model((3, 3, 3), [])))
    write("set/b.vox", file(model((3, 3, 2), [])))
    with pytest.raises(waveloom.BadInput, match="'b' is 3x3x2"):
        waveloom.load("set")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"hello", "not a MagicaVoxel"),
        (file(), "no model"),
        (file(model((3, 2, 1), HOOK))[:-9], "ends too soon"),
        (file(model((1, 1, 1), HOOK)), "byte 44: voxels lie outside"),
        (file(model((2**31 - 1,) * 3, HOOK)), "limit"),
        (file(model((3, 2, 1), HOOK), chunk("nGRP", 0, {}, 2, 0, 0)), "hold themselves"),
        (scene(({}, 0, {}), ({}, 0, {"_t": "9999 9999 9999"})), "closer together"),
        (scene(({}, 0, {"_r": "0"})), "rotation"),
        (scene(({}, 1, {})), "hidden"),
    ],
    ids=lambda given: given if isinstance(given, str) else "",
)
def test_a_bad_file_is_explained(write, content, cause):
    with pytest.raises(waveloom.BadInput, match=rf"a\.vox: .*{cause}"):
        waveloom.load(write("a.vox", content))


def test_what_the_format_cannot_hold_is_refused():
    many = np.arange(256).reshape(1, 16, 16) << 8 | 255
    with pytest.raises(waveloom.BadInput, match="256 colours"):
        vox.write(tilemap(many))
    with pytest.raises(waveloom.BadInput, match="2D"):
        vox.write(tilemap(many[0]))


def test_each_face_in_the_picture_is_the_nearest_one():
    volume = np.random.default_rng(1).choice([0, 0, RED, GREEN, BLUE], (3, 4, 5))
    tiles, grid, *_ = tilemap(volume)
    pixels = np.asarray(isometric(grid, tiles))
    half = pixels.shape[1] // 9
    for row, column in itertools.product(range(3, pixels.shape[0], 13), range(3, pixels.shape[1], 13)):
        across, down = (column + 0.5) / half - 4, (row + 0.5) / half - 3
        z = np.arange(2.999, 0, -0.002)
        cells = np.floor([z, z + down - across / 2, z + down + across / 2]).astype(int).T
        met = volume[tuple(cells[((cells >= 0) & (cells < volume.shape)).all(axis=1)].T)]
        first = int(met[met > 0][0]) if met.any() else 0
        assert (pixels[row, column] > 0).tolist() == [bool(byte) for byte in first.to_bytes(4)]


def test_a_cut_map_keeps_its_place_in_the_picture():
    tiles, grid, *_ = tilemap(np.array([[[RED]], [[BLUE]]]))
    whole, cut, none = (np.asarray(isometric(grid, tiles, layers=layers)) for layers in (None, 1, 0))
    assert whole.shape == cut.shape
    assert whole[..., 2].any()
    assert not cut[..., 2].any()
    assert not none.any()
