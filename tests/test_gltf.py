"""Maps saved as .glb, and tile sets of meshes."""

import base64
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
import trimesh
from glb_files import SQUARE, UV, Glb, attributes, document, picture, viewed, with_document
from PIL import Image
from programs import program, require
from scipy.spatial.transform import Rotation
from test_voxels import HOOK, colours, file, model

import waveloom
from waveloom._formats.gltf import MeshReader, asset, materials
from waveloom._render.blocks import from_above, voxels_of

ANY = dict.fromkeys(["left", "right", "back", "front", "bottom", "top"], "any")
VALIDATE = """require('gltf-validator').validateBytes(new Uint8Array(require('fs').readFileSync('map.glb')))
    .then(report => console.log(JSON.stringify(report.issues)))"""
RED, GREEN, BLUE, WHITE = [255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]
QUARTERS = picture([[RED, GREEN], [BLUE, WHITE]])
PHOTO = picture([[[128, 128, 255]]], "JPEG")


def validate():
    found = subprocess.run([program("node"), "-e", "require('gltf-validator')"], capture_output=True, check=False)
    require(found.returncode == 0, "gltf-validator")
    issues = json.loads(subprocess.run(["node", "-e", VALIDATE], capture_output=True, check=True).stdout)
    assert (issues["numErrors"], issues["numWarnings"]) == (0, 0), issues["messages"]


def read(glb):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tile.glb").write_bytes(bytes(glb))
        return MeshReader()(Path(folder, "tile.glb"))


def corners(glb):
    """[triangle, corner, glTF's xyz]"""
    return np.concatenate([part.points[part.triangles] for part in read(glb).parts])[..., [0, 2, 1]]


def seen(glb):
    """The colours at the middles of the square's quarters, from above."""
    return from_above(voxels_of([read(glb)])[0])[6::12, 6::12]


def rich():
    """A tile with every kind of attribute and reference."""
    glb = Glb(
        NORMAL=np.float32([[0, 1, 0]] * 4),
        TANGENT=np.float32([[1, 0, 0, -1]] * 4),
        TEXCOORD_0=np.uint16(UV * 65535),
        TEXCOORD_1=UV / 3,
        COLOR_0=np.uint16([[1, 300, 65535, 65535]] * 4),
    )
    glb.texture(picture([[RED]]))  # unused, so that the indices of the others change
    base = glb.texture(QUARTERS, magFilter=9728, wrapS=33071, name="Crisp")
    bumps, moved = glb.texture(PHOTO), {"KHR_texture_transform": {"offset": [0.5, 0]}}
    glb.primitive["material"] = glb.add(
        "materials",
        name="Lava",
        pbrMetallicRoughness={
            "baseColorFactor": [0.0018, 0.0056, 0.006, 1],
            "baseColorTexture": {"index": base, "texCoord": 1, "extensions": moved},
        },
        normalTexture={"index": bumps, "scale": 0.5},
        emissiveFactor=[1, 0.5, 0],
        alphaMode="MASK",
        alphaCutoff=0.1,
        extensions={"KHR_materials_clearcoat": {"clearcoatTexture": {"index": bumps}}},
        extras={"soundTexture": "crunchy"},
    )
    glb.head |= {"extensionsUsed": ["KHR_materials_clearcoat", *moved], "extensionsRequired": [*moved]}
    return glb


def saved(write, glb, **more):
    tiles = {"tile": {"art": write("tile.glb", bytes(glb)), "sockets": ANY, "shape": "F"}}
    waveloom.generate(write("a.toml", ""), tiles=tiles, **{"size": (1, 1, 1), "symmetry": 1, "seed": 1} | more).save(
        "map.glb"
    )
    validate()
    return document("map.glb")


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
    validate()


