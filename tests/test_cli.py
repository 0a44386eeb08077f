import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import waveloom

COMMAND = [sys.executable, "-m", "waveloom"]
CHESS = "ab\nba\n"  # cannot wrap at an odd size
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal or POSIX pipes")


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_with_no_output_the_map_is_printed_and_the_seed_repeats_it(cli, room):
    code, out, err = cli("generate room.txt --size 12x9")
    seed = int(err.partition("seed ")[2].partition(",")[0])
    assert (code, out) == (0, f"{waveloom.generate('room.txt', size=(12, 9), seed=seed)}\n")


def test_stand_ins_come_with_a_legend(cli, room):
    assert "a is #c8bea0, b is #28283c and c is #00000000" in cli("generate room.png --seed 1 -o map.txt").err


def test_flags_override_the_recipe(cli, room, write):
    write("jobs/r.toml", "source = '../room.txt'\nsize = [7, 9]\nseed = 4\nn = 2\nperiodic = true\n")
    as_written = waveloom.generate("room.txt", size=(7, 9), seed=4, n=2, periodic=True)
    overridden = waveloom.generate("room.txt", size=(7, 9), seed=0, n=3)
    assert cli("generate jobs/r.toml").out == f"{as_written}\n"
    assert cli("generate jobs/r.toml --seed 0 -n 3 --no-periodic").out == f"{overridden}\n"


def test_count_gives_the_same_maps_with_any_number_of_workers(cli, room):
    for workers in (1, 2):
        ended = cli(f"generate room.txt --seed 5 --count 20 --workers {workers} -o {workers}/{{seed}}.txt --json")
        assert [(record["status"], record["seed"]) for record in ended.records] == [("solved", s) for s in range(5, 25)]
    assert contents("1") == contents("2")
    assert Path("2/24.txt").read_text() == f"{waveloom.generate('room.txt', seed=24)}\n"
    assert ended.records[0]["patterns"] == waveloom.load("room.txt").patterns
    assert ended.records[0]["seconds"] > 0


def test_impossible_exits_3_keeps_the_output_and_marks_the_spot(cli, write):
    write("out.txt", "precious")
    ended = cli(f"generate {write('a.txt', CHESS)} --size 5x5 --periodic -o out.txt --explain why.png --json")
    [record] = ended.records
    assert (ended.code, record["status"], Path("out.txt").read_text()) == (3, "impossible", "precious")
    assert str(tuple(record["position"])) in ended.err
    with Image.open("why.png") as picture:
        assert (np.asarray(picture) == (255, 0, 64, 255)).all(axis=2).any()


def test_giving_up_exits_4(cli, room):
    ended = cli("generate room.png --size 1500x1500 --timeout 1e-9 -o out.txt --json")
    assert (ended.code, ended.records[0]["status"], Path("out.txt").exists()) == (4, "gave_up", False)
    assert "--timeout" in ended.err


def test_check_lists_violations_and_exits_1(cli, write):
    write("a.txt", CHESS)
    assert cli(f"check a.txt {write('map.txt', 'aba')} --model adjacent")[:2] == (0, "map.txt obeys the rules.\n")
    ended = cli(f"check a.txt {write('map.txt', 'abbx')} --model adjacent --json")
    assert (ended.code, [record["position"] for record in ended.records]) == (1, [[3, 0], [1, 0]])
    assert "(1, 0): 'b' may not have 'b' on its right" in cli("check a.txt map.txt --model adjacent").out


def test_an_example_is_copied_out_once_and_makes_the_same_map(cli, caplog):
    assert "dungeon" in cli("examples").out
    built_in = cli("generate dungeon --seed 1").out
    assert cli("examples dungeon -o mine").out.endswith(f"waveloom generate {Path('mine/dungeon.toml')}\n")
    assert cli("generate mine/dungeon.toml --seed 1")[:2] == (0, built_in)
    assert "exists already" in cli("examples dungeon -o mine").err
    Path("dungeon").mkdir()
    assert cli("generate dungeon").code == 2
    assert "not the built-in example" in caplog.text


@pytest.fixture
def batch(cli, room, write):
    """Runs jobs over a sample named Room and a tile set named Pair."""
    write("samples/Room.png", np.where(room[..., 3:], room, 255).astype(np.uint8))
    write("samples/Chess.png", np.eye(2, dtype=np.uint8))
    for name, grey in {"a": 100, "b": 200}.items():
        write(f"tilesets/Pair/{name}.png", np.full((2, 2), grey, np.uint8))
    pairs = "".join(f'<neighbor left="{left}" right="{right}"/>' for left, right in ("aa", "ab", "bb"))
    subsets = '<subsets><subset name="B"><tile name="b"/></subset></subsets>'
    tiles = '<tiles><tile name="a"/><tile name="b"/></tiles>'
    write("tilesets/Pair.xml", f"<set>{tiles}<neighbors>{pairs}</neighbors>{subsets}</set>")
    return lambda jobs, flags="": cli(f"batch {write('jobs.xml', f'<samples>{jobs}</samples>')} -o out --json {flags}")


def pixels(record):
    with Image.open(record["files"][-1]) as picture:
        return np.asarray(picture)


@pytest.mark.parametrize(
    ("attributes", "options"),
    [
        ("", {}),
        ('N="2" size="20" heuristic="MRV"', {"n": 2, "size": (20, 20), "order": "fewest"}),
        ('width="20" symmetry="2" periodic="True"', {"size": (20, 48), "symmetry": 2, "periodic": True}),
        ('height="9" periodicInput="False" N="2"', {"size": (48, 9), "periodic_input": False, "n": 2}),
        ('ground="True" heuristic="Scanline" N="2"', {"ground": True, "order": "scanline", "n": 2}),
    ],
)
def test_a_job_is_the_same_as_its_options(batch, attributes, options):
    ended = batch(f'<overlapping name="Room" seed="7" {attributes}/>')
    assert (ended.code, [record["seed"] for record in ended.records]) == (0, [7, 8])
    assert np.array_equal(pixels(ended.records[1]), waveloom.generate("samples/Room.png", seed=8, **options).image())


