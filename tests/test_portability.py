"""Consoles, processes and notebooks that are not like the developer's."""

import io
import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pytest
from PIL import Image

import waveloom


@pytest.mark.parametrize(
    "words", ["generate --help", "inspect 草.txt -n 2", "check 草.txt 无.txt", "generate 草.txt -n 2"]
)
def test_a_console_without_utf_8(write, words):
    write("草.txt", "草草草\n草🌲草\n草草草\n")
    settings = os.environ | {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0"}
    done = subprocess.run([sys.executable, "-m", "waveloom", *words.split()], capture_output=True, env=settings)
    assert done.returncode == 2 * words.startswith("check"), done.stderr
    assert b"Traceback" not in done.stderr
    assert ("草".encode() in done.stdout) == ("-n" in words)


def test_models_results_and_failures_cross_to_a_spawned_process():
    model = waveloom.load("village", seed=1)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert np.array_equal(pool.submit(waveloom.generate, model).result().grid, waveloom.generate(model).grid)
        rules = [{"kind": "count", "tiles": "sea", "min": 10**6}]
        failure = pool.submit(partial(waveloom.generate, model, constraints=rules)).exception()
    assert (type(failure), failure.constraints) == (waveloom.Impossible, (0,))


def test_a_notebook_gets_a_picture_that_is_large_enough(room):
    run = waveloom.Run("room.png", n=2, size=(16, 8), seed=1)
    for thing in run, run.finish():
        with Image.open(io.BytesIO(thing._repr_png_())) as picture:
            assert picture.size == (512, 256)
            assert picture.resize((16, 8), Image.Resampling.NEAREST).tobytes() == thing.image().tobytes()


def test_count_is_not_ignored_in_python():
    with pytest.raises(waveloom.BadInput, match="once for each seed"):
        waveloom.generate("village", count=3)
