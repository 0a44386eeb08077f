"""The studio never loses work: not to another project, another tab, a bad file or a change on disk."""

import json
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOM, serving
from PIL import Image
from playwright.sync_api import expect
from studio_page import GRASS, Studio

SAVED = Path(__file__).with_name("saved")
SAMPLE = "".join(row + "\n" for row in ROOM)


def painted(ui, name="sample.png"):
    """The cells of the top row that are not as in a new painting."""
    ui.unpack()
    with Image.open(f"work/{name}") as sample:
        return [x for x in range(16) if f"#{bytes(sample.getpixel((x, 0))[:3]).hex()}" != GRASS]


def second_tab(ui):
    other = Studio(ui.page.context.new_page())
    other.page.goto(ui.page.url)
    other.open_project("Painting")
    return other


def test_projects_keep_their_work_and_history_and_can_be_managed(ui):
    page = ui.page
    ui.enter("Seed", 7)
    ui.new()
    ui.drag("Sample", (16, 16), (1, 0), (2, 0))
    ui.drag("Sample", (16, 16), (5, 0))
    ui.example("maze", "seed 7")
    ui.press("Back to the original")
    expect(ui.status).to_contain_text("seed 1")
    ui.reload()
    ui.open_project("Painting")
    assert painted(ui) == [1, 2, 5]
    ui.press("Undo")
    ui.press("Projects")
    ui.enter("Name of Painting", "Lake")
    ui.press("Copy Lake")
    ui.press("Delete Lake")
    ui.press("Delete")
    expect(page.locator("#project")).to_have_text("maze")
    expect(page.locator("#library li")).to_have_count(2)
    ui.press("Close")
    ui.open_project("Lake 2")
    assert painted(ui) == [1, 2]
    ui.press("Redo")
    assert painted(ui) == [1, 2, 5]


def test_two_tabs_follow_each_other_and_a_clash_keeps_both(ui):
    ui.new()
    ui.wait_until_kept()
    other = second_tab(ui)
    ui.drag("Sample", (16, 16), (1, 0))
    expect(other.page.locator("#undo")).to_be_enabled()
    other.press("Reroll")
    expect(ui.status).to_contain_text("seed 250000")
    assert painted(ui) == [1]

    other.page.evaluate("BroadcastChannel.prototype.postMessage = () => {}")  # as if its word came too late
    other.enter("Seed", 9)
    other.wait_until_kept()
    ui.drag("Sample", (16, 16), (3, 0))
    expect(ui.page.locator("#project")).to_have_text("Painting 2")
    assert painted(ui) == [1, 3]
    ui.open_project("Painting")
    expect(ui.status).to_contain_text("seed 9")


def test_a_broken_file_replaces_nothing_and_a_good_one_keeps_the_settings(ui, write):
    page = ui.page
    ui.new()
    ui.drag("Sample", (16, 16), (1, 0))
    for name in "a.png", "sample.png":
        page.set_input_files("#files", write(name, "junk"))
        expect(page.locator("#problem")).to_contain_text(f"{name}: it is damaged")
    ui.reload()
    assert painted(ui) == [1]

    write("game/a.txt", SAMPLE)
    write("game/b.txt", "ab\nba\n")
    write("game/one.toml", 'source = "a.txt"\nn = 2')
    write("game/.env", "KEY=secret")
    page.set_input_files("#folder", "game")
    expect(page.locator("#project")).to_have_text("one.toml")
    ui.enter("Width", 10)
    page.get_by_label("Source 1").select_option("game/b.txt")
    expect(ui.status).to_contain_text("10×48 · seed 1 · 2 patterns")
    page.set_input_files("#files", write("b.txt", "cc\ncc\n"))
    expect(ui.status).to_contain_text("10×48 · seed 1 · 1 patterns")

    before = ui.names()
    Path("level.zip").write_bytes(ui.download("Download recipe").read_bytes())
    page.set_input_files("#files", "level.zip")
    expect(page.locator("#project")).to_have_text("level.zip")
    assert np.array_equal(ui.names(), before)


def test_a_project_that_does_not_load_shows_no_other_project_s_map(ui, write):
    canvas = ui.page.get_by_role("application", name="Map")
    write("set/a.txt", SAMPLE)
    write("set/a.toml", 'source = "a.txt"\nsize = [1, 1]')
    ui.page.set_input_files("#folder", "set")
    expect(ui.page.locator("#problem")).to_contain_text("too small")
    expect(canvas).to_be_hidden()
    ui.enter("Width", 9)
    ui.enter("Height", 9)
    expect(ui.status).to_contain_text("9×9")
    expect(canvas).to_be_visible()