def test_tiled_jobs(batch):
    [record] = batch('<simpletiled name="Pair" subset="B" textOutput="True" screenshots="1"/>').records
    assert Path(record["files"][0]).read_text() == ("b 0, " * 24 + "\n") * 24
    assert pixels(record).shape == (48, 48, 4)


@pytest.mark.parametrize(("black", "grey"), [(False, 150), (True, 0)])
def test_a_job_with_a_limit_saves_the_half_decided_picture(batch, black, grey):
    [record] = batch(f'<simpletiled name="Pair" limit="5" blackBackground="{black}" screenshots="1"/>').records
    assert record["status"] == "stopped"
    assert (pixels(record)[::2, ::2, 0] != grey).sum() == 5


def test_a_black_background_spares_cells_that_have_lost_an_option(batch, write):
    for name, grey in {"a": 60, "b": 120, "c": 180}.items():
        write(f"tilesets/Trio/{name}.png", np.full((1, 1), grey, np.uint8))
    tiles = "".join(f'<tile name="{name}"/>' for name in "abc")
    pairs = "".join(f'<neighbor left="{left}" right="{right}"/>' for left, right in ("ab", "bc", "ca"))
    write("tilesets/Trio.xml", f"<set><tiles>{tiles}</tiles><neighbors>{pairs}</neighbors></set>")
    common = 'limit="1" blackBackground="True" screenshots="1" seed="1" periodic="True"'
    tiled, learnt = batch(f'<simpletiled name="Trio" {common}/><overlapping name="Room" {common}/>').records
    assert (pixels(tiled)[..., 0] > 0).sum() == 5  # one cell and its neighbours
    assert pixels(learnt)[..., 0].all()


def test_a_job_list_forgives_what_mxgmn_forgives(batch):
    odd = '<note/><simpletiled name="Pair" heuristic="Best" seed="-7"/><simpletiled name="Pair" screenshots="-1"/>'
    ended = batch(odd)
    assert (ended.code, [record["seed"] for record in ended.records]) == (0, [7, 8])
    assert "<note>" in ended.err
    assert "'Best'" in ended.err
    assert np.array_equal(pixels(ended.records[0]), waveloom.generate("tilesets/Pair.xml", seed=7).image())


def test_a_batch_goes_on_past_failures_and_keeps_repeated_names_apart(batch):
    failing = ['name="Gone"', 'name="Room" size="2"', 'name="Chess" size="5" periodic="True" screenshots="1"']
    jobs = "".join(f"<overlapping {attributes}/>" for attributes in [*failing, 'name="Room"', 'name="Room"'])
    ended, first = batch(jobs, "--seed 1 --workers 2"), contents("out")
    assert (ended.code, [record["status"] for record in ended.records]) == (3, ["impossible"] + ["solved"] * 4)
    assert "jobs.xml: job 1: " in ended.err
    assert "jobs.xml: job 2: " in ended.err
    batch(jobs, "--seed 1 --workers 1")
    assert len(set(first.values())) == 4
    assert contents("out") == first


def test_a_bad_job_list_names_the_job_and_the_attribute(batch):
    ended = batch('<overlapping name="Room"/><overlapping name="Room" N="x"/>')
    assert (ended.code, [record["status"] for record in ended.records]) == (2, ["solved", "solved"])
    assert "jobs.xml: job 2: N: 'x'" in ended.err


def test_a_pack_is_padded_and_checked_at_once(cli, write):
    assert cli("generate maze --seed 9 --count 2 -o m{seed:03}.txt").code == 0
    assert cli("check maze m009.txt m010.txt").out.count("obeys") == 2
    write("m009.txt", Path("m009.txt").read_text().replace(".", "#", 1))
    ended = cli("check maze m009.txt m010.txt --json")
    assert (ended.code, {record["map"] for record in ended.records}) == (1, {"m009.txt"})


def test_a_missing_extra_names_its_packages(room, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "zarr", None)
    assert 'pip install "zarr>=' in cli("world room.txt --region=0,0,8,8 -o w.zarr").err


def test_importing_and_help_load_no_numba():
    ended = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True)
    assert (ended.returncode, b"generate" in ended.stdout) == (0, True)
    assert b"waveloom._cli" in ended.stderr
    assert b"numba" not in ended.stderr


def test_a_redirected_map_is_utf_8_whatever_the_console(write):
    command = [*COMMAND, "generate", write("a.txt", "木"), "--size", "3x3"]
    ended = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert ended.stdout.decode().split() == ["木木木"] * 3


@posix_only
def test_a_closed_pipe_ends_quietly(room):
    reading, writing = os.pipe()
    os.close(reading)
    ended = subprocess.run([*COMMAND, "check", "room.txt", "room.txt"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert ended.stderr == b""


@posix_only
def test_a_terminal_gets_colour(write):
    screen, terminal = os.openpty()
    command = [*COMMAND, "generate", write("a.txt", "#"), "--size", "3x3"]
    environment = os.environ | {"TERM": "xterm", "COLORTERM": "truecolor", "NO_COLOR": ""}
    subprocess.run(command, stdout=terminal, env=environment, check=True)
    shown = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert shown.count(b"48;2;62;60;78m#") == 9
