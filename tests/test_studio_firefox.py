"""A few broad tests of the studio's page in Firefox, which Playwright cannot drive unless it is its own build."""

import io
import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from programs import program, require
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait
from studio_page import SAND
from tiled_files import noise, tmx

import waveloom

NOTE_FAULTS = """
window.faults = [];
addEventListener("error", (event) => faults.push(event.message));
addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
"""


class Page:
    def __init__(self, driver, downloads):
        self.driver, self.downloads = driver, downloads

    def until(self, condition):
        wait = WebDriverWait(self.driver, 120, 0.05, [StaleElementReferenceException])
        return wait.until(lambda _: condition())

    def find(self, path):
        """The first that is shown, by an XPath."""
        return self.until(
            lambda: next((one for one in self.driver.find_elements("xpath", path) if one.is_displayed()), None)
        )

    def press(self, name):
        self.until(lambda: self.find(f'//button[.="{name}" or @aria-label="{name}"]').click() or True)

    def wait_for(self, text):
        self.find(f'//*[@id="view"][@aria-busy="false"]//*[contains(text(), "{text}")]')

    def example(self, name, size):
        Select(self.find('//*[@id="examples"]')).select_by_value(name)
        self.wait_for(size)

    def lit(self, name):
        """The share of a canvas that is bright."""
        shot = self.find(f'//canvas[@aria-label="{name}"]').screenshot_as_png
        return (np.asarray(Image.open(io.BytesIO(shot)).convert("RGB")).max(axis=2) > 130).mean()

    def download(self, button, name):
        """Firefox makes an empty file first, and then moves the whole one over it."""
        path = self.downloads / name
        self.press(button)
        content = self.until(lambda: path.exists() and path.read_bytes())
        path.unlink()
        return content

    def visit(self, address):
        assert not self.driver.execute_script("return window.faults")
        self.driver.get(address)
        self.driver.execute_script(NOTE_FAULTS)
        self.wait_for("solved")


@pytest.fixture(scope="module")
def screen():
    """Without an X server, Firefox has no WebGL."""
    command = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield f":{server.stdout.readline().strip()}"
        server.terminate()


@pytest.fixture(scope="module")
def firefox(screen, tmp_path_factory):
    options, downloads = webdriver.FirefoxOptions(), tmp_path_factory.mktemp("downloads")
    options.binary_location = require(shutil.which("firefox-esr") or shutil.which("firefox"), "firefox")
    options.add_argument("-headless")
    options.preferences.update(
        {
            "browser.download.folderList": 2,
            "browser.download.dir": str(downloads),
            "browser.download.alwaysOpenPanel": False,
            "webgl.force-enabled": True,
        }
    )
    service = webdriver.FirefoxService(program("geckodriver"), env=os.environ | {"DISPLAY": screen})
    with webdriver.Firefox(options, service) as driver:
        driver.set_window_size(1366, 900)
        yield Page(driver, downloads)


@pytest.fixture
def page(firefox, studio, write):
    firefox.visit(studio)
    yield firefox
    assert firefox.driver.execute_script("return faults.splice(0)") == []


def test_a_painting_survives_a_reload_and_gives_the_library_s_map(page, studio):
    page.press("New")
    page.wait_for("64×64")
    page.press(f"Paint {SAND}")
    canvas = page.find('//canvas[@aria-label="Sample"]')
    side = (canvas.size["height"] - 16) / 16
    stroke = ActionChains(page.driver).move_to_element_with_offset(canvas, round(-6.5 * side), round(-6.5 * side))
    stroke.click_and_hold().move_by_offset(round(3 * side), 0).release().perform()
    page.find('//button[@id="undo"][not(@disabled)]')
    field = page.find('//input[@aria-label="Width"]')
    field.send_keys(Keys.END, 2 * Keys.BACKSPACE, "20", Keys.TAB)
    page.wait_for("20×64")
    page.find('//*[@id="kept"][.="Autosaved"]')
    page.visit(studio)
    zipfile.ZipFile(io.BytesIO(page.download("Download recipe", "recipe.zip"))).extractall("work")
    with Image.open("work/sample.png") as sample:
        assert [f"#{bytes(sample.getpixel((x, 1))[:3]).hex()}" == SAND for x in range(6)] == [0, 1, 1, 1, 1, 0]
    Select(page.find('//*[@id="format"]')).select_by_value("json")
    exported = json.loads(page.download("Export", "map.json"))
    assert exported["grid"] == waveloom.generate("work/recipe.toml").grid.ravel().tolist()


def test_opened_files_show_in_every_view(page, write):
    recipe = 'source = "a.tmx"\nmodel = "adjacent"\nsize = [9, 8]'
    paths = write("a.tmx", tmx()), write("land.png", noise(16, 16)), write("a.toml", recipe)
    page.driver.find_element("id", "files").send_keys("\n".join(str(Path(path).resolve()) for path in paths))
    page.wait_for("9×8")
    page.until(lambda: page.lit("Map") > 0.3 and page.lit("Sample") > 0.3)
    for view, text in ("Watch", "0 decisions"), ("Seeds", "Seed 6"), ("Inspect", "trial runs"), ("World", "drag"):
        page.press(view)
        page.wait_for(text)
    page.until(lambda: page.lit("World") > 0.5)


def test_a_3d_map(page):
    page.example("town", "14×14×4")
    whole = page.until(lambda: (share := page.lit("Map in 3D")) > 0.05 and share)
    page.press("Zoom out")
    page.until(lambda: 0.3 < page.lit("Map in 3D") / whole < 0.7)
