"""What the studio takes some files for, which of them it gives back, and saving to those it was started with."""

import io
import json
import zipfile
from pathlib import Path

import httpx
import pytest
from conftest import ROOM
from glb_files import Glb
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from test_server import files
from tiled_files import layer, noise, tmx

import waveloom
from waveloom._studio.link import Link
from waveloom._studio.opening import dropped
from waveloom._studio.projects import Project

SAMPLE = "\n".join(ROOM)
CLUTTER = {
    "game/.env": "KEY=secret",
    "game/.git/config.txt": "ab\nba",
    "game/README.txt": "A game.",
    "game/Cargo.toml": '[package]\nname = "game"',
    "game/package.json": '{"name": "game"}',
    "game/pom.xml": "<project/>",
}


@pytest.fixture
def picture(write):
    return Path(write("land.png", noise(16, 16))).read_bytes()


def names_in(answer):
    return sorted(zipfile.ZipFile(io.BytesIO(answer.content)).namelist())


def test_other_programs_files_are_taken_for_neither_sample_nor_recipe(picture):
    def opened(**own):
        return dropped(files(**CLUTTER, **own), {})

    assert opened(**{"game/room.txt": SAMPLE}).recipe == {"source": ["game/room.txt"], "model": "auto"}
    assert opened(**{"game/art/a.png": picture, "game/art/b.png": picture}).recipe == {"source": ["game/art"]}
    project = opened(**{"game/room.txt": SAMPLE, "game/z.toml": 'source = "room.txt"\nn = 2'})
    assert project.recipe == {"source": ["game/room.txt"], "n": 2}
    assert not [name for name in project.files if "/." in name]
    assert [reason.partition(":")[0] for reason in opened(**{"a.txt": SAMPLE}).skipped] == [
        "game/package.json",
        "game/pom.xml",
    ]


def test_opening_files_leaves_their_warnings_to_the_page(picture, caplog):
    own = {"a.tmx": tmx(layer(), '<objectgroup name="Things"><object id="1"/></objectgroup>'), "land.png": picture}
    assert (dropped(files(**own), {}).main, caplog.messages) == ("a.tmx", [])


def test_meshes_are_listed_so_that_the_page_can_give_them_sockets():
    meshes = files(**{"kit/a.glb": bytes(Glb()), "kit/b.glb": bytes(Glb())})
    assert dropped(meshes, {}).recipe == {"source": ["kit"], "tiles": {"a": {}, "b": {}}}


def test_a_coarse_recipe_is_not_the_main_one():
    folder = Path(waveloom.__file__).parent / "examples/overworld"
    given = files(**{path.name: path.read_bytes() for path in folder.iterdir()})
    assert dropped(given, {}).main == "overworld.toml"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"a.png": "junk"}, "a.png: it is damaged"),
        ({"a.txt": "abc\na"}, "a.txt: line 2"),
        ({"a.zip": "junk"}, "a.zip: it cannot be unpacked"),
        ({"a.toml": "source = a.txt", "a.txt": SAMPLE}, "a.toml: it is not valid TOML"),
        ({"a.tmx": tmx(sheets='<tileset firstgid="1" source="b.tsx"/>')}, "a.tmx: b.tsx: it is not among these files"),
        ({"README.md": "Hello"}, "none of these files"),
    ],
)
def test_a_file_that_no_setting_can_mend_is_refused(given, cause):
    with pytest.raises(waveloom.BadInput, match=f"^{cause}"):
        dropped(files(**given), {})


@pytest.mark.parametrize(("name", "size", "cause"), [("a.txt", 50 << 20, "too much"), ("/a.txt", 1, "cannot name")])
def test_a_zip_is_held_to_the_limits_of_a_request(name, size, cause):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, bytes(size))
    with pytest.raises(waveloom.BadInput, match=cause):
        dropped(files(**{"a.zip": file.getvalue()}), {})


def test_zips_hold_only_what_the_map_needs_even_if_the_recipe_is_broken(studio, picture):
    own = {"game/in.tmx": tmx(), "game/land.png": picture, "game/mask.png": picture}
    order = {"recipe": {"source": "game/in.tmx"}, "files": files(**CLUTTER, **own)}
    with httpx.Client(base_url=studio, timeout=300, trust_env=False) as client:
        for _ in "learnt", "from the cache":
            exported = client.post("/api/generate", json=order | {"format": "tmx"})
            assert names_in(exported) == ["game/in.tmx", "game/land.png", "map.tmx"]
        assert names_in(client.post("/studio/bundle", json=order)) == ["game/in.tmx", "game/land.png", "recipe.toml"]
        order["recipe"] |= {"n": 99, "mask": "game/mask.png"}
        assert names_in(client.post("/studio/bundle", json=order)) == [*own, "recipe.toml"]


@pytest.fixture
def link(write):
    write("art/room.txt", SAMPLE)
    write("levels/one.toml", '# Mine\nsource = "../art/room.txt"  # drawn\nn = 2\ncount = 3\n')
    return Link(["levels/one.toml"])


def test_saving_changes_only_what_differs(link):
    old = link.current()
    recipe = {"source": ["art/room.txt"], "n": 3, "tags": {"wet": ["~"]}}
    new = link.save(Project(recipe, old.project.files), old.version)
    expected = '# Mine\nsource = "../art/room.txt"  # drawn\nn = 3\ncount = 3\ntags = {wet = ["~"]}\n'
    assert Path("levels/one.toml").read_text() == expected
    assert new.version == Link(["levels/one.toml"]).current().version != old.version


