"""What `waveloom runtime godot` writes, in the real engine wherever `godot` is on the PATH."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from engine_jobs import REFUSED, SOLVED, cells_of, export_recipes, python_maps
from glb_files import document
from kits import write_kit
from PIL import Image
from programs import program

import waveloom
from waveloom._abi.targets import this_platform
from waveloom._grid import Grid
from waveloom._kits import godot as kit

pytestmark = pytest.mark.godot
TESTS = Path(__file__).parent
LEVEL = """[gd_scene format=3]
[ext_resource type="Script" path="res://addons/waveloom/generator.gd" id="script"]
[ext_resource type="Resource" path="res://village.wlr" id="recipe"]
[node name="Level" type="TileMapLayer"]
[node name="Generator" type="Node" parent="."]
script = ExtResource("script")
recipe = ExtResource("recipe")
size = Vector3i(20, 14, 0)
"""
GAME = """[gd_scene format=3]
[ext_resource type="Script" path="res://godot_game.gd" id="script"]
[node name="Game" type="Node"]
script = ExtResource("script")
"""
PRESET = """[preset.0]
name="Linux"
platform="Linux"
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
"""


def godot(folder, *words):
    environment = os.environ | {"HOME": str(folder.parent / "home")}
    command = [program("godot"), "--headless", *words]
    ended = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120, env=environment)
    assert ended.returncode == 0, ended.stderr
    assert not re.search("SCRIPT ERROR|leaked|Failed", ended.stderr), ended.stderr  # after which it still exits 0
    return ended


def printed(ended):
    return json.loads(re.findall(r'^\{".*', ended.stdout, re.MULTILINE)[-1])


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    program("godot")
    folder = tmp_path_factory.mktemp("godot") / "project"
    exports = ["town -o project/meshes.glb", "building -o project/cubes.glb", "building -o project/building.wlr"]
    write_kit("godot", folder / "addons/waveloom", this_platform())
    for words in exports:
        subprocess.run([sys.executable, "-m", "waveloom", "export", *words.split()], cwd=folder.parent, check=True)
    export_recipes(folder)
    for name in "village", "hamlet", "pinned", "filled":
        python_maps()[name].save(folder / f"{name}.tscn")
    waveloom.generate("hamlet", seed=1).save(folder / "other_hamlet.tscn")
    (folder / "project.godot").write_text('config_version=5\n[application]\nrun/main_scene="res://game.tscn"\n')
    (folder / "game.tscn").write_text(GAME)
    (folder / "level.tscn").write_text(LEVEL)
    shutil.copy(TESTS / "godot_game.gd", folder)
    # A headless editor that has just found any extension crashes as it quits (godotengine/godot#111048).
    (folder / ".godot").mkdir()
    (folder / ".godot/extension_list.cfg").write_text("res://addons/waveloom/waveloom.gdextension\n")
    godot(folder, "--import")
    return folder


@pytest.fixture(scope="module")
def found(project):
    return printed(godot(project))


@pytest.mark.parametrize("job", [*SOLVED, "node sized", "node rerolled", "node filled", "node pinned"])
def test_it_makes_python_s_map(found, job):
    assert (found[job]["status"], found[job]["cells"]) == ("SOLVED", cells_of(job.removeprefix("node ")))


WRONG_SETTINGS = {
    "no target": "Set the target",
    "no library": "MeshLibrary",
    "flat target": "3D",
    "changed": "changed during the run",
    "no holes": "No cell is empty",
    "stranger": "(2, 1, 0)",
}


@pytest.mark.parametrize(("job", "cause"), (REFUSED | WRONG_SETTINGS).items())
def test_bad_input_is_an_error(found, job, cause):
    assert found[job]["status"] == "ERROR"
    assert cause in found[job]["message"]


def test_a_run_with_no_map_says_why_and_where(found):
    assert (found["impossible"]["status"], found["impossible"]["spot"]) == ("IMPOSSIBLE", [8, 5, 0])
    assert "(4, 3, 0)" in found["node impossible"]["message"]
    assert (found["hasty"]["status"], found["hasty"]["cells"]) == ("GAVE_UP", [])


def test_progress_cancelling_and_threads(found):
    for shares in found["progress"], found["frames"]:
        assert len(set(shares)) > 3
        assert 0 <= min(shares) < max(shares) < 1
    assert (found["cancelled"]["status"], found["cancelled"]["cells"]) == ("CANCELLED", [])
    assert found["node replaced"] == ["CANCELLED", "SOLVED"]
    assert found["threads"] == [True] * 4


def test_tiles_have_their_names_and_tags(found):
    result = python_maps()["sized"]
    tile = result.tiles[result.grid[3, 4]]
    assert found["tiles"] == [{"name": tile.name, "orientation": tile.orientation, "tags": sorted(tile.tags)}, {}]
    assert found["buildings"] == [number for number, tile in enumerate(result.tiles) if "buildings" in tile.tags] != []


@pytest.mark.parametrize("job", ["filled layer", "pinned layer", "hamlet layers"])
def test_it_paints_what_a_saved_scene_of_that_map_holds(found, job):
    painted, saved = found[job]
    assert len(saved) > 1
    assert painted == saved


def test_a_layer_with_no_tile_set_gets_the_recipe_s_art_and_grid(project, found):
    result, atlas = python_maps()["realm"], np.array(Image.open(project / "atlas.png"))
    assert len(found["bare"]["cells"]) == result.grid.size
    for x, y, column, row, flags in found["bare"]["cells"]:
        art = result.tiles[result.grid[y, x]].art
        shown = atlas[row * art.shape[0] :, column * art.shape[1] :][: art.shape[0], : art.shape[1]]
        assert flags == 0
        assert np.array_equal(shown, art * (art[..., 3:] > 0))
    assert found["bare"]["name"] == result.tiles[result.grid[3, 4]].name
    width, ours = result.grid.shape[1], Grid(result.grid.shape, (False, False), result._map.stagger).neighbours()
    assert {y * width + x for x, y in found["bare"]["neighbours"]} == set(ours[3 * width + 4].tolist())


def test_a_grid_map_has_the_meshes_and_turns_of_the_saved_glb(found, tmp_path):
    python_maps()["town"].save(tmp_path / "town.glb")
    saved, wanted = document(tmp_path / "town.glb"), {}
    for node in saved["nodes"][:-1]:
        cell = np.floor(np.divide(node["translation"], [1, 6 / 9, 1]) + 1e-6).astype(int)
        wanted[*cell.tolist()] = saved["meshes"][node["mesh"]]["name"], node.get("rotation", [0, 0, 0, 1])
    assert any(name.endswith("mirrored") for name, _ in wanted.values())
    assert len(found["items"]) == len(wanted)
    for cell, name, turn in found["items"]:
        assert name == wanted[*cell][0]
        assert abs(np.dot(turn, wanted[*cell][1])) == pytest.approx(1, abs=1e-5)


def test_names_that_godot_forbids_in_a_node_stay_apart(found):
    names = waveloom.generate("building", seed=7).names
    escaped = {":": "_3A", "/": "_2F", "@": "_40", "%": "_25", '"': "_22"}
    assert set(names.flat) & set(escaped)
    wanted = {(x, z, y): escaped.get(name, name) for (z, y, x), name in np.ndenumerate(names) if name != "."}
    assert {tuple(cell): name for cell, name, _ in found["cubes"]} == wanted


def test_a_reroll_keeps_the_cells_that_show_nothing(found):
    first = python_maps()["town"].grid
    wanted = waveloom.generate("town", seed=9, drawn=first, reroll=(2, 3, 0, 5, 6, len(first)))
    assert found["rerolled town"]["cells"] == wanted.grid.ravel().tolist()


def test_the_editor_s_button_can_be_undone_and_a_new_export_is_noticed(project, tmp_path):
    copy = shutil.copytree(project, tmp_path / "project")
    shutil.copy(TESTS / "godot_editor.gd", copy)
    fields = "".join(f'{key}=""\n' for key in ("name", "description", "author", "version"))
    (copy / "plugin.cfg").write_text(f'[plugin]\n{fields}script="godot_editor.gd"\n')
    (copy / "project.godot").write_text('config_version=5\n[editor_plugins]\nenabled=["res://plugin.cfg"]\n')
    assert printed(godot(copy, "--editor")) == {"cells": [0, 280, 0, 280], "dimensions": 3}


def test_an_exported_game_has_its_recipes(project, found, tmp_path):
    copy = shutil.copytree(project, tmp_path / "project")
    (copy / "export_presets.cfg").write_text(PRESET)
    game = shutil.copytree(project / "addons/waveloom/bin", tmp_path / "game/addons/waveloom/bin").parents[2]
    godot(copy, "--export-pack", "Linux", game / "game.pck")
    assert printed(godot(game, "--main-pack", "game.pck")) == found


def test_our_declarations_agree_with_godot_s_header(tmp_path):
    godot(tmp_path, "--dump-gdextension-interface")
    header = (tmp_path / "gdextension_interface.h").read_text()
    pairs = re.findall(r"@name (\w+)\n.*?\*/\s*typedef [^(]*\(\*(\w+)\)", header, re.DOTALL)
    (tmp_path / "function_types.h").write_text("".join(f"using {name} = {kind};\n" for name, kind in pairs))
    folders = [f"-I{tmp_path}", f"-I{Path(kit.__file__).with_name('extension')}"]
    subprocess.run([program("g++"), "-std=c++17", "-fsyntax-only", *folders, TESTS / "godot_interface.cpp"], check=True)
