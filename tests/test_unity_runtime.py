"""What `waveloom runtime unity` writes, run with Mono: the wrapper alone, and the components on a stub of Unity."""

import shutil
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from engine_jobs import REFUSED, SOLVED, cells_of, export_recipes, python_maps
from PIL import Image
from programs import program

from waveloom._abi.targets import this_platform
from waveloom._kits import unity

pytestmark = pytest.mark.skipif(this_platform() != "linux-x86_64", reason="Mono is run only on x86-64 Linux")


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    folder = tmp_path_factory.mktemp("unity")
    command = [sys.executable, "-m", "waveloom", "runtime", "unity", "--target", "linux-x86_64"]
    subprocess.run([*command, "-o", folder / "package"], check=True)
    shutil.copy(folder / "package/Plugins/Linux/libwaveloom_native.so", folder)
    export_recipes(folder)
    return folder


def outcomes(game, *tests, flags=()):
    sources = [*game.rglob("*.cs"), *map(Path(__file__).with_name, tests)]
    subprocess.run([program("mcs"), "-warnaserror", *flags, "-out:game.exe", *sources], cwd=game, check=True)
    ended = subprocess.run([program("mono"), "game.exe"], cwd=game, capture_output=True, text=True, timeout=300)
    assert ended.returncode == 0, ended.stderr
    return dict(line.split(": ", 1) for line in ended.stdout.splitlines() if ": " in line)


@pytest.fixture(scope="module")
def wrapper(game):
    return outcomes(game, "unity_wrapper.cs")


@pytest.fixture(scope="module")
def component(game):
    return outcomes(game, "unity_stub.cs", "unity_generator.cs", flags=["-define:UNITY_5_3_OR_NEWER;UNITY_EDITOR"])


def numbers(words):
    return list(map(int, words.split()))


@pytest.mark.parametrize("job", SOLVED)
def test_the_wrapper_makes_python_s_map(wrapper, job):
    assert numbers(wrapper[job]) == cells_of(job)


@pytest.mark.parametrize("job", REFUSED)
def test_bad_input_is_an_exception(wrapper, job):
    assert wrapper[job].startswith("FormatException" if job == "damaged" else "ArgumentException")
    assert REFUSED[job] in wrapper[job]


def test_a_run_with_no_map_says_why_and_where(wrapper):
    assert wrapper["impossible"].startswith("Impossible (8, 5, 0) No map obeys")
    assert wrapper["hasty"].startswith("GaveUp")


def test_progress_cancelling_and_threads(wrapper):
    assert wrapper["progress"] == "True True 1"
    assert wrapper["disposed"].startswith("ObjectDisposedException")
    assert wrapper["cancelled"].startswith("OperationCanceledException")
    assert wrapper["threads"] == "8"


def test_tiles_have_their_names_and_tags(wrapper):
    result = python_maps()["sized"]
    tile = result.tiles[result.grid[3, 4]]
    assert wrapper["tile"] == f"{tile.name} {tile.orientation}"
    buildings = [number for number, tile in enumerate(result.tiles) if "buildings" in tile.tags]
    assert numbers(wrapper["found"]) == numbers(wrapper["tagged"]) == buildings != []


@pytest.mark.parametrize("job", ["sized", "rerolled", "filled", "pinned"])
def test_the_component_builds_python_s_map_once(component, job):
    events, cells = component[job].split("; ")
    assert (events, numbers(cells)) == ("1 built, 0 failed, busy False", cells_of(job))


@pytest.mark.parametrize(("job", "cause"), [("no recipe", ".wlr"), ("damaged", "damaged"), ("impossible", "(4, 3, 0)")])
def test_the_component_reports_a_failure(component, job, cause):
    assert component[job].startswith("0 built, 1 failed, busy False; ")
    assert cause in component[job]


