"""What the studio's views show, in a real Chromium."""

import io
import json
import re
import time
import zipfile

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from scipy.ndimage import distance_transform_edt
from test_repainting import names
from tiled_files import layer, noise, tmx

import waveloom

COLOURS = [(200, 40, 40), (40, 200, 40), (40, 40, 200), (200, 200, 40)]
REFUSED = {"waveloom-refused": "1"}
WITHOUT_WEBGL = """() => {
  const own = HTMLCanvasElement.prototype.getContext;
  HTMLCanvasElement.prototype.getContext = function (kind, ...more) {
    return kind === "2d" ? own.call(this, kind, ...more) : null;
  };
}"""
LATTICES = {
    "isometric": {"orientation": "isometric"},
    "staggered": {"orientation": "staggered", "staggeraxis": "y", "staggerindex": "odd"},
    "hexagonal": {"orientation": "hexagonal", "staggeraxis": "x", "staggerindex": "even", "hexsidelength": 16},
}


def until_drawn(canvas, is_drawn):
    """Gives the pixels that pass."""
    deadline = time.monotonic() + 120
    while not is_drawn(shown := np.asarray(Image.open(io.BytesIO(canvas.screenshot())).convert("RGB")).astype(int)):
        assert time.monotonic() < deadline, "the canvas never showed it"
    return shown


def lit(shown):
    return (shown[:-50].max(axis=2) > 130).mean()


def open_lattice(ui, write, kind):
    """Four tiles of one colour each, which may lie anywhere."""
    y, x = map(np.abs, np.ogrid[-7.5:8, -15.5:16])
    inside = x <= 16 - y if kind == "hexagonal" else x / 2 + y <= 8
    art = np.hstack([inside[..., None] * [*colour, 255] for colour in COLOURS]).astype(np.uint8)
    sheet = '<tileset firstgid="1" name="land" tilewidth="32" tileheight="16"><image source="land.png"/></tileset>'
    cells = np.random.default_rng(0).integers(1, 5, (12, 12))
    header = {"width": 12, "height": 12, "tilewidth": 32, "tileheight": 16, **LATTICES[kind]}
    write("set/land.png", art)
    write("set/a.tmx", tmx(layer(cells), sheet, **header))
    write("set/recipe.toml", 'source = "a.tmx"\nmodel = "adjacent"\nsize = [7, 6]\nseed = 1')
    ui.page.set_input_files("#folder", "set")
    expect(ui.status).to_contain_text("7×6")


def cropped_colours(shown, size):
    """Which of the colours each pixel is, or -1, within the box around them."""
    near = np.abs(shown[..., None, :3].astype(int) - COLOURS).max(axis=3) < 30
    labels = np.where(near.any(axis=2), near.argmax(axis=2), -1)
    rows, columns = (np.flatnonzero((labels >= 0).any(axis=axis)) for axis in (1, 0))
    box = labels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].astype(np.int32)
    return np.asarray(Image.fromarray(box).resize(size, Image.Resampling.NEAREST))


@pytest.mark.parametrize("kind", LATTICES)
def test_cells_lie_where_tiled_draws_them(ui, write, kind):
    open_lattice(ui, write, kind)
    result = waveloom.generate("set/recipe.toml")
    wanted = cropped_colours(np.asarray(result.image()), (200, 200))

    def is_the_map(shown):
        return lit(shown) > 0.1 and (cropped_colours(shown, (200, 200)) == wanted).mean() > 0.9

    ui.page.get_by_label("As drawn").uncheck()
    canvas = ui.page.get_by_role("application", name="Map", exact=True)
    shown, box = until_drawn(canvas, is_the_map), canvas.bounding_box()
    for tile in (result.tiles[number] for number in np.unique(result.grid)):
        depth = distance_transform_edt((shown == tile.art[8, 16, :3]).all(axis=2))
        y, x = map(int, np.unravel_index(depth.argmax(), depth.shape))
        ui.page.mouse.move(box["x"] + x, box["y"] + y)
        expect(ui.status).to_contain_text(f") {tile.name}")

    ui.show("Watch")
    ui.page.get_by_label("Speed").select_option("fast")
    ui.press("Play")
    expect(ui.status).to_contain_text("solved")
    until_drawn(ui.page.get_by_role("application", name="Search", exact=True), is_the_map)
    ui.show("World")
    expect(ui.status).to_contain_text("drag to explore")
    until_drawn(ui.page.get_by_role("application", name="World"), lambda shown: lit(shown) > 0.85)