HOLD_SAMPLE = """() => {
  const [send, gate] = [fetch, new Promise((resolve) => (window.openGate = resolve))];
  window.fetch = (path, options) => Promise.resolve(path.endsWith("/sample") && gate).then(() => send(path, options));
}"""


def test_strokes_change_only_their_own_cells(ui, write):
    page, pixels = ui.page, np.full((128, 128, 4), [200, 100, 50, 3], np.uint8)
    pixels[:, 64:] = [10, 201, 77, 130]
    write("glass/glass.png", pixels)
    write("glass/recipe.toml", 'source = "glass.png"\nmodel = "adjacent"\nsize = [8, 8]')
    page.set_input_files("#folder", "glass")
    expect(page.get_by_label("Columns")).to_have_value("128")
    ui.drag("Sample", (128, 128), (20, 20))
    ui.unpack()
    with Image.open("work/glass/glass.png") as saved:
        after = np.array(saved)
    assert after[(after != pixels).any(axis=2)].tolist() == [[10, 201, 77, 130]]

    ui.new()
    ui.drag("Sample", (16, 16), (1, 0))
    page.get_by_label("Width").press_sequentially("5")
    page.keyboard.press("Control+z")
    ui.drag("Sample", (16, 16), (3, 0))
    page.evaluate(HOLD_SAMPLE)
    page.keyboard.press("Control+z")
    ui.drag("Sample", (16, 16), (6, 0))
    page.evaluate("openGate()")
    expect(page.locator("#redo")).to_be_disabled()
    assert painted(ui) == [1, 6]


def test_a_recipe_on_disk_is_followed_and_saved_to(ui, write, cli):
    page, recipe = ui.page, '# My level\nsource = "room.txt"\nn = 2\nsize = [{}, 9]\n'
    write("room.txt", SAMPLE)
    write("level.toml", recipe.format(12))
    with serving("level.toml") as address:
        ui.visit(address)
        write("level.toml", recipe.format(13) + "\n")
        expect(ui.status).to_contain_text("13×9")
        ui.example("village", "48×32")
        page.evaluate("sessionStorage.clear()")  # as in the new tab that the command opens
        ui.reload()
        expect(ui.status).to_contain_text("13×9")

        ui.drag("Sample", (6, 5), (5, 4))
        write("level.toml", "n = = 2")
        expect(page.locator("#disk")).to_contain_text("not valid TOML")
        write("level.toml", recipe.format(14))
        expect(page.locator("#disk")).to_contain_text("you have changed it here")
        expect(ui.status).to_contain_text("13×9")
        ui.press("Keep both changes")
        expect(ui.status).to_contain_text("14×9")

        ui.enter("Width", 8)
        write("level.toml", recipe.format(100))
        ui.press("Take the file\N{RIGHT SINGLE QUOTATION MARK}s")
        expect(ui.status).to_contain_text("100×9")
        ui.press("Undo")
        ui.press("Save to level.toml")
        expect(page.locator("#news")).to_contain_text("Saved")
        expect(page.locator("#save")).to_be_disabled()
        assert Path("level.toml").read_text() == recipe.format(8) + "seed = 1\n"
        assert Path("room.txt").read_text() == SAMPLE[:-2] + "#\n"
        assert cli("generate level.toml -o map.json").code == 0
        assert Path("map.json").read_bytes() == ui.export("json").read_bytes()
        page.goto("about:blank")


FILL = """async ([name, stores]) => {
  const opening = indexedDB.open(name);
  const database = await new Promise((resolve) => (opening.onsuccess = () => resolve(opening.result)));
  const writing = database.transaction(Object.keys(stores), "readwrite");
  for (const [store, rows] of Object.entries(stores)) {
    for (const [key, value] of rows) writing.objectStore(store).put(value, key);
  }
  await new Promise((resolve) => (writing.oncomplete = resolve));
}"""


@pytest.mark.parametrize(("version", "name"), [(1, "Earlier room.txt"), (2, "Room")])
def test_projects_that_a_release_left_in_the_browser_still_open(ui, version, name):
    ui.page.evaluate(FILL, json.loads((SAVED / f"studio-{version}.json").read_text()))
    ui.reload()
    ui.open_project(name)
    expect(ui.page.locator("#constraints")).to_contain_text("2 locked cells")
    names = ui.names()
    assert (names.shape, names[1, 1], names[1, 2], names[4, 6]) == ((6, 8), "#", "#", "~")
