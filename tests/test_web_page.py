"""The web runtime's two games, played to the end with the keyboard, on a page that is opened as a file."""

import itertools
import json
import shutil

import pytest
from kits import write_kit
from playwright.sync_api import expect
from test_web_runtime import node

import waveloom
from waveloom._api.export import exported
from waveloom._kits import web

pytestmark = pytest.mark.compiler

ARROWS = {(-1, 0): "ArrowLeft", (1, 0): "ArrowRight", (0, -1): "ArrowUp", (0, 1): "ArrowDown"}
# Prints, for each seed, the fewest ticks' keys that win the platformer.
PLAN = """
import { readFileSync } from "node:fs";
import { load } from "./waveloom.js";
import { begin, step } from "./jumping.js";
import { Level } from "./level.js";

const recipe = await load(readFileSync("platformer.wlr"));
const { path, seeds } = JSON.parse(readFileSync(0));
const choices = [-1, 0, 1].flatMap((across) => [-1, 0].map((down) => ({ across, down })));

function plan(seed) {
  const level = new Level(recipe, path, recipe.generate({ seed }));
  const found = new Map([["", [begin(level), []]]]);
  for (const [player, keys] of found.values()) {
    if (level.has(path.to, player.x, player.y)) return keys;
    for (const choice of choices) {
      const next = step(level, player, choice);
      if (!found.has(JSON.stringify(next))) found.set(JSON.stringify(next), [next, [...keys, choice]]);
    }
  }
}
console.log(JSON.stringify(seeds.map(plan)));
"""


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    return write_kit("web", tmp_path_factory.mktemp("web"))


@pytest.fixture
def page(browser):
    """It may ask for nothing but itself, and raise nothing."""
    with browser.new_context(offline=True) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith("data:") or faults.append(request.url))
        yield page
        assert [str(fault).partition("#")[0] for fault in faults] == [page.url.partition("#")[0]]


def test_the_crypt_is_won_by_its_route(kit, page):
    route, status = waveloom.generate("crypt", seed=3).route, page.get_by_role("status")
    page.goto(f"{(kit / 'index.html').as_uri()}#crypt/3")
    expect(status).to_contain_text("Level 1, seed 3 · keys 0 of 2")
    *keys, last = (ARROWS[x - old_x, y - old_y] for (old_x, old_y), (x, y) in itertools.pairwise(route))
    for key in keys:
        page.keyboard.press(key)
    expect(status).to_contain_text("Level 1, seed 3 · keys 2 of 2")
    page.keyboard.press(last)
    expect(status).to_contain_text("Level 2")
    page.get_by_role("button", name="Platformer").click()
    expect(status).to_contain_text("Level 1")


def test_each_platformer_can_be_won_and_one_is(kit, page, write):
    shutil.copytree(kit, ".", dirs_exist_ok=True)
    for name, content in web.templates(web.__file__).items():
        write(name.removeprefix("page/"), content)
    write("platformer.wlr", exported(waveloom.load("platformer")))
    given = json.dumps({"path": web._game("platformer")["path"], "seeds": list(range(8))})
    plans, status = json.loads(node("--input-type=module", "--eval", PLAN, given=given)), page.get_by_role("status")
    assert all(plans)
    page.add_init_script("window.setInterval = (action) => void (window.tick = action)")
    page.goto(f"{(kit / 'index.html').as_uri()}#platformer/0")
    expect(status).to_contain_text("Level 1, seed 0")
    for choice in plans[0]:
        for way in {(choice["across"], 0), (0, choice["down"])} - {(0, 0)}:
            page.keyboard.press(ARROWS[way])
        page.evaluate("tick()")
    expect(status).to_contain_text("Level 2")