@pytest.mark.parametrize(("kind", "side"), [("voxels", 3), ("cubes", 1)])
def test_the_faces_are_those_of_the_saved_voxels(request, kind, side):
    request.getfixturevalue(kind).save("map.glb", "map.vox")
    volume, parts = colours("map.vox"), MeshReader()(Path("map.glb")).parts
    for part in parts:
        ring = part.points[part.triangles] * side
        outwards = np.cross(ring[:, 2] - ring[:, 0], ring[:, 1] - ring[:, 0])
        assert (np.sum(outwards * part.normals[part.triangles[:, 0]], axis=1) > 0).all()
        within = (ring.mean(axis=1) - part.normals[part.triangles[:, 0]] / 2).astype(int)
        shown = np.rint(part.attributes["COLOR_0"][part.triangles[:, 0]] * 255) @ [1 << 24, 1 << 16, 1 << 8, 1]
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
    blocks = [part for part in MeshReader()(Path("map.glb")).parts if not part.material.texture]
    assert len(blocks) == len(saved["nodes"]) - 1
    for block in blocks:
        x, y, z = (np.add(block.points.mean(axis=0), [0, 0, 0.39]) * 12).astype(int)
        assert volume[z, y, x] == 0x0000FFFF


def test_meshes_need_no_other_package(write, monkeypatch):
    monkeypatch.setitem(sys.modules, "trimesh", None)
    assert saved(write, Glb())["meshes"]


def test_meshes_need_rules(meshes):
    with pytest.raises(waveloom.BadInput, match="sockets or neighbors"):
        waveloom.load("a.toml", tiles={"hook": {"art": "hook.glb"}})


def test_tiles_share_one_copy_of_a_texture(meshes):
    reader = MeshReader()
    first, second = (
        next(part.material.texture.pixels for part in reader(Path("hook.glb")).parts if part.material.texture)
        for _ in "ab"
    )
    assert first is second
    assert first[0, 0].tolist() == [255, 0, 0, 255]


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


def test_the_texture_of_a_specular_material_is_shown():
    glb = Glb(TEXCOORD_0=UV)
    glossy = {"KHR_materials_pbrSpecularGlossiness": {"diffuseTexture": {"index": glb.texture(QUARTERS)}}}
    glb.primitive["material"] = glb.add("materials", extensions=glossy)
    assert seen(glb)[..., :3].tolist() == [[RED, GREEN], [BLUE, WHITE]]


def test_a_material_is_copied_with_all_that_it_refers_to(write):
    head = saved(write, glb := rich())
    [material], [given] = head["materials"], glb.head["materials"]

    def textures(entry):
        coat = entry["extensions"]["KHR_materials_clearcoat"]
        uses = entry["pbrMetallicRoughness"]["baseColorTexture"], entry["normalTexture"], coat["clearcoatTexture"]
        return [use.pop("index") for use in uses]

    base, bumps, coat = (head["textures"][index] for index in textures(material))
    textures(given)
    assert material == given
    assert head["samplers"][base["sampler"]] == {"magFilter": 9728, "wrapS": 33071, "name": "Crisp"}
    files = [viewed("map.glb", head["images"][one["source"]]["bufferView"]) for one in (base, bumps, coat)]
    assert (files, len(head["images"])) == ([QUARTERS, PHOTO, PHOTO], 2)
    assert all(head[key] == glb.head[key] for key in ("extensionsUsed", "extensionsRequired"))


def test_attributes_keep_their_values(write):
    saved(write, rich())
    arrays = attributes("map.glb")
    assert np.array_equal(arrays["TEXCOORD_0"], UV)
    assert np.array_equal(arrays["TEXCOORD_1"], UV / 3)
    assert np.rint(arrays["COLOR_0"] * 65535).tolist() == [[1, 300, 65535, 65535]] * 4


def test_a_mirrored_variant_keeps_its_front_and_its_bumps(write):
    head = saved(write, rich(), size=(6, 6, 1), symmetry=8)
    tangents = {
        mesh["name"]: attributes("map.glb", at)["TANGENT"][0].tolist() for at, mesh in enumerate(head["meshes"])
    }
    assert tangents == {"tile": [1, 0, 0, -1], "tile mirrored": [-1, 0, 0, 1]}
    assert np.allclose(trimesh.load("map.glb").to_geometry().face_normals, [0, 1, 0])
    assert len(head["materials"]) == 1