def test_saving_replaces_no_file_that_changed_or_was_never_opened(link, write):
    old = link.current()
    write("other.txt", "mine")
    for name, cause in ("other.txt", "another file has that name"), (".hidden/a.txt", "hidden"):
        with pytest.raises(waveloom.BadInput, match=cause):
            link.save(Project({"source": [name]}, files(**{name: SAMPLE})), old.version)
    write("art/room.txt", "ab\nba")
    with pytest.raises(waveloom.BadInput, match="changed on disk"):
        link.save(Project({"source": ["art/room.txt"]}, old.project.files), old.version)
    assert (Path("other.txt").read_text(), Path("art/room.txt").read_text()) == ("mine", "ab\nba")
    assert "n = 2" in Path("levels/one.toml").read_text()


def test_each_recipe_of_a_folder_has_its_own_file_of_locks(link, write):
    write("levels/two.toml", 'source = "../art/room.txt"')
    for one, width in (link, 1), (Link(["levels/two.toml"]), 2), (link, 3):
        locks = {
            "format": "waveloom-map",
            "version": 1,
            "size": [width, 1],
            "tiles": [{"name": "."}],
            "grid": [0] * width,
        }
        old, recipe = one.current(), {"source": ["art/room.txt"], "size": [8, 8], "drawn": "locked.json"}
        one.save(Project(recipe, {**old.project.files, **files(**{"locked.json": json.dumps(locks)})}), old.version)
    assert 'drawn = "one.locked.json"' in Path("levels/one.toml").read_text()
    saved = {path.name: json.loads(path.read_text())["size"] for path in Path().rglob("*.json")}
    assert saved == {"one.locked.json": [3, 1], "two.locked.json": [2, 1]}


def test_locks_replace_earlier_locks_but_no_other_file_of_their_name(link, write):
    tiles = [{"name": "(not locked)"}, {"name": "."}]
    locks = json.dumps({"format": "waveloom-map", "version": 1, "size": [2, 1], "tiles": tiles, "grid": [0, 1]})
    old, recipe = link.current(), {"source": ["art/room.txt"], "drawn": "locked.json", "hole": "(not locked)"}
    project = Project(recipe | {"size": [8, 8]}, {**old.project.files, **files(**{"locked.json": locks})})
    path = Path(write("levels/one.locked.json", "mine"))
    with pytest.raises(waveloom.BadInput, match="another file has that name"):
        link.save(project, old.version)
    assert path.read_text() == "mine"
    path.write_text(locks.replace("[0, 1]", "[1, 0]"))
    link.save(project, old.version)
    assert path.read_text() == locks


def test_a_file_that_is_missing_for_a_while_is_found_again(link):
    version = link.current().version
    Path("art/room.txt").rename("away.txt")
    with pytest.raises(waveloom.BadInput, match="no such file"):
        link.current()
    Path("away.txt").rename("art/room.txt")
    assert link.current().version == version


LAYOUTS = [
    'constraints = [\n  { kind = "count", tiles = "a", min = 1 },\n  # kept\n'
    '  { kind = "spacing", tiles = "b", distance = 2 },\n]\n'
    "tiles.a = { weight = 2 }\ntiles.b.weight = 1\n",
    '[tiles.a]\nweight = 2\n\n[[constraints]]\nkind = "count"\ntiles = "a"\nmin = 1\n\n'
    '[[constraints]]\nkind = "spacing"\n# kept\ntiles = "b"\ndistance = 2\n\n[tiles.b]\nweight = 1\n',
]
SPACING = {"kind": "spacing", "tiles": ["b"], "distance": 2}
COUNTS = [{"kind": "count", "tiles": ["a"], "min": least} for least in range(5)]
BEFORE, AFTER = (st.lists(st.sampled_from(some), max_size=2) for some in (COUNTS[:3], COUNTS[3:]))
ENTRIES = st.fixed_dictionaries({}, optional={"weight": st.sampled_from([1.0, 2.0]), "tags": st.just(["c"])})


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(LAYOUTS), BEFORE, AFTER, st.dictionaries(st.sampled_from("ab"), ENTRIES), st.booleans())
def test_any_change_is_saved_in_any_layout(write, layout, before, after, tiles, is_windows):
    write("a.txt", "ab\nba")
    write("a.toml", ('source = "a.txt"\n' + layout).replace("\n", "\r\n" if is_windows else "\n"))
    link, recipe = Link(["a.toml"]), {"source": ["a.txt"], "seed": 4, "constraints": [*before, SPACING, *after]}
    recipe |= {"tiles": tiles} if tiles else {}
    assert link.save(Project(recipe, link.current().project.files), link.current().version).project.recipe == recipe
    assert "# kept" in Path("a.toml").read_text()
    assert Path("a.toml").read_bytes().count(b"\r") == is_windows * Path("a.toml").read_bytes().count(b"\n")
    recipe |= {"constraints": [], "tiles": {}}
    assert link.save(Project(recipe, link.current().project.files), link.current().version).project.recipe == recipe


@pytest.mark.parametrize("name", ["village", "overworld", "platformer"])
def test_an_example_that_is_saved_unchanged_keeps_its_bytes(cli, name):
    cli(f"examples {name}")
    path = Path(name, f"{name}.toml")
    before, link = path.read_bytes(), Link([name + "/"])
    link.save(link.current().project, link.current().version)
    assert path.read_bytes() == before
