"""Every key has a form, and every error can be mended in the page."""

import itertools
import re
import tomllib
from pathlib import Path

import numpy as np
from playwright.sync_api import expect
from studio_page import GRASS, SAND, WATER

import waveloom
from waveloom._constraints.spec import KINDS
from waveloom._recipe.schema import Recipe


def test_typing_survives_answers_and_nonsense_gets_a_message_beside_it(ui):
    page = ui.page
    ui.new()
    page.get_by_label("Symmetry").fill("2")
    page.get_by_label("Width").fill("6")
    expect(page.get_by_label("Symmetry")).to_have_attribute("placeholder", "2")  # so the model has answered
    page.keyboard.press("0")
    page.keyboard.press("Tab")
    expect(ui.status).to_contain_text("60×64")

    page.get_by_label("Add a constraint").select_option("place")
    before = ui.recipe()
    for label, text in ("Window (n)", "99"), ("Seed", "1.5"), ("Width", "-"), ("Rows", "0"), ("At", "left"):
        field = page.get_by_label(label, exact=True)
        field.select_text()
        page.keyboard.type(text)
        page.keyboard.press("Tab")
        expect(field.locator("+ .complaint")).not_to_be_empty()
    assert ui.recipe() == before
    ui.enter("At", "70, 0")
    expect(ui.group("Constraint 1").locator(".refusal")).to_contain_text("not within")
    ui.enter("At", "7, 0")
    expect(ui.group("Constraint 1").locator(".refusal, .complaint:not(:empty)")).to_have_count(0)


LATE = """() => {
  const [send, gate] = [fetch, new Promise((resolve) => (window.openGate = resolve))];
  window.fetch = async (path, options) => {
    if (!options.body?.includes('"size":[1,')) return send(path, options);
    const response = await send(path, { ...options, signal: null });
    window.isHeld = true;
    return gate.then(() => response);
  };
  window.wasShown = false;
  const observer = new MutationObserver((changes) => (wasShown ||= changes.some(({ oldValue }) => oldValue === null)));
  observer.observe(problem, { attributeFilter: ["hidden"], attributeOldValue: true });
}"""


def test_a_late_answer_about_an_undone_change_is_never_shown(ui):
    page = ui.page
    ui.new()
    page.evaluate(LATE)
    page.get_by_label("Width").fill("1")
    page.keyboard.press("Tab")
    page.wait_for_function("() => window.isHeld")
    page.locator("#undo").click()
    page.evaluate("openGate()")
    ui.settle()
    expect(page.locator("#problem")).to_be_hidden()
    assert page.evaluate("wasShown") is False
    ui.press("Redo")
    expect(page.locator("#problem")).to_be_visible()


def test_a_name_that_is_gone_can_be_mended_after_loading_again(ui):
    page = ui.page
    ui.new()
    ui.enter(f"Weight of {WATER}", 2)
    page.get_by_label("Add a constraint").select_option("forbid")
    ui.press("Fill")
    ui.drag("Sample", (16, 16), (7, 7))
    ui.reload()
    expect(ui.group(f"Tile {WATER}").locator(".refusal")).to_contain_text("unknown tile")
    expect(page.locator("#tiles .row")).to_have_text([GRASS, SAND, WATER])
    ui.press("Leave it out")
    expect(ui.group("Constraint 1").get_by_role("group", name="Tiles").locator("..")).to_contain_text("unknown tile")
    ui.press(f"Remove “{WATER}” wherever it is used")
    expect(page.locator("#problem")).to_be_hidden()
    assert ui.recipe()["constraints"] == []