def test_tiles_share_equal_materials(write):
    tiles = {name: {"art": write(f"{name}.glb", bytes(rich())), "sockets": ANY} for name in "ab"}
    waveloom.generate(write("a.toml", ""), tiles=tiles, size=(4, 4, 1), symmetry=1, seed=1).save("map.glb")
    head = document("map.glb")
    assert [len(head[kind]) for kind in ("meshes", "materials", "textures", "samplers", "images")] == [2, 1, 2, 1, 2]


def test_a_flat_mesh_gains_no_normals_and_no_material(write):
    assert "materials" not in saved(write, Glb())
    assert list(attributes("map.glb")) == ["POSITION"]


def test_an_unlit_material_is_kept_and_an_unknown_extension_is_not(write):
    glb = Glb()
    glb.primitive["material"] = glb.add("materials", extensions={"KHR_materials_unlit": {}, "OWN_paint": {"tin": 3}})
    head = saved(write, glb)
    assert head["materials"] == [{"extensions": {"KHR_materials_unlit": {}}}]
    assert (head["extensionsUsed"], head.get("extensionsRequired")) == (["KHR_materials_unlit"], None)


@pytest.mark.parametrize("kind", [np.int8, np.uint8, np.int16, np.uint16])
def test_normalized_positions_are_fractions(kind):
    limits = np.iinfo(kind)
    glb = Glb(POSITION=np.where(SQUARE > 0, limits.max, limits.min).astype(kind))
    assert np.array_equal(corners(glb), np.where(corners(Glb()) > 0, 1, -1 if limits.min else 0))


def test_interleaved_attributes():
    glb = Glb(TEXCOORD_0=UV)
    view = glb.view(np.hstack([UV, SQUARE]).tobytes(), byteStride=20)
    glb.head["accessors"][1] |= {"bufferView": view, "byteOffset": 8}
    glb.head["accessors"][2] |= {"bufferView": view}
    [part] = read(glb).parts
    assert np.array_equal(part.points[:, [0, 2, 1]], SQUARE)
    assert np.array_equal(part.attributes["TEXCOORD_0"], UV)


@pytest.mark.parametrize("over_zeros", [False, True])
def test_sparse_positions(over_zeros):
    glb, points = Glb(), np.zeros_like(SQUARE) if over_zeros else SQUARE.copy()
    points[[1, 3]] = [[5, 6, 7], [8, 9, 10]]
    glb.head["accessors"][1]["sparse"] = {
        "count": 2,
        "indices": {"bufferView": glb.view(np.uint16([0, 1, 3]).tobytes()), "byteOffset": 2, "componentType": 5123},
        "values": {"bufferView": glb.view(points[[1, 3]].tobytes())},
    }
    if over_zeros:
        del glb.head["accessors"][1]["bufferView"]
    assert np.array_equal(corners(glb), corners(Glb(POSITION=points)))


