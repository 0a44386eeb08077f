"""Forks, full and closed streams, and what Windows does differently."""

import mimetypes
import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest

import waveloom
from waveloom._cli.console import expanded
from waveloom._formats.files import relative
from waveloom._studio import downloads, serve
from waveloom._studio.projects import project_of, workspace_of

COMMAND = [sys.executable, "-m", "waveloom"]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
windows_only = pytest.mark.skipif(os.name != "nt", reason="needs Windows")


@linux_only
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_world_goes_on_in_a_forked_child_and_in_its_parent(room):
    def cut():
        with world:
            np.save("child.npy", world.region((500, 0, 20, 20)).grid)

    with waveloom.World("room.txt", n=2, chunk=8, seed=1, workers=2) as world:
        world.region((0, 0, 20, 20))
        child = multiprocessing.get_context("fork").Process(target=cut, daemon=True)
        child.start()
        child.join(120)
        assert child.exitcode == 0
        assert np.array_equal(np.load("child.npy"), world.region((500, 0, 20, 20)).grid)


@linux_only
@pytest.mark.parametrize("words", ["--help", "examples", "schema", "generate room.txt"])
def test_a_full_output_is_an_error(room, words):
    with Path("/dev/full").open("w") as full:
        ended = subprocess.run([*COMMAND, *words.split()], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (ended.returncode, ended.stderr) == (2, "error: the output: No space left on device. Check the disk.\n")


@linux_only
def test_a_full_standard_error_keeps_the_exit_code():
    with Path("/dev/full").open("w") as full:
        assert subprocess.run([*COMMAND, "examples", "nothing"], stderr=full).returncode == 2


def test_a_program_without_a_console_saves_its_map(room, cli, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        patch.setattr(sys, "stderr", None)
        assert cli("generate room.txt -o a.txt").code == 0
    assert waveloom.check("room.txt", "a.txt") == []


def test_only_paths_are_expanded(write):
    for name in "a1.txt", "a2.txt", "~b.txt":
        write(name, "#")
    names = ["--hole", "~", "--hole", "*", "--hole", "?1.txt", "--layers", "a*", "--hole=*", "a[1].txt", "~b.txt", "z*"]
    assert list(expanded(names)) == names
    assert list(expanded(["a*.txt", "-o", "~/z.png"])) == ["a1.txt", "a2.txt", "-o", f"{Path.home()}/z.png"]


@pytest.mark.parametrize("hole", ["~", "*", "?"])
def test_a_hole_may_be_any_character(cli, write, hole):
    write("a", "a file that a wildcard matches")
    words = f"generate {write('a.txt', '#')} --drawn {write('b.txt', f'##{hole}#')} --model adjacent --hole {hole}"
    assert cli(f"{words} -o c.txt").code == 0
    assert Path("c.txt").read_text() == "####\n"


@windows_only
def test_a_wildcard_names_several_samples(cli, write):
    write("a1.txt", "##")
    write("a2.txt", "..")
    assert cli("generate a?.txt --model adjacent --size 2x1 --json").records[0]["patterns"] == 2


def test_a_read_only_target_stops_all_outputs_and_leaves_nothing(room, cli, write):
    Path(write("out/b.txt", "old")).chmod(0o444)
    ended = cli("generate room.txt -o out/a.png -o out/b.txt")
    assert (ended.code, "b.txt: it is read-only" in ended.err) == (2, True)
    assert {path.name: path.read_text() for path in Path("out").iterdir()} == {"b.txt": "old"}


@windows_only
def test_a_target_that_is_open_is_named_and_leaves_nothing(room, cli, write):
    with Path(write("out/a.txt", "old")).open():
        assert "Close any program" in cli("generate room.txt -o out/a.txt").err
    assert {path.name: path.read_text() for path in Path("out").iterdir()} == {"a.txt": "old"}


def test_types_do_not_come_from_the_registry(monkeypatch):
    suffixes = {path.suffix for path in Path(serve.__file__).with_name("page").rglob("*.*")}
    mimetypes.init()
    for suffix in *suffixes, ".png":
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    serve.application(None)
    assert mimetypes.guess_type("a.css")[0] == "text/css"
    assert "text/plain" not in {mimetypes.guess_type(f"a{suffix}")[0] for suffix in suffixes}
    assert downloads._attachment("map.png", b"").media_type == "image/png"


@windows_only
def test_files_on_two_drives(write):
    here, other = Path(write("a.txt", "##\n##")).resolve(), Path(__file__).parent.parent.resolve()
    assert relative(Path(str(here).lower()), Path()) == "a.txt"
    if here.drive == other.drive:
        pytest.skip("needs the tests and the temporary folder on different drives")
    assert relative(other, Path()) == other.as_posix()
    with tempfile.TemporaryDirectory(dir=other) as folder:
        sample = write(f"{folder}/b.txt", "..\n..")
        with pytest.raises(waveloom.BadInput, match="its files are on the drives"):
            project_of([here, sample])


@windows_only
@pytest.mark.parametrize(("names", "cause"), [(["nul"], "device"), (["a.txt", "A.TXT"], "same name")])
def test_names_that_windows_cannot_keep(names, cause):
    with pytest.raises(waveloom.BadInput, match=cause):
        workspace_of(dict.fromkeys(names, ""))