def test_a_3d_map_turns_zooms_and_grows(ui, write):
    write("set/a.txt", "##\n##\n\n#.\n..\n\n..\n..\n")
    tiles = '[tiles."#"]\ncolor = "white"'
    write("set/recipe.toml", f'source = "a.txt"\nmodel = "adjacent"\nsize = [6, 5, 3]\nseed = 1\n{tiles}')
    ui.page.set_input_files("#folder", "set")
    expect(ui.status).to_contain_text("6×5×3")
    canvas = ui.page.get_by_role("application", name="Map in 3D")
    first = until_drawn(canvas, lambda shown: lit(shown) > 0.05)
    ui.press("Turn right")
    turned = until_drawn(canvas, lambda shown: (shown != first).mean() > 0.05)
    ui.press("Zoom out")
    until_drawn(canvas, lambda shown: 0.3 < lit(shown) / lit(turned) < 0.7)
    ui.show("Watch")
    canvas = ui.page.get_by_role("application", name="Search in 3D")
    expect(ui.status).to_contain_text("0 decisions")
    until_drawn(canvas, lambda shown: lit(shown) < 0.01)
    ui.page.get_by_label("Speed").select_option("fast")
    ui.press("Play")
    expect(ui.status).to_contain_text("solved")
    until_drawn(canvas, lambda shown: lit(shown) > 0.05)


def test_a_world_leaves_out_only_what_it_must_and_survives_a_failure(ui, write):
    write("set/a.txt", "....\n.##.\n.#..\n....\n")
    rooms = {"kind": "rooms", "tiles": "#", "max_area": 5}
    rules = '[{ kind = "count", tiles = "#", min = 1 }, { kind = "rooms", tiles = "#", max_area = 5, max_count = 9 }]'
    write("set/recipe.toml", f'source = "a.txt"\nn = 2\nsize = [9, 8]\nseed = 1\nconstraints = {rules}')
    ui.page.set_input_files("#folder", "set")
    expect(ui.status).to_contain_text("9×8")
    before = ui.names()
    ui.page.route("**/studio/region", lambda route: route.fulfill(json=route.fetch().json() | {"kept": 0.25}))
    failure = {"message": "No luck with constraint 1."}  # the first that the world keeps
    ui.page.route("**/studio/region", lambda route: route.fulfill(json=failure, headers=REFUSED), times=1)
    ui.show("World")
    expect(ui.page.locator("#view")).to_contain_text("Only max_count of constraint 2 (rooms)")
    ui.press("Leave them out of the world")
    expect(ui.page.get_by_role("alert")).to_contain_text("No luck with constraint 2.")
    with ui.page.expect_request("**/studio/region"):
        ui.press("Try again")
    expect(ui.page.get_by_role("alert")).to_be_hidden()
    expect(ui.page.locator("#view")).to_contain_text("25% of this world could not be made anew")
    ui.enter("Go to x", 10**12)
    expect(ui.status).to_contain_text("(1000000000000, 0) · drag")
    width, height, x, y = map(int, re.search(r"(\d+)×(\d+) cells from \((.+), (.+)\)", ui.status.inner_text()).groups())
    with waveloom.World("set/recipe.toml", constraints=[rooms]) as world:
        assert (
            json.loads(ui.export("json").read_text())["grid"]
            == world.region([x, y, width, height]).grid.ravel().tolist()
        )
    ui.show("Map")
    assert np.array_equal(ui.names(), before)


def test_without_webgl_a_3d_map_is_shown_in_slices(ui):
    ui.page.evaluate(WITHOUT_WEBGL)
    ui.example("town", "14×14×4")
    expect(ui.page.get_by_text("needs WebGL 2")).to_be_visible()
    canvas = ui.page.get_by_role("application", name="Map", exact=True)
    until_drawn(canvas, lambda shown: lit(shown) > 0.3)
    ui.page.get_by_label("Slice").fill("3")
    until_drawn(canvas, lambda shown: lit(shown) < 0.1)


