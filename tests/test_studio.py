"""The studio's page, in a real Chromium."""

import re
import zipfile
from pathlib import Path

import pytest
from conftest import ROOM
from PIL import Image
from playwright.sync_api import expect
from studio_page import GRASS, SAND, WATER
from tiled_files import layer, noise, tmx


def test_from_a_painted_sample_to_the_same_file_on_the_command_line(ui, cli):
    page = ui.page
    ui.new()
    ui.press(f"Paint {SAND}")
    ui.drag("Sample", (16, 16), (1, 1), (4, 1))
    ui.press(f"Paint {WATER}")
    ui.press("Fill")
    ui.drag("Sample", (16, 16), (14, 14))
    expect(page.locator("#tiles .row")).to_have_text([WATER, SAND])
    ui.press("Undo")
    expect(page.locator("#tiles .row")).to_have_text([GRASS, SAND, WATER])
    page.get_by_label("Add a constraint").select_option("border")
    page.get_by_label("Add a constraint").select_option("forbid")
    ui.group("Constraint 2").get_by_label("Add to Tiles").click()
    ui.press(f"Add {GRASS}")
    ui.press(f"Remove {WATER} from Tiles")
    expect(page.get_by_role("alert")).to_contain_text("These constraints clash")
    expect(page.locator(".blamed")).to_have_count(2)
    ui.press("Remove constraint 2")

    ui.show("Watch")
    expect(page.get_by_label("Time", exact=True)).to_have_attribute("max", re.compile(r"\d\d"))
    for _ in range(3):
        ui.press("Step")
    ui.press("Back")
    expect(ui.status).to_contain_text("2 decisions")
    page.get_by_role("application", name="Search").hover()
    expect(page.locator(".side")).to_contain_text(re.compile(r"\d+ patterns left.*%"))
    page.get_by_label("Speed").select_option("fast")
    ui.press("Play")
    expect(ui.status).to_contain_text("solved")

    before = ui.export("png").read_bytes()
    ui.reload()
    expect(ui.status).to_contain_text("64×64")
    ui.unpack()
    assert cli("generate work/recipe.toml -o work/map.png -o work/map.json -o work/map.tmx").code == 0
    assert Path("work/map.png").read_bytes() == before == ui.export("png").read_bytes()
    assert Path("work/map.json").read_bytes() == ui.export("json").read_bytes()
    with zipfile.ZipFile(ui.export("tmx")) as archive:
        assert [archive.read(name) == Path("work", name).read_bytes() for name in archive.namelist()] == [True, True]
    with Image.open("work/sample.png") as sample:
        colours = [f"#{bytes(sample.getpixel(at)[:3]).hex()}" for at in [*((x, 1) for x in range(6)), (14, 14)]]
    assert colours == [GRASS, SAND, SAND, SAND, SAND, GRASS, GRASS]
    assert set(ui.names()[0]) == {GRASS}


def test_names_stay_text_and_a_failure_shows_its_neighbourhood(ui, write):
    name = '<img src=x onerror="alert(1)">'
    quoted = '"' + name.replace('"', '""') + '"'
    rows = "".join(",".join(quoted if tile == "#" else tile for tile in row) + "\n" for row in ROOM)
    ui.page.set_input_files("#files", [{"name": "<b>.csv", "mimeType": "text/csv", "buffer": rows.encode()}])
    expect(ui.page.locator("#tiles")).to_contain_text(name)
    ui.page.get_by_label("Model", exact=True).select_option("overlapping")
    ui.page.get_by_label("Sample wraps").uncheck()
    ui.page.get_by_label("Add a constraint").select_option("count")
    ui.press("Remove constraint 1")
    expect(ui.page.get_by_role("alert")).to_contain_text("Nothing fits at")
    expect(ui.page.locator(".failure figure").first).to_be_visible()
    ui.show("Inspect")
    expect(ui.page.locator("#view")).to_contain_text("can never appear")
    assert ui.page.locator("img[src=x], aside b").count() == 0


def test_a_folder_offers_its_files_settings_mend_them_and_warnings_show(ui, write):
    write("set/a.tmx", tmx(layer() + '<objectgroup name="Spawns"><object id="1"/></objectgroup>'))
    write("set/b.tmx", tmx(layer([[1]]), width=1, height=1))
    write("set/land.png", noise(16, 16))
    ui.page.set_input_files("#folder", "set")
    expect(ui.page.locator("#warnings")).to_contain_text("set/a.tmx: object layers are left out")
    ui.page.get_by_label("Source 1").select_option("set/b.tmx")
    expect(ui.status).to_contain_text("· 1 patterns")
    ui.page.set_input_files("#files", write("photo.png", noise(70, 70)))
    expect(ui.page.locator("#problem")).to_contain_text("Colours")
    ui.enter("Colours", 2)
    expect(ui.status).to_contain_text("512 patterns")


@pytest.mark.parametrize("view", ["Map", "Watch", "Seeds", "World", "Inspect"])
def test_every_control_has_a_name_and_a_narrow_page_does_not_scroll_sideways(ui, view):
    ui.page.set_viewport_size({"width": 380, "height": 700})
    ui.show(view)
    ui.page.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
    tree = ui.page.locator("body").aria_snapshot()
    controls = re.findall(r"- '?(?:button|spinbutton|textbox|combobox|checkbox|slider|application|tab)\b(.?.?)", tree)
    assert len(controls) > 30
    assert set(controls) == {' "'}
    assert ui.page.evaluate("document.documentElement.scrollWidth") == 380
