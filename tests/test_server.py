"""The HTTP API, on a real server."""

import base64
import contextlib
import io
import json
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import httpx
import numpy as np
import pytest
from conftest import ROOM
from programs import program, require
from test_docs import BLOCK, ROOT
from tiled_files import noise, tmx

import waveloom
from waveloom._recipe.examples import examples
from waveloom._studio import limits

SAMPLE = "\n".join(ROOM)
ENDLESS = {"source": "dungeon", "size": [700, 700], "seed": 1}


def files(**texts):
    encoded = {name: text if isinstance(text, bytes) else text.encode() for name, text in texts.items()}
    return {name: base64.b64encode(content).decode() for name, content in encoded.items()}


def test_a_map_is_the_library_s(client, room):
    recipe = {"source": "room.txt", "n": 2, "size": [9, 7], "seed": 3}
    waveloom.generate(recipe.pop("source"), **recipe).save("a.json", "a.png", "a.gif")
    for suffix in "json", "png", "gif":
        order = {"recipe": recipe | {"source": "s/a.txt"}, "files": files(**{"s/a.txt": SAMPLE}), "format": suffix}
        assert client.post("/api/generate", json=order).content == Path(f"a.{suffix}").read_bytes()


def test_keys_override_an_example_or_what_was_opened(client):
    for name, keys in ("village", {"source": "village"}), ("maze", {}):
        found = client.post("/api/generate", json={"recipe": keys | {"seed": 2}}).json()
        assert found["grid"] == waveloom.generate(name, seed=2).grid.ravel().tolist()


@pytest.mark.parametrize("name", examples())
def test_every_example_loads(client, name):
    assert "tiles" in client.post("/studio/model", json={"recipe": {"source": name}}).json()


def test_world_regions(client):
    order = {"recipe": {"source": "overworld", "seed": 1, "chunk": 32}, "region": [-5, 10**12, 20, 9]}
    with waveloom.World("overworld", seed=1, chunk=32) as world:
        assert (
            client.post("/api/world", json=order).json()["grid"] == world.region(order["region"]).grid.ravel().tolist()
        )


@pytest.mark.parametrize("name", ["village", "town", "blossom"])
def test_the_steps_are_changes_that_add_up_to_the_map(client, name):
    answer = client.post("/api/steps", json={"recipe": {"source": name, "seed": 1}})
    first, *frames, last = map(json.loads, answer.text.splitlines())
    grid = waveloom.generate(name, seed=1).grid.ravel()
    shown, entropy = np.full(len(grid), -1), np.ones(len(grid))
    for frame in frames:
        shown[frame["cells"]], entropy[frame["cells"]] = frame["tiles"], frame["entropy"]
    assert (last, first["seed"], frames[0]["decisions"], entropy.max()) == ({"status": "solved"}, 1, 0, 0)
    assert np.array_equal(shown, grid)
    assert sum(len(frame["cells"]) for frame in frames) < len(frames) * len(grid) / 5


@pytest.mark.parametrize("name", ["dungeon", "platformer"])
def test_the_path_overlay_is_a_shortest_route(client, name):
    project = client.get(f"/studio/examples/{name}").json()
    view = client.post("/studio/map", json=project | {"recipe": project["recipe"] | {"seed": 1}}).json()
    [path] = [one for one in view["overlays"] if one["name"] == "Path"]
    route = [path["start"], *(move["cells"][-1] for move in path["moves"])]
    [rule] = [rule for rule in project["recipe"]["constraints"] if rule["kind"] == "path"]
    result = waveloom.generate(name, seed=1)
    assert [result.names[y, x] for x, y in (route[0], route[-1])] == rule["from"] + rule["to"]
    exact = rule | {"min_length": len(route) - 1, "max_length": len(route) - 1}
    assert waveloom.check(name, result.grid, constraints=[exact]) == []
    assert np.abs(np.diff(route, axis=0))[:, 0].max() <= rule.get("jump_length", 1)


def test_a_failure_names_what_clashes(client):
    pins = [{"kind": "place", "tiles": tile, "at": [2, 2]} for tile in ("sea", "tree")]
    answer = client.post("/api/generate", json={"recipe": {"source": "village", "constraints": pins}})
    assert answer.status_code == 422
    assert {"status": "impossible", "position": [2, 2], "constraints": [0, 1]}.items() <= answer.json().items()


