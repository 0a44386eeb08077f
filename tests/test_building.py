"""The compiled library: the right one is loaded, or a message says why not. None of this needs the compiler."""

import ast
import ctypes
import inspect
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import get_origin

import pytest

import waveloom
from waveloom._abi import targets
from waveloom._abi.structs import Array, is_struct
from waveloom._kernel.exports import EXPORTS
from waveloom._solve import library

COMPILER = {"numba", "llvmlite", "ziglang"}
GENERATE = ["-m", "waveloom", "generate", "maze", "--seed", "1"]


@pytest.fixture
def package(tmp_path):
    """A copy, which Python finds first when it is started in the folder above."""
    return shutil.copytree(targets.PACKAGE, tmp_path / "waveloom", ignore=shutil.ignore_patterns("*.ll"))


def python(*words, folder=None, **settings):
    usual = {name: value for name, value in os.environ.items() if name != "WAVELOOM_CHECKED"}
    return subprocess.run([sys.executable, *words], cwd=folder, env=usual | settings, capture_output=True)


def refusal(package, **settings):
    ended = python(*GENERATE, folder=package.parent, **settings)
    assert (ended.returncode, ended.stdout) == (2, b"")
    assert b"Traceback" not in ended.stderr
    return " ".join(ended.stderr.decode().split())


def library_of(package):
    return package / targets.LIBRARIES.name / targets.library_name(targets.this_platform())


@pytest.mark.parametrize("edited", ["_abi/job.py", "_kernel/filters/__init__.py", "_compiler/backend.py"])
def test_a_stale_library_is_never_used(package, edited):
    with (package / edited).open("a") as file:
        file.write("EDITED = True\n")
    assert library_of(package).exists()
    assert "not built" in (message := refusal(package))
    assert "python -m waveloom._compiler" in message


def test_other_edits_and_other_line_endings_need_no_build(package):
    with (package / "_solve/search.py").open("a") as file:
        file.write("EDITED = True\n")
    source = package / "_kernel/search.py"
    source.write_text(source.read_text("utf-8"), "utf-8", newline="\r\n")
    assert python(*GENERATE, folder=package.parent).returncode == 0


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data[:9000] + b"\xff" * 64 + data[9064:]],
    ids=["empty", "cut short", "altered"],
)
def test_a_damaged_library_gets_a_message(package, damage):
    path = library_of(package)
    path.write_bytes(damage(path.read_bytes()))
    assert "damaged" in (message := refusal(package))
    assert "Install Waveloom again" in message


def test_a_library_that_the_system_refuses_gets_a_message(package):
    path = library_of(package)
    path.write_bytes(b"not a library" * 100)
    targets.checksum_file(path).write_bytes(targets.checksum(path))
    assert "cannot be loaded" in refusal(package)


def test_the_usual_library_never_stands_in_for_the_checked_one(package):
    for path in package.glob("_libraries/*-checked.*"):
        path.unlink()
    assert "python -m waveloom._compiler --checked" in refusal(package, WAVELOOM_CHECKED="1")


def test_a_platform_with_no_library_gets_a_message(monkeypatch):
    monkeypatch.setattr(targets.platform, "machine", lambda: "riscv64")
    library.kernel.cache_clear()
    with pytest.raises(waveloom.BadInput, match=r"no solver for \w+-riscv64\. It runs on .*linux-x86_64"):
        waveloom.generate("maze")


def test_the_signatures_are_those_of_the_kernel():
    def in_c(kind):
        if get_origin(kind) is Array:
            return ctypes.c_void_p, ctypes.c_int64
        return (ctypes.c_void_p,) if is_struct(kind) else ({int: ctypes.c_int64}[kind],)

    declared = {}
    for function in EXPORTS:
        *parameters, result = inspect.get_annotations(function).values()
        assert result in (int, None)
        declared[function.__name__] = tuple(part for kind in parameters for part in in_c(kind))
    assert declared == library.SIGNATURES


def test_numba_s_settings_are_harmless(tmp_path):
    ended = python(*GENERATE, NUMBA_CACHE_DIR=str(tmp_path / "cache"), NUMBA_DISABLE_JIT="1")
    assert (ended.returncode, ended.stdout) == (0, python(*GENERATE).stdout)
    assert not any(tmp_path.iterdir())


def test_a_command_loads_neither_the_compiler_nor_the_kernel_s_source():
    ended = python("-X", "importtime", *GENERATE)
    loaded = {line.rpartition("|")[2].strip() for line in ended.stderr.decode().splitlines()}
    assert (ended.returncode, "waveloom._solve.library" in loaded) == (0, True)
    assert not loaded & {*COMPILER, "waveloom._compiler", "waveloom._kernel"}


def test_only_the_compiler_imports_numba():
    def imports(path):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    yield from f"{getattr(node, 'module', '')}.{alias.name}".split(".")

    paths = [*targets.PACKAGE.rglob("*.py"), *Path(__file__).parent.glob("*.py")]
    importers = [path for path in paths if {*COMPILER, "_compiler"} & set(imports(path))]
    assert {path.parent.name for path in importers} == {"_compiler"}
