"""The C runtime, as a C programmer would use it."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from exported_jobs import JOBS, prepared
from kits import write_kit
from programs import program

from waveloom._abi import game as abi
from waveloom._abi import job, recipe
from waveloom._abi.structs import layout_of, size_of
from waveloom._abi.targets import PACKAGE, this_platform
from waveloom._kernel.game.interface import EXPORTS

SOURCES = PACKAGE / "_kits" / "c"
STRUCTS = {
    "recipe": abi.OpenRecipe,
    "tile": abi.TileDescription,
    "box": recipe.Box,
    "pin": abi.RequestedPin,
    "request": abi.Request,
    "report": abi.RunReport,
}


def ended(*words, **keys):
    return subprocess.run(list(map(str, words)), capture_output=True, stdin=subprocess.DEVNULL, **keys)


def built(*words, folder):
    done = ended(*words, cwd=folder)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    program("cc")
    folder = write_kit("c", tmp_path_factory.mktemp("c"), this_platform())
    built(program("make"), "example", folder=folder)
    return folder


def test_the_header_agrees_with_the_kernel(tmp_path):
    header = (SOURCES / "waveloom.h").read_text("utf-8")
    assert re.findall(r"^\w.*\b(waveloom_\w+)\(", header, re.MULTILINE) == [one.__name__ for one in EXPORTS]
    claims = [f"sizeof(waveloom_{name}) == {size_of(kind)}" for name, kind in STRUCTS.items()]
    for name, kind in STRUCTS.items():
        claims += [f"offsetof(waveloom_{name}, {part}) == {at}" for part, (_, at) in layout_of(kind).fields.items()]
    numbers = vars(recipe) | vars(job) | vars(abi) | {"HOLE": job.FREE}
    claims += [f"WAVELOOM_{name} == {numbers[name]}" for name in set(re.findall(r"WAVELOOM_(\w\w+)", header))]
    checks = "".join(f'static_assert({claim}, "");\n' for claim in claims)
    (tmp_path / "claims.cpp").write_text(f'#include <stddef.h>\n#include "waveloom.h"\n{checks}')
    built(program("c++"), "-fsyntax-only", "-I", SOURCES, "claims.cpp", folder=tmp_path)


@pytest.mark.compiler
@pytest.mark.parametrize("name", JOBS)
def test_the_example_prints_python_s_file(kit, name, write):
    size, wanted = prepared(name, write)
    done = ended(kit / "example", "recipe.wlr", 7, "x".join(map(str, size)))
    assert (done.returncode, json.loads(done.stdout)) == (0, wanted)


@pytest.mark.compiler
def test_the_example_exits_as_generate_does(kit, cli, write):
    rule = '{ kind = "count", tiles = "a", max = 2 }'
    write("two.toml", f'constraints = [{rule}]\nneighbors = [{{ left = "a", right = "a" }}]\n[tiles.a]\n')
    for line in "export two.toml -o two.wlr", "export dungeon --budget 1e-9 -o hard.wlr":
        assert cli(line).code == 0
    write("cut.wlr", Path("two.wlr").read_bytes()[:-1])
    for words, code, cause in [
        ("two.wlr 1 2x1", 0, b""),
        ("two.wlr 1 3x1", 3, b"No map obeys"),
        ("hard.wlr 1 64x64", 4, b"budget"),
        ("cut.wlr 1 2x1", 2, b"damaged"),
        ("none.wlr 1 2x1", 2, b"cannot be read"),
        ("two.wlr 1 2x1x2", 2, b"size does not suit"),
        ("two.wlr -1 2x1", 2, b"give a recipe"),
        ("two.wlr 1 0x0", 2, b"give a recipe"),
        ("two.wlr 1 2x", 2, b"give a recipe"),
    ]:
        done = ended(kit / "example", *words.split())
        assert (done.returncode, cause in done.stderr, bool(done.stdout)) == (code, True, code == 0), words


@pytest.mark.compiler
@pytest.mark.skipif(sys.platform != "linux", reason="it gives flags for GNU ld")
def test_the_shared_library_is_found_by_its_name(kit, write):
    size, wanted = prepared("village", write)
    folder = kit / "lib" / this_platform()
    built("cc", "example.c", f"-L{folder}", f"-Wl,-rpath,{folder}", "-lwaveloom", "-o", "shared", folder=kit)
    assert b"libwaveloom.so" in (kit / "shared").read_bytes()
    assert json.loads(ended(kit / "shared", "recipe.wlr", 7, "x".join(map(str, size))).stdout) == wanted


@pytest.mark.compiler
def test_both_windows_libraries_run_under_wine(tmp_path, write):
    compiler, wine = program("x86_64-w64-mingw32-gcc"), program("wine")
    kit, (size, wanted) = write_kit("c", tmp_path / "c", "windows-x86_64"), prepared("dungeon", write)
    built("make", "example", "TARGET=windows-x86_64", f"CC={compiler}", folder=kit)
    built(compiler, "example.c", "lib/windows-x86_64/waveloom.lib", "-o", "lib/windows-x86_64/shared.exe", folder=kit)
    quiet = {"WINEPREFIX": str(tmp_path / "wine"), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml="}
    for example in kit / "example.exe", kit / "lib/windows-x86_64/shared.exe":
        done = ended(wine, example, "recipe.wlr", 7, "x".join(map(str, size)), env=quiet | dict(os.environ))
        assert (done.returncode, json.loads(done.stdout)) == (0, wanted)


def test_without_the_compiler_a_message_names_the_extra(cli, monkeypatch):
    monkeypatch.setenv("WAVELOOM_CACHE", "cache")
    monkeypatch.setitem(sys.modules, "ziglang", None)
    done = cli("runtime c -o kit")
    assert (done.code, list(Path().iterdir())) == (2, [])
    assert "needs the build extra" in done.err