def test_a_tiled_map_comes_with_its_tile_set(client, write):
    given = files(**{"maps/in.tmx": tmx(), "maps/land.png": Path(write("land.png", noise(16, 16))).read_bytes()})
    project = {"recipe": {"source": "maps/in.tmx"}, "files": given}
    archive = zipfile.ZipFile(io.BytesIO(client.post("/api/generate", json=project | {"format": "tmx"}).content))
    archive.extractall("out")
    assert waveloom.check("out/maps/in.tmx", "out/map.tmx") == []


@pytest.mark.parametrize(
    ("route", "body", "code", "cause"),
    [
        ("generate", {"recipe": {"sede": 1}}, 400, "Did you mean 'seed'"),
        ("generate", {"recipe": {"source": "vilage"}}, 400, "Did you mean 'village'"),
        ("generate", {"recipe": {"count": 3}}, 400, "one request for each seed"),
        ("generate", {"recipe": []}, 400, "table of keys"),
        ("generate", {"recipy": {}}, 400, "Did you mean 'recipe'"),
        ("generate", {"format": "../x.png"}, 400, "cannot be written"),
        ("generate", {"files": {"a.txt": "*"}}, 400, "base64"),
        ("generate", {"files": {"a": "", "a/b": ""}}, 400, "a/b"),
        ("generate", {"files": dict.fromkeys(map(str, range(limits.MAX_FILES + 1)), "")}, 400, "limit"),
        ("generate", {"recipe": {"timeout": 1e6}}, 400, "60 seconds"),
        ("generate", {"recipe": {"size": "2000x2000"}}, 413, "allows"),
        ("steps", {"recipe": {"size": "2000x2000"}}, 413, "allows"),
        ("steps", {"every": 0}, 400, "every"),
        ("world", {"recipe": {"source": "islands"}}, 400, "region"),
        ("world", {"recipe": {"source": "islands"}, "region": [0, 0, 999, 999]}, 413, "region"),
        ("world", {"recipe": {"source": "islands", "chunk": 1024}, "region": [0, 0, 9, 9]}, 413, "chunk"),
        ("world", {"region": [0, 0, 9, 9]}, 400, "constraint 1, border"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_requests(client, route, body, code, cause):
    answer = client.post(f"/api/{route}", json=body)
    assert answer.status_code == code
    assert cause in answer.json()["message"]


@pytest.mark.parametrize(("body", "cause"), [("", "is empty"), ("null", "is empty"), ("[1]", "is not an object")])
def test_a_body_that_is_no_object_is_named(client, body, cause):
    answer = client.post("/api/generate", content=body, headers={"content-type": "application/json"})
    assert (answer.status_code, answer.json()["message"].partition(".")[0]) == (400, f"The body {cause}")


def test_errors_failures_and_advice_name_keys(client, write):
    def said(route, given, **recipe):
        return client.post(f"/api/{route}", json={"recipe": recipe, "files": given}).json()

    assert "a smaller `n`" in said("generate", {}, source="islands", size=[1, 1])["message"]
    assert "a longer `timeout`" in said("generate", {}, **ENDLESS, timeout=1e-6)["message"]
    twins = Path(write("a.png", np.array([[[0, 0, 0], [0, 0, 1]]] * 2, np.uint8))).read_bytes()
    advice = said("inspect", files(**{"a.png": twins}), source="a.png", n=2)["advice"]
    assert any("use `colors`" in one["message"] for one in advice)


def test_bodies_that_are_not_json_or_are_too_large(client):
    assert client.post("/api/generate", content="{", headers={"content-type": "application/json"}).status_code == 400
    for body in '{"recipe": {"mask": "\\ud800"}}', '{"recipe":' + '{"coarse":' * 200 + "1" + "}" * 201:
        assert (
            client.post("/api/generate", content=body, headers={"content-type": "application/json"}).status_code == 400
        )
    assert client.post("/api/generate", data={"a": "b"}).status_code == 400
    assert client.post("/api/generate", content=iter([b"{}"])).status_code == 411
    assert client.post("/api/generate", content=bytes(limits.MAX_BODY_BYTES + 1)).status_code == 413


@pytest.mark.parametrize("header", [{"host": "game.example"}, {"origin": "https://game.example"}, {"origin": "null"}])
def test_foreign_pages_are_refused(client, header):
    assert client.get("/").status_code == 200
    assert client.get("/", headers=header).status_code == 403
    for route in "/api/generate", "/studio/save":
        assert client.post(route, json={}, headers=header).status_code == 403


def test_nothing_outside_the_request_s_files_is_read_or_written(client, room, write):
    here = Path.cwd().as_posix()
    write("land.png", noise(16, 16))
    own = {"own.txt": SAMPLE, "in.tmx": tmx().replace("land.png", f"{here}/land.png")}
    own |= {"coarse.toml": f"source = '{here}/room.txt'"}
    own |= {"set.xml": f'<set><tiles><tile name="{here}/land"/></tiles><neighbors/></set>'}
    recipes = [
        {"source": name} for name in (f"{here}/room.txt", f"{here}/absent.txt", here, f"../..{here}/room.txt", "..")
    ]
    recipes += [{"source": "in.tmx"}, {"source": "set.xml"}, {"tiles": {"a": {"art": f"{here}/land.png"}}}]
    named = [{"drawn": f"{here}/room.txt"}, {"mask": f"{here}/room.png"}, {"coarse": "coarse.toml"}]
    named += [{"preferences": [{"tiles": "#", "weight": [1, 2], "image": f"{here}/room.png"}]}]
    for recipe in recipes + [{"source": "own.txt"} | keys for keys in named]:
        answer = client.post("/api/generate", json={"recipe": recipe, "files": files(**own)})
        assert "outside the files that were opened" in answer.json()["message"], recipe
        assert "waveloom-" not in answer.text
    for name in f"{here}/new.txt", "../new.txt", "a/../../new.txt", "a\\b", "C:new.txt":
        assert "cannot name a file" in client.post("/api/generate", json={"files": {name: ""}}).text
    assert "outside" in client.post("/studio/sample", json={"name": f"{here}/room.txt"}).text


def test_jobs_are_bounded_and_stop_when_their_clients_leave(client):
    with contextlib.ExitStack() as streams:
        for _ in range(limits.MAX_JOBS):
            assert streams.enter_context(client.stream("POST", "/api/steps", json={"recipe": ENDLESS})).is_success
        assert client.post("/api/generate", json={}).status_code == 429
        assert client.get("/").is_success
    for _ in range(limits.MAX_JOBS):
        with pytest.raises(httpx.ReadTimeout):
            client.post("/api/generate", json={"recipe": ENDLESS}, timeout=0.5)
    # Either kind, left to run, would hold every place for a minute. Each refusal takes two seconds.
    assert any(client.post("/api/generate", json={}).is_success for _ in range(10))


def test_the_description_has_the_public_routes_and_the_recipe(client):
    description = client.get("/openapi.json").json()
    assert list(description["paths"]) == ["/api/generate", "/api/world", "/api/inspect", "/api/steps"]
    assert "constraints" in description["components"]["schemas"]["Recipe"]["properties"]


def test_the_manual_states_the_limits():
    table = (ROOT / "docs/studio.md").read_text("utf-8").partition("## Safety")[2]
    for name in filter(str.isupper, vars(limits)):
        limit = getattr(limits, name)
        assert (f"| {limit >> 20} MiB" if name.endswith("BYTES") else f"| {limit:,} |") in table


def caller(write, studio, name):
    [body] = [body for _, info, body in BLOCK.findall((ROOT / "docs/studio.md").read_text("utf-8")) if name in info]
    return write(name, re.sub(r"http://[\d.:]+", studio, body))


def test_the_manual_s_c_sharp_caller(studio, write):
    sources = [
        caller(write, studio, "Caller.cs"),
        *(ROOT / f"integrations/unity/Runtime/{name}.cs" for name in ("Map", "Layout", "Json")),
    ]
    built = subprocess.run([program("mcs"), "-r:System.Net.Http", "-out:caller.exe", *sources], capture_output=True)
    require(b"CS0006" not in built.stderr, "Mono's System.Net.Http")
    assert built.returncode == 0, built.stderr
    names = subprocess.run([program("mono"), "caller.exe"], capture_output=True, text=True, check=True).stdout.split()
    result = waveloom.generate("village", size=(24, 16), seed=1)
    assert names == [result.tiles[tile].name for tile in result.grid.ravel()]


@pytest.mark.godot
@pytest.mark.skipif(not shutil.which("godot"), reason="godot is not installed")
def test_the_manual_s_godot_caller(studio, write, monkeypatch):
    monkeypatch.setenv("HOME", str(Path.cwd()))
    write("project.godot", "config_version=5\n")
    main = f'extends SceneTree\nfunc _init():\n\troot.add_child(load("{caller(write, studio, "caller.gd")}").new())\n'
    command = ["godot", "--headless", "--no-header", "--script", write("main.gd", main)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as engine:
        name = engine.stdout.readline().strip()
        engine.kill()
    with waveloom.World("overworld", seed=1) as world:
        assert name == world.tiles[world.region((-8, -8, 1, 1)).grid.item()].name
