import contextlib
import json
import re
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import httpx
import numpy as np
import pytest
from hypothesis import settings
from PIL import Image

from waveloom._cli import main

pytest_plugins = ["studio_page"] if find_spec("playwright") else []  # the tests under Wine have no browser

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOM = ["......", ".###..", ".#~#..", ".###..", "......"]
COLOURS = {".": (200, 190, 160, 255), "#": (40, 40, 60, 255), "~": (0, 0, 0, 0)}


class Ended(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Moves to an empty folder, and gives a function that saves text, bytes or an array there."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str | bytes):
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        elif path.suffix == ".npy":
            np.save(path, content)
        else:
            Image.fromarray(content).save(path)
        return name

    return write


@pytest.fixture
def room(write):
    """One sample as room.txt, room.csv, room.npy and room.png. Gives its pixels."""
    pixels = np.array([[COLOURS[tile] for tile in row] for row in ROOM], np.uint8)
    write("room.txt", "".join(row + "\n" for row in ROOM))
    write("room.csv", "".join(",".join(row) + "\n" for row in ROOM))
    write("room.npy", np.array([[ord(tile) for tile in row] for row in ROOM]))
    write("room.png", pixels)
    return pixels


@pytest.fixture
def cli(write, monkeypatch, capsys):
    """Runs a command line in this process."""

    def cli(line):
        monkeypatch.setattr(sys, "argv", ["waveloom", *line.split()])
        with pytest.raises(SystemExit) as ended:
            main()
        return Ended(ended.value.code, *capsys.readouterr())

    return cli


@pytest.fixture(scope="session")
def studio():
    with serving("maze") as address:
        yield address


@contextlib.contextmanager
def serving(source):
    """Gives the address of a real server."""
    command = [sys.executable, "-m", "waveloom", "studio", source, "--port", "0", "--no-browser"]
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as server,
    ):
        try:
            yield re.search(r"http://[\d.:]+", server.stdout.readline())[0]
        finally:
            server.terminate()
        server.wait()
        log.seek(0)
        assert b"Traceback" not in (logged := log.read()), logged.decode()


@pytest.fixture
def client(studio):
    with httpx.Client(base_url=studio, timeout=300, trust_env=False) as client:
        yield client
