"""The web runtime, in Node.js and in Chromium."""

import functools
import http.server
import json
import os
import re
import shutil
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest
from exported_jobs import JOBS, prepared
from kits import write_kit
from programs import program, require
from test_docs import BLOCK, ROOT

import waveloom
from waveloom._api.export import exported

pytestmark = pytest.mark.compiler

GENERATE = """
import { readFileSync } from "node:fs";
import { load } from "./waveloom.js";
const recipe = await load(readFileSync("recipe.wlr"));
console.log(JSON.stringify(recipe.generate(JSON.parse(readFileSync(0)))));
"""
IN_A_BROWSER = """
import { load } from "./waveloom.js";
export async function make(request) {
  const recipe = await load(await (await fetch("recipe.wlr")).arrayBuffer());
  return recipe.generateAsync(request);
}
if (!globalThis.document) onmessage = async (event) => postMessage(await make(event.data));
"""
IN_PAGE_AND_WORKER = """async (request) => {
  const worker = new Worker("make.js", { type: "module" });
  const answer = new Promise((resolve, reject) => Object.assign(worker, { onmessage: resolve, onerror: reject }));
  worker.postMessage(request);
  return [await (await import("./make.js")).make(request), (await answer).data];
}"""


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    return write_kit("web", tmp_path_factory.mktemp("web"))


@pytest.fixture
def here(kit, write):
    shutil.copytree(kit, Path(), dirs_exist_ok=True)


def node(*words, given=""):
    done = subprocess.run([program("node"), *words], input=given, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def in_node(**request):
    return json.loads(node("--input-type=module", "--eval", GENERATE, given=json.dumps(request)))


@pytest.mark.parametrize("name", JOBS)
def test_node_makes_python_s_map(here, name, write):
    size, wanted = prepared(name, write)
    assert in_node(seed=7, size=size) == wanted


@pytest.mark.parametrize(
    ("name", "pin", "reroll"),
    [
        ("village", {"tiles": ["tower", "cottage"], "at": [9, 7]}, [3, 2, 14, 12]),
        ("town", {"tiles": "air", "region": [2, 3, 4, 2, 1, 2]}, [1, 1, 0, 6, 5, 6]),
    ],
)
def test_pins_and_rerolls_are_python_s(here, write, name, pin, reroll):
    size, first = prepared(name, write)
    model = waveloom.load(name)
    rules = [*model._recipe.constraints, {"kind": "place"} | pin]
    wanted = waveloom.generate(model, seed=2, size=size, drawn="python.json", reroll=reroll, constraints=rules)
    assert (
        in_node(seed=2, drawn=first, reroll=reroll, pins=[pin])["grid"] == wanted.grid.ravel().tolist() != first["grid"]
    )


def test_the_module_s_own_behaviour(here, write):
    for name in "village", "maze":
        write(f"{name}.wlr", exported(waveloom.load(name)))
    shutil.copy(Path(__file__).with_name("web_runtime.test.mjs"), Path())
    assert re.search(r"# pass [1-9]", node("--test", "--test-reporter=tap", "web_runtime.test.mjs"))


def test_a_page_and_a_worker_make_python_s_map(here, write, browser):
    size, wanted = prepared("dungeon", write)
    write("make.js", IN_A_BROWSER)
    write("blank.html", "<!doctype html>")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=Path.cwd())
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server, browser.new_page() as page:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{server.server_port}/blank.html")
        assert page.evaluate(IN_PAGE_AND_WORKER, {"seed": 7, "size": size}) == [wanted, wanted]
        server.shutdown()


@pytest.fixture
def manual(kit, cli, write):
    """The files of the page on games, with its recipes exported."""
    shutil.copytree(kit, "web")
    for _, info, body in BLOCK.findall((ROOT / "docs/games.md").read_text("utf-8")):
        if title := re.search(r'title="(.+?)"', info):
            write(title[1], body)
        for line in re.findall(r"^waveloom (export .*?) *(?:#|$)", body, re.MULTILINE):
            assert cli(line).code == 0


def test_the_manual_s_scripts_run_and_suit_the_types(manual):
    assert node("level.mjs").count("\n") > 20
    checker = require(shutil.which("tsc", path=Path(os.environ.get("NODE_PATH", ""), ".bin")), "TypeScript")
    options = ["--noEmit", "--allowJs", "--checkJs", "--strict", "--noImplicitAny", "false", "--module", "nodenext"]
    node(checker, *options, "endless.mjs")


def test_the_manual_s_endless_map_has_no_seam(manual, write):
    """The walk goes round a square and then to its middle, so that the last chunks are hemmed in by others."""
    walk = """
    import { readFileSync } from "node:fs";
    import { load } from "./web/waveloom.js";
    import { Endless } from "./endless.mjs";
    const land = new Endless(await load(readFileSync("land.wlr")), 5);
    const stops = [[0, 0], [1, 0], [2, 0], [2, 1], [2, 2], [1, 2], [0, 2], [0, 1], [1, 1]];
    for (const [x, y] of stops) land.walkTo(32 * x, 32 * y);
    const line = (y) => Array.from({ length: 112 }, (_, x) => land.tileAt(x - 16, y - 16));
    console.log(JSON.stringify(Array.from({ length: 112 }, (_, y) => line(y))));
    """
    grid = np.array(json.loads(node("--input-type=module", "--eval", walk)))
    assert waveloom.check("islands", grid) == []
    chunks = grid.reshape(7, 16, 7, 16).swapaxes(1, 2).reshape(49, -1)
    assert len(np.unique(chunks, axis=0)) > 40