def test_a_package_without_its_plug_in_says_how_to_get_it(game, tmp_path):
    shutil.copytree(game, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.so"))
    (tmp_path / "main.cs").write_text("class Game { static void Main() { new Waveloom.Recipe(new byte[0]); } }")
    with pytest.raises(AssertionError, match="waveloom runtime unity"):
        outcomes(tmp_path)


def test_a_cancelled_run_changes_nothing(component):
    assert component["cancelled"] == component["sized"].replace("1 built", "0 built")


def test_a_new_seed_comes_from_unity_and_is_told(component):
    assert component["seed"] == "999999999"  # the stub's choice


def test_names_without_an_entry_have_the_recipe_s_art(game, component):
    result, upwards = python_maps()["pinned"], np.array(Image.open(game / "atlas.png"))[::-1]
    assert "mine" in component.values()
    for (row, column), number in np.ndenumerate(result.grid[::-1]):
        tile, found = result.tiles[number], component[f"cell {column} {row}"]
        if tile.name == "grass":
            assert found == "mine"
        else:
            x, y, side = numbers(found)
            assert np.array_equal(upwards[y : y + side, x : x + side][::-1], tile.art)


@pytest.fixture
def package(monkeypatch, tmp_path):
    """For every target. Each library is the start of a Mach-O file, and its target's name."""

    def library(target):
        cpu = (0x0100000C, 0) if target.endswith("arm64") else (0x01000007, 3)
        (tmp_path / target).write_bytes(struct.pack("<3I", 0xFEEDFACF, *cpu) + target.encode())
        return tmp_path / target

    monkeypatch.setattr(unity, "shared_library", library)
    return unity.files(
        ["linux-x86_64", "linux-arm64", "windows-x86_64", "macos-x86_64", "macos-arm64", "android-arm64"]
    )


def test_every_file_and_folder_has_a_guid_of_its_own(package):
    assets = {path for name in package if not name.endswith(".meta") for path in [Path(name), *Path(name).parents[:-1]]}
    assert {name for name in package if name.endswith(".meta")} == {f"{path.as_posix()}.meta" for path in assets}
    assert len({yaml.safe_load(package[f"{path.as_posix()}.meta"])["guid"] for path in assets}) == len(assets)


def test_each_platform_gets_its_own_plug_in_and_no_other(package):
    found = {}
    for name, content in package.items():
        if name.startswith("Plugins/") and name.endswith((".so", ".dll")):
            found[content[12:].decode()] = enabled_in(package[f"{name}.meta"])
    assert found == {
        "linux-x86_64": {"Editor": ("x86_64", "Linux"), "Linux64": ("x86_64", None)},
        "windows-x86_64": {"Editor": ("x86_64", "Windows"), "Win64": ("x86_64", None)},
        "android-arm64": {"Android": ("ARM64", None)},
    }
    macos = enabled_in(package["Plugins/macOS/libwaveloom_native.dylib.meta"])
    assert macos == {"Editor": ("AnyCPU", "OSX"), "OSXUniversal": ("AnyCPU", None)}


def enabled_in(meta):
    entries = [(one["first"], one["second"]) for one in yaml.safe_load(meta)["PluginImporter"]["platformData"]]
    return {
        next(iter(platform.values())): (second["settings"]["CPU"], second["settings"].get("OS"))
        for platform, second in entries
        if second["enabled"]
    }


def test_macos_has_one_file_for_both_processors(package):
    whole = package["Plugins/macOS/libwaveloom_native.dylib"]
    assert struct.unpack_from(">II", whole) == (0xCAFEBABE, 2)
    found = {}
    for cpu, subtype, start, length, alignment in struct.iter_unpack(">5I", whole[8:48]):
        assert start % 2**alignment == 0
        found[cpu, subtype] = whole[start + 12 : start + length]
    assert found == {(0x01000007, 3): b"macos-x86_64", (0x0100000C, 0): b"macos-arm64"}


def test_a_target_that_unity_lacks_is_refused(cli):
    ended = cli("runtime unity -o package --target linux-arm64")
    assert (ended.code, "does not run on linux-arm64" in ended.err) == (2, True)