def test_tags_are_picked_by_picture_renamed_and_deleted_with_care(ui):
    page = ui.page
    ui.example("village", "48×32")
    ui.unfold("Tags")
    ui.enter("New tag", "grass")
    expect(page.locator("#tags")).to_contain_text("A tile has that name.")
    ui.enter("New tag", "green")
    for name in "grass", "tree", "pine":
        expect(page.get_by_label(f"Add {name}", exact=True).locator("canvas")).to_be_visible()
        ui.press(f"Add {name}")
    page.get_by_label("Remove grass from green").dblclick()
    ui.enter("Name of the tag buildings", "homes")
    recipe = ui.recipe()
    assert (recipe["tags"]["green"], recipe["tags"]["roads"][-1]) == (["tree", "pine"], "homes")
    assert recipe["constraints"][1]["tiles"] == ["homes"]

    ui.press("Delete the tag homes")
    expect(page.get_by_role("dialog").locator("li")).to_have_text(["Constraint 2 (density)", "Tag “roads”"])
    ui.press("Put its tiles there instead")
    expect(page.get_by_label("Name of the tag homes")).to_have_count(0)
    assert ui.recipe()["constraints"][1]["tiles"] == ["house", "tower"]
    page.get_by_label("Delete the tag green").dblclick()
    assert set(ui.recipe()["tags"]) == {"roads", "rivers", "water"}


def test_pairs_and_weights_reach_the_map(ui, write):
    def touching(names, one, other):
        kinds = [[name.split()[0] for name in row] for row in names]
        lines = [*kinds, *zip(*kinds, strict=True)]
        return sum({a, b} == {one, other} for line in lines for a, b in itertools.pairwise(line))

    ui.example("village", "48×32")
    assert touching(ui.names(), "road", "tree")
    ui.group("Tile road").get_by_role("button").click()
    ui.press("May touch tree")
    ui.enter("Weight of pine", 0)
    names = ui.names()
    assert (touching(names, "road", "tree"), "pine" in names, "tree" in names) == (0, False, True)
    ui.press("Side by side")
    expect(ui.page.get_by_label("tree on the top")).to_have_attribute("aria-pressed", "false")
    ui.press("May touch tree")
    expect(ui.page.get_by_label("tree on the top")).to_have_attribute("aria-pressed", "true")
    ui.press("tree on the top")
    assert ui.recipe()["exceptions"] == [{"bottom": ["road 0"], "top": ["tree 0"], "touch": False}]

    tiles = '<tile name="a" weight="2.5" symmetry="X"/><tile name="b"/>'
    write("set.xml", f'<set><tiles>{tiles}</tiles><neighbors><neighbor left="b" right="b"/></neighbors></set>')
    ui.page.set_input_files("#files", "set.xml")
    expect(ui.page.get_by_label("Weight of a")).to_have_attribute("placeholder", "2.5")


def test_a_path_keeps_its_hazards_while_it_walks(ui):
    ui.example("platformer", "80×15")
    before = ui.recipe()["constraints"][4]
    ui.group("Constraint 5").get_by_role("button", name="5. Path").click()
    ui.page.get_by_label("Movement").select_option("walker")
    expect(ui.group("Constraint 5")).to_contain_text("needs through")
    ui.page.get_by_label("Movement").select_option("platformer")
    assert ui.recipe()["constraints"][4] == before


def test_preferences_zones_and_a_new_file_go_through_their_forms(ui, write):
    page = ui.page
    ui.example("overworld", "128×88")
    ui.enter("Width", 30)
    ui.unfold("Zones and worlds")
    zone = ui.group("Zone 2")
    zone.get_by_role("button", name="Zone 2 where").click()
    zone.get_by_role("spinbutton", name="tree").fill("3")
    ui.press("Add to Where")
    ui.press("Add hills")
    ui.unfold("Preferences")
    ui.press("Add a preference")
    ui.enter("Weight", "1, 5")
    expect(ui.group("Preference 1")).to_contain_text("either along or image")
    with page.expect_file_chooser() as chooser:
        page.get_by_label("Image").select_option(label="Another file…")
    chooser.value.set_files(write("slope.npy", np.eye(2)))
    expect(page.get_by_label("Image")).to_have_value("slope.npy")
    recipe = ui.recipe()
    assert (recipe["zones"][1]["where"], recipe["zones"][1]["weights"]) == (["plain", "hills"], {"tree": 3})
    assert recipe["preferences"] == [{"tiles": ["grass"], "weight": [1, 5], "image": "slope.npy"}]


