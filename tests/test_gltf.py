"""Maps saved as .glb, and tile sets of meshes."""

import json
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image
from programs import program, require
from test_voxels import HOOK, colours, file, model

import waveloom
from waveloom._formats.meshes import MeshReader

ANY = dict.fromkeys(["left", "right", "back", "front", "bottom", "top"], "any")
VALIDATE = """require('gltf-validator').validateBytes(new Uint8Array(require('fs').readFileSync('map.glb')))
    .then(report => console.log(JSON.stringify(report.issues)))"""


def document(name):
    content = Path(name).read_bytes()
    return json.loads(content[20 : 20 + int.from_bytes(content[12:16], "little")])


def with_document(content, head):
    text, rest = json.dumps(head).encode(), content[20 + int.from_bytes(content[12:16], "little") :]
    text += b" " * (-len(text) % 4)
    return struct.pack("<8sII4s", content[:8], 20 + len(text) + len(rest), len(text), b"JSON") + text + rest


def made_of(write, art, **more):
    tiles = {"hook": {"art": art, "sockets": ANY}, "air": {"sockets": ANY, "weight": 0.1}}
    return waveloom.generate(write("a.toml", ""), tiles=tiles, **{"size": (8, 7, 2), "seed": 1} | more)


@pytest.fixture
def voxels(write):
    return made_of(write, write("hook.vox", file(model((3, 3, 3), HOOK))))


@pytest.fixture
def meshes(write):
    """A textured slab, 2 wide, with a block on it off every axis of symmetry."""
    slab, block = trimesh.creation.box(bounds=[[-1, 0, -1], [1, 0.2, 1]]), trimesh.creation.box([0.2, 0.8, 0.2])
    slab.visual = trimesh.visual.TextureVisuals(np.full((8, 2), 0.5), image=Image.new("RGB", (2, 2), "red"))
    block.visual.vertex_colors = [0, 0, 255, 255]
    scene = trimesh.Scene([slab])
    scene.add_geometry(block, transform=trimesh.transformations.translation_matrix([0.7, 0.6, 0.3]))
    return made_of(write, write("hook.glb", scene.export(file_type="glb")))


@pytest.fixture
def cubes(write):
    return waveloom.generate(write("a.vox", file(model((3, 2, 2), HOOK))), size=(6, 4, 4), seed=1)


@pytest.fixture
def nothing(write):
    return waveloom.generate(write("a.vox", file(model((2, 2, 2), []))), size=(3, 3, 3), seed=1)


@pytest.mark.parametrize("kind", ["voxels", "meshes", "cubes", "nothing"])
def test_the_khronos_validator_passes_our_file(request, kind):
    request.getfixturevalue(kind).save("map.glb", "map.png", "map.vox")
    found = subprocess.run([program("node"), "-e", "require('gltf-validator')"], capture_output=True, check=False)
    require(found.returncode == 0, "gltf-validator")
    issues = json.loads(subprocess.run(["node", "-e", VALIDATE], capture_output=True, check=True).stdout)
    assert (issues["numErrors"], issues["numWarnings"]) == (0, 0), issues["messages"]


@pytest.mark.parametrize(("kind", "side"), [("voxels", 3), ("cubes", 1)])
def test_the_faces_are_those_of_the_saved_voxels(request, kind, side):
    request.getfixturevalue(kind).save("map.glb", "map.vox")
    volume, parts = colours("map.vox"), MeshReader()(Path("map.glb")).parts
    for part in parts:
        corners = part.points[part.triangles] * side
        outwards = np.cross(corners[:, 2] - corners[:, 0], corners[:, 1] - corners[:, 0])
        assert (np.sum(outwards * part.normals[part.triangles[:, 0]], axis=1) > 0).all()
        within = (corners.mean(axis=1) - part.normals[part.triangles[:, 0]] / 2).astype(int)
        shown = np.rint(part.colours[part.triangles[:, 0]] * 255) @ [1 << 24, 1 << 16, 1 << 8, 1]
        assert np.array_equal(volume[tuple(within.T[::-1])], shown)
    assert parts


def test_a_model_is_not_mirrored(write):
    made_of(write, write("hook.vox", file(model((3, 3, 3), HOOK[1:2]))), size=(1, 1, 1), symmetry=1).save("map.glb")
    # The voxel is at the right, bottom and front, and glTF's front is +z.
    assert np.allclose(trimesh.load("map.glb").bounds * 3, [[2, 0, 2], [3, 1, 3]], atol=1e-5)


def test_meshes_are_shared_and_turned_as_their_pictures_are(meshes):
    meshes.save("map.glb", "map.vox")
    saved, volume = document("map.glb"), colours("map.vox")
    assert (len(meshes.tiles), len(saved["meshes"]), len(saved["images"])) == (9, 2, 1)
    assert len(saved["nodes"]) == 1 + (meshes.names != "air").sum()
    blocks = [part for part in MeshReader()(Path("map.glb")).parts if part.uv is None]
    assert len(blocks) == len(saved["nodes"]) - 1
    for block in blocks:
        x, y, z = (np.add(block.points.mean(axis=0), [0, 0, 0.39]) * 12).astype(int)
        assert volume[z, y, x] == 0x0000FFFF


def test_only_meshes_need_the_extra(meshes, voxels, monkeypatch):
    monkeypatch.setitem(sys.modules, "trimesh", None)
    voxels.save("map.glb")
    with pytest.raises(waveloom.BadInput, match='pip install "trimesh'):
        MeshReader()(Path("hook.glb"))


def test_meshes_need_rules(meshes):
    with pytest.raises(waveloom.BadInput, match="sockets or neighbors"):
        waveloom.load("a.toml", tiles={"hook": {"art": "hook.glb"}})


def test_tiles_share_one_copy_of_a_texture(meshes):
    read = MeshReader()
    first, second = (
        [part.material.texture for part in read(Path("hook.glb")).parts if part.uv is not None] for _ in "ab"
    )
    assert first[0] is second[0]
    assert first[0][0, 0].tolist() == [255, 0, 0, 255]


@pytest.mark.parametrize("kind", ["nodes", "primitives"])
def test_a_small_file_cannot_repeat_a_mesh_without_bound(write, kind):
    whole = trimesh.Trimesh(np.eye(3), np.tile([0, 1, 2], (50_000, 1)), process=False).export(file_type="glb")
    head = document(write("a.glb", whole))
    if kind == "nodes":
        head |= {"nodes": [{"mesh": 0}] * 200, "scenes": [{"nodes": list(range(200))}]}
    else:
        head["meshes"][0]["primitives"] *= 200
    with pytest.raises(waveloom.BadInput, match="vertices and indices"):
        MeshReader()(Path(write("a.glb", with_document(whole, head))))


def test_the_texture_of_a_specular_material_is_kept(meshes, write):
    head = document("hook.glb")
    texture = head["materials"][0].pop("pbrMetallicRoughness")["baseColorTexture"]
    glossy = {"diffuseTexture": texture, "specularFactor": [0, 0, 0]}
    head["materials"][0]["extensions"] = {"KHR_materials_pbrSpecularGlossiness": glossy}
    mesh = MeshReader()(Path(write("a.glb", with_document(Path("hook.glb").read_bytes(), head))))
    assert [part.material.texture[0, 0, :3].argmax() for part in mesh.parts if part.uv is not None] == [0]