@pytest.mark.parametrize(("mode", "order"), [(4, [0, 1, 2, 0, 2, 3]), (5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
@pytest.mark.parametrize("indexed", [False, True])
def test_lists_strips_and_fans_cover_the_square_and_face_up(mode, order, indexed):
    glb = Glb(POSITION=SQUARE if indexed else SQUARE[order])
    glb.primitive |= {"mode": mode, "indices": glb.accessor(np.uint16(order))}
    if not indexed:
        del glb.primitive["indices"]
    a, b, c = corners(glb).swapaxes(0, 1)
    assert np.cross(b - a, c - a).tolist() == [[0, 1, 0]] * 2
    assert seen(glb).all()


@pytest.mark.parametrize("seed", range(8))
def test_nested_nodes_move_points_normals_and_tangents(seed):
    chance = np.random.default_rng(seed)
    turn, scale, shift = Rotation.from_quat(chance.normal(size=4)), chance.normal(size=3), chance.normal(size=3)
    matrix = np.vstack([chance.normal(size=(3, 4)), [0, 0, 0, 1]])
    glb = rich()
    glb.head["nodes"] = [
        {"mesh": 0},  # in another scene
        {"mesh": 0, "rotation": turn.as_quat().tolist(), "scale": scale.tolist(), "translation": shift.tolist()},
        {"matrix": matrix.T.ravel().tolist(), "children": [1]},
    ]
    glb.head |= {"scene": 1, "scenes": [{"nodes": [0]}, {"nodes": [2]}]}
    *points, above = (turn.apply(np.vstack([SQUARE, [0, 1, 0]]) * scale) + shift) @ matrix[:3, :3].T + matrix[:3, 3]
    [part] = read(glb).parts
    a, b, c = corners(glb)[0]
    front, right = np.cross(b - a, c - a), points[3] - points[0]
    normal, tangent = part.normals[0, [0, 2, 1]], part.tangents[0, [0, 2, 1]]
    assert np.allclose(part.points[:, [0, 2, 1]], points)
    assert front @ (above - points[0]) > 0
    assert np.allclose([normal, tangent], [front / np.linalg.norm(front), right / np.linalg.norm(right)])
    assert np.cross(normal, tangent) * part.tangents[0, 3] @ (points[1] - points[0]) > 0


def test_a_skinned_mesh_does_not_follow_its_node():
    glb = Glb()
    glb.head["nodes"][0] |= {"skin": glb.add("skins", joints=[0]), "scale": [100] * 3}
    assert np.array_equal(corners(glb), corners(Glb()))


def test_morph_targets_are_applied_at_their_weights():
    glb = Glb()
    glb.primitive["targets"] = [{"POSITION": glb.accessor(SQUARE)}]
    glb.head["meshes"][0]["weights"] = [0.5]
    assert corners(glb).max() == 1.5
    glb.head["nodes"][0]["weights"] = [1]
    assert corners(glb).max() == 2


@pytest.mark.parametrize("inline", [False, True])
def test_outside_images_and_buffers_are_taken_in(write, inline):
    def uri(name, content):
        if inline:
            return f"data:application/octet-stream;base64,{base64.b64encode(content).decode()}"
        write(name, content)
        return name.replace(" ", "%20")

    glb = Glb(TEXCOORD_0=UV)
    glb.head["buffers"] = [{"uri": uri("the data.bin", glb.binary), "byteLength": len(glb.binary)}]
    glb.binary = b""
    glb.paint(glb.add("textures", source=glb.add("images", uri=uri("Textures/the map.png", QUARTERS), name="Map")))
    glb.add("images", uri="unused.png")
    [image] = saved(write, glb)["images"]
    assert (image["name"], viewed("map.glb", image["bufferView"])) == ("Map", QUARTERS)


def test_a_webp_texture_is_saved_as_png(write):
    glb = Glb(TEXCOORD_0=UV)
    glb.paint(glb.texture(picture([[RED, GREEN], [BLUE, WHITE]], "WEBP")))
    glb.head |= {"textures": [{"extensions": {"EXT_texture_webp": {"source": 0}}}]}
    glb.head["extensionsRequired"] = ["EXT_texture_webp"]
    assert saved(write, glb)["images"][0]["mimeType"] == "image/png"
    assert seen(Path("map.glb").read_bytes())[..., :3].tolist() == [[RED, GREEN], [BLUE, WHITE]]


@pytest.mark.parametrize(
    ("transform", "sampler", "wanted"),
    [
        ({}, {}, [[RED, GREEN], [BLUE, WHITE]]),
        ({"texCoord": 0}, {}, [[RED, RED], [RED, RED]]),
        ({"offset": [1, 0.5]}, {}, [[BLUE, WHITE], [RED, GREEN]]),
        ({"offset": [1, 0]}, {"wrapS": 33071}, [[GREEN, GREEN], [WHITE, WHITE]]),
        ({"offset": [0, 1]}, {"wrapT": 33648}, [[BLUE, WHITE], [RED, GREEN]]),
        ({"offset": [0, 1], "rotation": np.pi / 2, "scale": [1, 0.5]}, {}, [[BLUE, RED], [BLUE, RED]]),
    ],
)
def test_pictures_follow_coordinates_transforms_and_samplers(transform, sampler, wanted):
    glb = Glb(TEXCOORD_0=UV * 0, TEXCOORD_1=UV)
    glb.paint(glb.texture(QUARTERS, **sampler), texCoord=1, extensions={"KHR_texture_transform": transform})
    assert seen(glb)[..., :3].tolist() == wanted


@pytest.mark.parametrize(("mode", "shown"), [("OPAQUE", [1, 1, 1, 1]), ("BLEND", [0, 1, 1, 1]), ("MASK", [0, 0, 1, 1])])
def test_pictures_follow_the_alpha_mode(mode, shown):
    glb = Glb(TEXCOORD_0=UV)
    glb.paint(glb.texture(picture([[[*RED, 0], [*RED, 70]], [[*RED, 80], [*RED, 255]]])))
    glb.head["materials"][0] |= {"alphaMode": mode, "alphaCutoff": 0.3}
    assert (seen(glb)[..., 0].ravel() / 255).tolist() == shown


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda head: head.update(extensionsRequired=["KHR_draco_mesh_compression"]), "needs KHR_draco"),
        (lambda head: head["images"][1].update(uri="lost.png"), "lost.png: there is no such file"),
        (lambda head: head["nodes"][0].update(children=[0]), "node 0 is in the scene twice"),
        (lambda head: head["nodes"][0].update(mesh=-1), "meshes has no entry -1"),
        (lambda head: head["nodes"][0].update(scale=[1e308] * 3), "out of range"),
        (lambda head: head["meshes"][0]["primitives"][0].update(mode=1), "no triangles"),
        (lambda head: head["accessors"][1].update(byteOffset=4), "data is missing"),
        (lambda head: head["accessors"][2].update(count=3), "NORMAL has the wrong size"),
        (lambda head: head["accessors"][1].update(count=10**12), "vertices and indices"),
        (lambda head: head["materials"][0].update(emissiveFactor=[np.nan] * 3), "damaged"),
    ],
)
def test_what_cannot_be_read_is_named(change, message):
    change((glb := rich()).head)
    with pytest.raises(waveloom.BadInput, match=message):
        read(glb)


