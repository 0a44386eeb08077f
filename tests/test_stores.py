"""World stores survive kills, full disks and lost workers, and never mix two worlds."""

import errno
import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import zarr
from distributed import LocalCluster
from tiled_files import layer, noise, tmx

import waveloom
from waveloom._api import stored
from waveloom._recipe import examples

REGION = (-70, 13, 256, 200)
WORDS = "world room.txt -n 2 --chunk 8 --region=-70,13,256,200 -o w.zarr"


def world(**more):
    return waveloom.World("room.txt", **{"n": 2, "chunk": 8, "seed": 5} | more)


def cells(region=REGION, **more):
    with world(**more) as made:
        return made.region(region).grid


def pieces():
    return {path: path.stat().st_mtime_ns for path in Path("w.zarr/c").glob("*/*") if path.name.isdigit()}


def test_a_store_is_plain_zarr_and_exports_any_part(room, cli):
    assert cli("world room.txt -n 2 --chunk 8 --seed 5 --region=-20,3,70,50 -o w.zarr -o all.json").code == 0
    array = zarr.open_array("w.zarr")
    assert np.array_equal(array[:], cells((-20, 3, 70, 50)))
    assert (array.attrs["version"], array.attrs["seed"], array.attrs["recipe"]["source"]) == (1, 5, ["../room.txt"])
    assert json.loads(Path("all.json").read_text())["grid"] == array[:].ravel().tolist()
    assert cli("world w.zarr --region=-1,10,9,8 -o part.txt -o part.tmx -o part.png").code == 0
    assert Path("part.txt").read_text() == f"{waveloom.World.read('w.zarr', (-1, 10, 9, 8))}\n"
    assert np.array_equal(waveloom.World.read("w.zarr", (-1, 10, 9, 8)).grid, array[7:15, 19:28])
    assert "holds only the region -20,3,70,50" in cli("world w.zarr --region=0,0,9,9").err


def test_a_store_opens_without_its_sources(room, caplog):
    with waveloom.World("room.png", n=2, chunk=8) as made:
        made.store("w.zarr", (0, 0, 20, 20))
        picture = made.region((0, 0, 20, 20)).image()
    Path("room.png").unlink()
    assert waveloom.World.read("w.zarr").image() == picture
    assert "plain pictures" in caplog.text


def test_a_killed_run_resumes_without_redoing_pieces(room, cli):
    process = subprocess.Popen([sys.executable, "-m", "waveloom", *WORDS.split()])
    while len(pieces()) < 10 and process.poll() is None:
        time.sleep(0.01)
    process.kill()
    process.wait()
    before = pieces()
    assert 10 <= len(before) < 56
    assert "not finished" in cli("world w.zarr -o a.json").err
    assert cli(WORDS).code == 0  # which takes the seed from the store
    assert before.items() <= pieces().items()
    result = waveloom.World.read("w.zarr")
    assert np.array_equal(result.grid, cells(seed=result.seed))


def test_a_full_disk_is_an_error_and_the_store_resumes(room, cli, monkeypatch):
    real, words = Path.open, "world room.txt -n 2 --chunk 8 --seed 5 --region=0,0,96,96 -o w.zarr"

    def filling(path, mode="r", *more, **keys):
        if mode == "wb" and len(pieces()) >= 3:
            real(path, mode).close()
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(path, mode, *more, **keys)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", filling)
        ended = cli(words)
    assert (ended.code, len(pieces())) == (2, 3)
    assert "No space left on device. What is finished is kept" in ended.err
    assert cli(words).code == 0
    assert np.array_equal(waveloom.World.read("w.zarr").grid, cells((0, 0, 96, 96)))


def test_two_worlds_are_never_mixed(room, write, monkeypatch):
    def store(region=(0, 0, 9, 9), **more):
        with world(**more) as made:
            made.store("w.zarr", region)

    store()
    before = pieces()
    store(scale=3, timeout=99)
    changes = [({"seed": 6}, "seed"), ({"region": (1, 0, 9, 9)}, "region"), ({"chunk": 16}, "recipe")]
    changes += [({"rarity": 1}, "recipe"), ({"constraints": [{"kind": "forbid", "tiles": "~"}]}, "recipe")]
    for change, cause in changes:
        with pytest.raises(waveloom.BadInput, match=f"another {cause}"):
            store(**change)
    with monkeypatch.context() as patch:
        patch.setattr(stored, "generator", lambda: "9.9")
        with pytest.raises(waveloom.BadInput, match="another version"):
            store()
    write("room.txt", Path("room.txt").read_text() + "......\n")
    with pytest.raises(waveloom.BadInput, match="another recipe or source"):
        store()
    assert pieces() == before