def test_a_mask_is_added_through_its_form(ui, write):
    ui.new()
    ui.unfold("Your own map")
    with ui.page.expect_file_chooser() as chooser:
        ui.page.get_by_label("Mask", exact=True).select_option(label="Another file…")
    chooser.value.set_files(write("sample.png", np.array([[0, 255]], np.uint8)))
    expect(ui.page.get_by_label("Mask", exact=True)).to_have_value("new-sample.png")
    ui.settle()
    names = ui.names()
    assert (GRASS in names[:, :30], GRASS in names[:, 34:]) == (False, True)


def test_locks_moves_and_prefabs_go_through_their_forms(ui):
    page = ui.page
    ui.example("crypt", "56×40")
    expect(ui.status).to_contain_text(f"{waveloom.load('crypt').patterns} patterns")  # without the prefab's fragments
    ui.group("Constraint 2").get_by_role("button", name="2. Prefab").click()
    expect(page.get_by_role("combobox", name="Map", exact=True)).to_have_value("boss.txt")
    ui.group("Constraint 13").get_by_role("button", name="13. Path").click()
    page.get_by_role("button", name="Add a move").click()
    page.get_by_role("button", name="Add a step").click()
    page.get_by_label("Step 2", exact=True).fill("2, 0")
    page.get_by_label("Remove lock 1").click()
    page.get_by_role("button", name="Lock 1 key").click()
    ui.group("Lock 1").get_by_label("Add to Door").click()
    page.get_by_label("Add >", exact=True).click()  # which only the prefab has
    ui.unpack()
    path = tomllib.loads(Path("work/recipe.toml").read_text())["constraints"][12]
    assert (path["moves"], path["locks"]) == ([{"via": [[1, 0], [2, 0]]}], [{"key": ["b"], "door": ["B", ">"]}])
    assert Path("work/boss.txt").exists()


CONTROLS = """async (paths) => {
  const [{ idOf }, { update }] = await Promise.all([import("./folds.js"), import("./store.js")]);
  update({ unfolded: paths.flatMap((path) => [path, path.slice(0, 2)]).map(idOf) });
  return paths.filter((path) => !document.getElementById(idOf(path))?.querySelector("input, select, button"));
}"""


def test_every_key_of_the_schema_has_a_control(ui):
    ui.page.route(
        "**/studio/map", lambda route: route.fulfill(headers={"waveloom-refused": "1"}, json={"message": "no"})
    )
    paths = [[key] for key in Recipe.model_fields if key != "count"]
    for number, (kind, rule) in enumerate(KINDS.items(), len(ui.recipe()["constraints"])):
        ui.page.get_by_label("Add a constraint").select_option(kind)
        keys = [field.alias or name for name, field in rule.model_fields.items() if name != "kind"]
        paths += [["constraints", number, key] for key in keys]
        if kind == "path":
            lacking = ui.page.evaluate(CONTROLS, paths)
            ui.page.get_by_label("Movement").select_option("platformer")
            paths = lacking
    assert ui.page.evaluate(CONTROLS, paths) == []


def test_a_long_search_shows_its_progress_and_can_be_stopped(ui, write):
    page = ui.page
    ui.new()
    ui.enter("Width", 1000)
    page.get_by_label("Resemble").fill("1000")
    page.keyboard.press("Tab")
    expect(page.locator("#wait")).to_contain_text(re.compile(r"\d+%"))
    ui.press("Stop")
    expect(page.locator("#problem")).to_contain_text("You stopped it.")
    expect(page.locator("#wait")).to_be_hidden()
