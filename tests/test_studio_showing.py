"""What the server gives the page to show."""

import base64
from pathlib import Path

import numpy as np
import pytest
from test_server import files
from tiled_files import noise, tmx

import waveloom
from waveloom._model.solids import channels
from waveloom._render.blocks import blocks
from waveloom._studio.bodies import bodies_of


def example(client, name, **keys):
    project = client.get(f"/studio/examples/{name}").json()
    return {"files": project["files"], "recipe": project["recipe"] | {"seed": 1} | keys}


def test_each_face_of_a_turned_body_lies_on_a_voxel_of_its_colour():
    tiles = waveloom.load("town").tiles
    kit, checked = bodies_of(tiles), set()
    for tile, placed, block in zip(tiles, kit["tiles"], blocks(tiles), strict=True):
        turn, side = np.reshape(placed["matrix"], (4, 4))[:3, :3], block.shape[-1]
        for mesh in kit["bodies"][placed["body"]]:
            corners = np.frombuffer(base64.b64decode(mesh["indices"]), "<u4").reshape(-1, 3)
            points, normals, colours = (
                np.frombuffer(base64.b64decode(mesh["attributes"][name]), "<f4").reshape(-1, 3)[corners].mean(axis=1)
                for name in ("positions", "normals", "colors")
            )
            inside = (side * points - normals / 2) @ turn * [1, -1, 1] + [side / 2, side / 2, 0]
            x, y, z = np.floor(inside).astype(int).T
            assert np.array_equal(channels(block[z, y, x])[:, :3], np.rint(255 * colours))
            checked.add(tile.orientation)
    assert len(checked) > 4


def test_auto_gives_the_library_s_map_after_a_first_pass(client):
    order, wanted = example(client, "hamlet"), waveloom.generate("hamlet", seed=1)
    first, last = (client.post("/studio/map", json=order | {"first_pass": one}).json() for one in (True, False))
    assert (first["rough"], last["rough"]) == (True, False)
    assert last["grid"] == wanted.grid.ravel().tolist() != first["grid"]
    assert waveloom.check("hamlet", np.reshape(first["grid"], wanted.grid.shape)) == []
    assert not client.post("/studio/map", json=example(client, "maze") | {"first_pass": True}).json()["rough"]


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ({"kind": "connected", "tiles": ".", "loops": False}, {"kind": "connected", "tiles": "."}),
        ({"kind": "rooms", "tiles": ".", "min_count": 1, "max_count": 2}, {"kind": "rooms", "tiles": "."}),
        ({"kind": "border", "tiles": "."}, {"kind": "border", "tiles": ".", "sides": ["top", "bottom"]}),
        ({"kind": "border", "tiles": ".", "sides": "left"}, None),
        ({"kind": "place", "tiles": ".", "at": [0, 20]}, None),
        ({"kind": "mirror"}, None),
    ],
)
def test_a_world_leaves_out_no_more_than_it_must(client, given, kept):
    harmless, gradient = {"kind": "forbid", "tiles": "~"}, {"tiles": ".", "weight": [1, 2], "along": "x"}
    recipe = {"source": "a.txt", "model": "adjacent", "height": 8, "seed": 1, "chunk": 16, "mask": "a.txt"}
    recipe |= {"constraints": [given, harmless], "preferences": [gradient]}
    order = {"recipe": recipe, "files": files(**{"a.txt": "..#\n..~\n"})}
    answer = client.post("/studio/endless", json=order).json()
    assert (answer["recipe"]["constraints"], len(answer["left_out"])) == ([*[kept] * bool(kept), harmless], 3)
    region = client.post("/studio/region", json=order | {"recipe": answer["recipe"], "region": [0, 0, 5, 8]})
    assert region.json()["size"] == [5, 8]


def test_the_compiled_recipe_is_the_command_line_s(client, cli):
    assert cli("export village -o village.wlr").code == 0
    assert client.post("/studio/compiled", json=example(client, "village")).content == Path("village.wlr").read_bytes()


@pytest.mark.parametrize("route", ["scene", "repaint"])
def test_only_a_request_s_own_scene_is_read(client, write, route):
    write("land.png", noise(16, 16))
    order = {"name": str(Path(write("a.tmx", tmx())).resolve()), "layers": [], "level": []}
    more = {"origins": [0] * 16} if route == "repaint" else {}
    assert "outside" in client.post(f"/studio/{route}", json=order | more).json()["message"]


def test_each_key_is_shown_with_its_doors_and_the_route_passes_them_in_order(client):
    view = client.post("/studio/map", json=example(client, "crypt")).json()
    overlays, result = {one["name"]: one for one in view["overlays"]}, waveloom.generate("crypt", seed=1)
    moves = overlays["Path"]["moves"]
    route = [overlays["Path"]["start"], *(cell for move in moves for cell in move["cells"][1:])]
    assert list(map(tuple, route)) == result.route
    assert len(overlays["Path"]["pickups"]) == (result.names == "$").sum()
    for lock, (key, door) in zip(overlays["Keys"]["locks"], ["rR", "bB"], strict=True):
        assert [{result.names[y, x] for x, y in lock[kind]} for kind in ("keys", "doors")] == [{key}, {door}]
        passed = [result.names[y, x] for x, y in route]
        assert route.index(lock["keys"][0]) == passed.index(key) < passed.index(door)
    [rooms] = [one for one in view["overlays"] if one["name"] == "Rooms"]
    labels = np.reshape(rooms["labels"], result.grid.shape)
    sizes = [(labels == labels[y, x]).sum() for x, y in (caption["at"] for caption in rooms["captions"])]
    assert [caption["text"] for caption in rooms["captions"]] == list(map(str, sizes))
    assert (len(sizes), max(sizes)) == (result.measures["rooms"], result.measures["largest_room"])