def test_a_store_knows_which_lines_are_shifted(write):
    def store(index):
        source = write("in.tmx", tmx(layer(np.ones((4, 4), int)), orientation="staggered", staggerindex=index))
        with waveloom.World(source, chunk=8, seed=1) as made:
            made.store("w.zarr", (0, 0, 9, 9))

    write("land.png", noise(16, 16))
    store("odd")
    with pytest.raises(waveloom.BadInput, match="another recipe or source"):
        store("even")


def test_a_store_knows_which_sample_a_zone_names(write):
    def store(first, second):
        samples = [write(first, "..\n.#\n"), write(second, "..\n.$\n")]
        zones = {"coarse": np.array([["x"]]), "zones": [{"where": "x", "samples": "a.txt"}]}
        with waveloom.World(samples, n=2, chunk=8, seed=1, **zones) as made:
            made.store("w.zarr", (0, 0, 9, 9))

    store("a.txt", "b.txt")
    with pytest.raises(waveloom.BadInput, match="another recipe or source"):
        store("b.txt", "a.txt")


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("zarr.json", "{", "not a world store"),
        ("c/0/0", "junk", "damaged"),
        ("zarr.json", None, "Upgrade"),
    ],
)
def test_a_damaged_or_newer_store_is_refused(room, cli, write, file, content, cause):
    assert cli("world room.txt -n 2 --region=0,0,9,9 -o w.zarr").code == 0
    write(f"w.zarr/{file}", content or Path("w.zarr", file).read_text().replace('"version": 1', '"version": 2'))
    ended = cli("world w.zarr -o a.json")
    assert (ended.code, cause in ended.err) == (2, True)


@pytest.mark.parametrize("piece", ["c/0/0", "c/1/2"])
@pytest.mark.parametrize("length", [0, 20])
def test_a_short_piece_is_named_and_made_again(room, cli, piece, length):
    words, file = "world room.txt -n 2 --chunk 8 --seed 5 --region=-3,1,70,40 -o w.zarr", Path("w.zarr", piece)
    assert cli(words).code == 0
    file.write_bytes(file.read_bytes()[:length])
    others = {path: when for path, when in pieces().items() if path != file}
    assert f"its piece {piece} is damaged" in cli("world w.zarr -o a.json").err
    assert cli("world w.zarr --region=30,1,9,9").code == 0
    assert cli(words).code == 0
    assert others.items() <= pieces().items()
    assert np.array_equal(waveloom.World.read("w.zarr").grid, cells((-3, 1, 70, 40)))


def test_reading_a_mistyped_store_makes_no_folder(cli):
    assert "no such store" in cli("world maps/typo.zarr -o a.png").err
    assert list(Path().iterdir()) == []


def test_an_empty_folder_becomes_the_store(room, cli):
    Path("w.zarr").mkdir()
    assert cli("world room.txt -n 2 --region=0,0,9,9 -o w.zarr").code == 0
    assert waveloom.World.read("w.zarr").grid.shape == (9, 9)


def test_a_store_of_an_example_finds_it_in_any_install(cli, monkeypatch, caplog):
    assert cli("world islands --chunk 8 --seed 1 --region=0,0,9,9 -o w.zarr").code == 0
    [source] = zarr.open_array("w.zarr").attrs["recipe"]["source"]
    assert source.startswith("waveloom:examples/islands/")
    monkeypatch.setattr(examples, "FOLDER", shutil.copytree(examples.FOLDER, Path("elsewhere").resolve()))
    waveloom.World.read("w.zarr")
    assert "plain pictures" not in caplog.text
    shutil.rmtree("elsewhere")
    waveloom.World.read("w.zarr")
    assert "plain pictures" in caplog.text


def test_a_folder_that_is_no_store_is_left_alone(room, cli, write):
    write("w.zarr/notes.txt", "mine")
    assert cli("world room.txt -n 2 --region=0,0,9,9 -o w.zarr").code == 2
    assert [path.name for path in Path("w.zarr").iterdir()] == ["notes.txt"]


@pytest.mark.filterwarnings("ignore")
def test_a_cluster_that_loses_a_worker_makes_the_same_cells(room):
    region, killed = (-70, 13, 200, 160), []
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:

        def kill_one(share):
            if share > 0.3 and not killed:
                killed.append(cluster.workers[0].process.process._process)
                killed[0].kill()

        with world(scheduler=cluster.scheduler_address, chunk=16) as made:
            made.store("w.zarr", region, kill_one)
    assert killed[0].exitcode
    assert np.array_equal(waveloom.World.read("w.zarr").grid, cells(region, chunk=16, workers=1))