def test_overlays_have_a_legend_and_seeds_sort_by_their_measures(ui, write):
    write("set/a.txt", "....\n.S#.\n.##G\n....\n")
    rules = '{ kind = "path", from = "S", to = "G", through = "." }, { kind = "rooms", tiles = "#" }'
    write("set/recipe.toml", f'source = "a.txt"\nmodel = "adjacent"\nsize = [9, 8]\nseed = 1\nconstraints = [{rules}]')
    ui.page.set_input_files("#folder", "set")
    expect(ui.status).to_contain_text("9×8")
    measures = {seed: waveloom.generate("set/recipe.toml", seed=seed).measures for seed in range(1, 13)}
    for name in "Path", "Rooms":
        ui.page.get_by_role("checkbox", name=name).check()
    expect(ui.group("Legend")).to_contain_text(f"A route of {measures[1]['route_length']} move")
    expect(ui.group("Legend")).to_contain_text(f"Rooms of constraint 2: {measures[1]['rooms']},")
    ui.show("Seeds")
    cards = ui.page.get_by_role("button", name=re.compile(r"^Seed \d"))
    expect(cards).to_have_count(6)
    ui.press("More seeds")
    ui.page.get_by_label("Sort by").select_option("rooms")
    best = sorted(measures, key=lambda seed: -measures[seed]["rooms"])
    assert best != sorted(best)
    expect(cards).to_have_text([re.compile(rf"Seed {seed}\D.*rooms {measures[seed]['rooms']}\D") for seed in best])
    ui.press(f"Seed {best[0]}")
    expect(ui.status).to_contain_text(f"seed {best[0]} ")


def test_a_resembling_map_shows_its_first_pass_before_it_is_finished(ui):
    held = []
    ui.page.route(
        "**/studio/map", lambda r: r.continue_() if r.request.post_data_json["first_pass"] else held.append(r)
    )
    with ui.page.expect_request(lambda request: "/map" in request.url and not request.post_data_json["first_pass"]):
        ui.page.select_option("#examples", "hamlet")
    expect(ui.status).to_contain_text(re.compile("48×36.*first pass"))
    until_drawn(ui.page.get_by_role("application", name="Map", exact=True), lambda shown: lit(shown) > 0.5)
    held[0].continue_()
    expect(ui.status).to_contain_text("solved")


def test_a_tiled_sample_is_painted_and_undone(ui, write):
    def painted():
        with zipfile.ZipFile(ui.download("Download recipe")) as archive:
            archive.extractall("work")
        return names("work/set/a.tmx")

    write("set/land.png", noise(16, 16))
    write("set/a.tmx", tmx())
    write("set/recipe.toml", 'source = "a.tmx"\nmodel = "adjacent"\nsize = [7, 6]')
    ui.page.set_input_files("#folder", "set")
    expect(ui.status).to_contain_text("7×6")
    before = names("set/a.tmx")
    ui.press(f"Paint {before[1, 0]}")
    ui.press("Fill")
    ui.drag("Sample", (4, 4), (0, 3))
    undo = ui.page.get_by_role("button", name="Undo", exact=True)
    expect(undo).to_be_enabled()
    wanted = before.copy()
    wanted[3], wanted[2, :2] = before[1, 0], before[1, 0]
    assert np.array_equal(painted(), wanted)
    ui.press("Undo")
    ui.drag("Sample", (4, 4), (0, 0))
    expect(undo).to_be_enabled()
    before[0, 0] = before[1, 0]
    assert np.array_equal(painted(), before)


def test_advice_names_controls_and_its_buttons_apply_it(ui, write):
    cells = np.random.default_rng(0).integers(0, 3, (8, 8))
    write("shot.png", np.block([[noise(8, 24).reshape(8, 3, 8, 4)[:, cell].T for cell in row] for row in cells.T]).T)
    ui.page.set_input_files("#files", "shot.png")
    ui.wait_for_project("shot.png")
    ui.press("Cut into tiles")
    ui.enter("Tile size", 10)
    expect(ui.page.locator("#sample")).to_contain_text("6×6 tiles of 10×10 pixels, which do not fill the picture")
    expect(ui.page.locator("#problem")).to_contain_text("Try “Tile size” 8")
    ui.page.locator("#problem").get_by_role("button", name="Set “Tile size” 8").click()
    expect(ui.page.locator("#sample").get_by_text("8×8 tiles of 8×8 pixels", exact=True)).to_be_visible()
    expect(ui.page.locator("#tiles .row")).to_have_count(3)

    twins = np.uint8([[200, 0, 0, 255], [203, 0, 0, 255], [0, 0, 200, 255]])
    ui.page.set_input_files("#files", write("twins.png", twins[np.where(cells == 1, np.eye(8, dtype=int), cells)]))
    ui.wait_for_project("twins.png")
    ui.show("Inspect")
    ui.press("Repaint them as one")
    expect(ui.page.locator("#tiles .row")).to_have_count(2)
    expect(ui.page.locator("#tiles")).not_to_contain_text("#cb0000")
    assert not re.search(r"`|--\w", ui.page.locator("#view").inner_text())
