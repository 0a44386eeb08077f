"""The studio's page in a real browser, and the fixtures that open it."""

import json
import tomllib
import zipfile
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright
from programs import program

GRASS, SAND, WATER = "#6fae58", "#e6d29a", "#3f7fc1"
expect.set_options(timeout=120_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


class Studio:
    def __init__(self, page):
        self.page, self.status = page, page.get_by_role("status")
        self.addresses = ["data:", "blob:"]  # that the page may ask

    def visit(self, address):
        self.addresses.append(address)
        self.page.goto(address)
        expect(self.status).to_contain_text("solved")
        expect(self.page.locator("#tiles .row").first).to_be_visible()

    def wait_until_kept(self):
        expect(self.page.locator("#kept")).to_have_text("Autosaved")

    def reload(self):
        self.wait_until_kept()
        self.page.reload()
        self.settle()

    def wait_for_project(self, name):
        expect(self.page.locator("#project")).to_have_text(name)
        self.settle()

    def new(self):
        self.press("New")
        self.wait_for_project("Painting")
        expect(self.page.locator("#tiles .row")).to_have_text([GRASS, SAND, WATER])
        expect(self.page.get_by_label("Columns")).to_have_value("16")

    def open_project(self, name):
        self.press("Projects")
        self.press(f"Open {name}")
        self.wait_for_project(name)

    def group(self, name):
        return self.page.get_by_role("group", name=name, exact=True)

    def unfold(self, panel):
        self.page.locator("summary", has_text=panel).click()

    def settle(self):
        expect(self.page.locator("#view")).to_have_attribute("aria-busy", "false")

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def show(self, name):
        self.page.get_by_role("tab", name=name).click()
        self.settle()

    def enter(self, label, value):
        self.page.get_by_label(label, exact=True).fill(str(value))
        self.page.keyboard.press("Tab")
        self.settle()

    def example(self, name, size):
        self.page.select_option("#examples", name)
        self.wait_for_project(name)
        expect(self.status).to_contain_text(size)
        expect(self.page.locator("#tiles canvas").first).to_be_visible()

    def drag(self, canvas, size, *cells):
        self.page.get_by_role("application", name=canvas).scroll_into_view_if_needed()
        box = self.page.get_by_role("application", name=canvas).bounding_box()
        zoom = min((box["width"] - 16) / size[0], (box["height"] - 16) / size[1])
        for number, (x, y) in enumerate(cells):
            across, down = (x + 0.5 - size[0] / 2) * zoom, (y + 0.5 - size[1] / 2) * zoom
            self.page.mouse.move(box["x"] + box["width"] / 2 + across, box["y"] + box["height"] / 2 + down)
            if not number:
                self.page.mouse.down()
        self.page.mouse.up()
        self.settle()

    def download(self, button):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=button).click()
        return Path(download.value.path())

    def export(self, suffix):
        self.page.select_option("#format", suffix)
        return self.download("Export")

    def names(self):
        saved = json.loads(self.export("json").read_text("utf-8"))
        names = [f"{tile['name']} {tile['orientation']}".removesuffix(" 0") for tile in saved["tiles"]]
        return np.array(names)[saved["grid"]].reshape(saved["size"][::-1])

    def unpack(self):
        with zipfile.ZipFile(self.download("Download recipe")) as archive:
            archive.extractall("work")

    def recipe(self):
        with zipfile.ZipFile(self.download("Download recipe")) as archive:
            return tomllib.loads(archive.read("recipe.toml").decode())


@pytest.fixture
def ui(browser, studio, write):
    with browser.new_context(viewport={"width": 1366, "height": 900}) as context:
        page, faults = context.new_page(), []
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        ui = Studio(page)
        page.on("request", lambda request: request.url.startswith(tuple(ui.addresses)) or faults.append(request.url))
        context.add_init_script("Math.random = () => 0.25")
        ui.visit(studio)
        yield ui
    assert faults == []