@pytest.mark.parametrize("module", [asset, materials])
def test_the_bytes_of_images_are_bounded(monkeypatch, module):
    monkeypatch.setattr(module, "MAX_FILE_BYTES", len(QUARTERS + PHOTO) - 1)
    with pytest.raises(waveloom.BadInput, match="Use smaller"):
        read(rich())


def test_a_kit_has_each_mesh_of_a_map_under_its_own_name(cli):
    ended = cli("export town -o kit.glb")
    assert (ended.code, "1 wide, 0.666667 high and 1 deep" in ended.err) == (0, True)
    waveloom.generate("town", seed=1).save("map.glb")
    nodes = {node["name"]: node for node in document("kit.glb")["nodes"][:-1]}
    assert len(nodes) == len(document("kit.glb")["meshes"])
    assert "flowers mirrored" in nodes
    assert not any("rotation" in node for node in nodes.values())
    for number, mesh in enumerate(document("map.glb")["meshes"]):
        ours = attributes("kit.glb", nodes[mesh["name"]]["mesh"])
        assert np.array_equal(ours["POSITION"], attributes("map.glb", number)["POSITION"])


def test_flat_tiles_make_no_kit(cli):
    ended = cli("export village -o kit.glb")
    assert (ended.code, "not 3D models" in ended.err) == (2, True)
