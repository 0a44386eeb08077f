"""Pins and locks hold, whatever else changes."""

from pathlib import Path

import numpy as np
from playwright.sync_api import expect
from tiled_files import layer, noise, tmx

VILLAGE = (48, 32)


def test_locks_hold_under_a_pin_a_weight_a_seed_and_another_width(ui, cli):
    ui.example("village", "48×32")
    before, box = ui.names(), np.s_[2:13, 2:21]

    def holds(part=box):
        return np.array_equal(ui.names()[part], before[part])

    ui.press("Lock")
    ui.drag("Map", VILLAGE, (2, 2), (20, 12))
    assert holds(np.s_[:])
    ui.enter("Weight of pine", 200)
    assert holds()
    assert not holds(np.s_[20:])
    ui.press("Undo")
    ui.press("Pin")
    ui.press("Pin tower")
    ui.page.get_by_role("application", name="Map").focus()
    for key in ["ArrowRight"] * 9 + ["ArrowDown"] * 5 + ["Enter"]:
        ui.page.keyboard.press(key)
    assert (holds(), ui.names()[17, 29]) == (True, "tower")
    ui.unpack()
    assert cli("generate work/recipe.toml -o map.json").code == 0
    assert Path("map.json").read_bytes() == ui.export("json").read_bytes()

    ui.enter("Width", 18)
    ui.enter("Width", 50)
    assert (holds(), ui.names()[17, 29]) == (True, "tower")
    ui.press("Lock")
    ui.drag("Map", (50, 32), (2, 2), (20, 7))
    assert (holds(np.s_[8:13, 2:21]), holds(np.s_[2:8, 2:21])) == (True, False)
    ui.press("Unlock all")
    assert "drawn" not in ui.recipe()

    before = ui.names()
    ui.drag("Map", (50, 32), (2, 2), (20, 12))
    ui.show("Seeds")
    ui.page.get_by_role("button", name="Seed 2").click()
    expect(ui.status).to_contain_text("seed 2")
    assert holds()


def test_locks_hold_among_zones_and_with_layers(ui, write):
    def holds_after_reroll(size, corner):
        before = ui.names()
        ui.press("Lock")
        ui.drag("Map", size, (1, 1), corner)
        ui.press("Reroll")
        expect(ui.status).to_contain_text("seed 250000")
        box = np.s_[2 : corner[1], 2 : corner[0]]
        return np.array_equal(ui.names()[box], before[box])

    ui.example("overworld", "128×88")
    assert holds_after_reroll((128, 88), (60, 40))
    write("set/a.tmx", tmx(layer(name="Ground")))
    write("set/land.png", noise(16, 16))
    write("set/recipe.toml", 'source = "a.tmx"\nlayers = "Ground"\nmodel = "adjacent"\nsize = [12, 12]')
    ui.page.set_input_files("#folder", "set")
    expect(ui.status).to_contain_text("12×12")
    assert holds_after_reroll((12, 12), (6, 6))


MARKS = """async () => {
  const { Viewport } = await import("./viewport.js");
  const outline = Viewport.prototype.outline;
  window.marks = new Set();
  Viewport.prototype.outline = function (x, y, width, height, colour, ...rest) {
    if (colour === "#ff6b81") marks.add(String([x + width / 2, y + height / 2]));
    outline.call(this, x, y, width, height, colour, ...rest);
  };
}"""


def test_a_pin_in_a_lock_is_marked_where_it_is_and_clearing_pins_spares_the_recipe_s_rules(ui, write):
    rule = {"kind": "place", "tiles": ["land"], "at": [0, 0]}
    write(
        "coast.toml",
        'size = [12, 12]\nconstraints = [{ kind = "place", tiles = "land", at = [0, 0] }]\n'
        'neighbors = [{ left = "land", right = ["land", "hut"] }, { left = "sea", right = "sea" }]\n'
        "tiles = { land = {}, hut.weight = 0, sea.weight = 0 }",
    )
    ui.page.set_input_files("#files", "coast.toml")
    expect(ui.status).to_contain_text("12×12")
    ui.page.evaluate(MARKS)
    ui.press("Lock")
    ui.drag("Map", (12, 12), (2, 2), (9, 9))
    ui.press("Pin")
    ui.press("Pin hut")
    ui.drag("Map", (12, 12), (4, 4))
    assert ui.names()[4, 4] == "hut"
    ui.press("Pin sea")
    ui.drag("Map", (12, 12), (7, 6))
    expect(ui.page.locator(".blamed")).to_contain_text("sea at 7, 6")
    assert ui.page.wait_for_function("() => marks.size && [...marks]").json_value() == ["7.5,6.5"]
    expect(ui.page.get_by_role("alert")).to_contain_text("a pin: tiles 'sea'")
    ui.press("Remove this pin")
    ui.press("Clear 1 pin")
    assert ui.recipe()["constraints"] == [rule]
