"""An exported recipe gives Python's maps through the C interface. None of this needs the compiler."""

import collections
import ctypes
import io
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import game
import numpy as np
import pytest
from exported_jobs import random_recipe
from PIL import Image
from scenes import YARD, grid
from test_random_recipes import pick, some

import waveloom
from waveloom._abi import game as abi
from waveloom._abi.job import DAMAGED, TOO_LITTLE_MEMORY, WRONG_SIZE
from waveloom._api.export import exported
from waveloom._api.model import configured
from waveloom._recipe.examples import examples
from waveloom._render.stamps import stamps

ZONED = "overworld", "realm"


def opened(source, **keys):
    return game.Recipe(exported(configured(source, keys)))


def refusal(action, *arguments, **keys):
    with pytest.raises(game.Refused) as caught:
        action(*arguments, **keys)
    return caught.value.status


@pytest.fixture(scope="module")
def village():
    return opened("village")


@pytest.mark.parametrize("name", [name for name in examples() if name not in ZONED])
def test_each_example_gives_python_s_map(name):
    model = waveloom.load(name)
    assert np.array_equal(opened(model).generate(seed=3).grid, waveloom.generate(model, seed=3).grid)


def random_request(random, model, keys, names):
    """For the game, and the same in Python's keys."""
    is_fixed = bool(keys.keys() & {"mask", "drawn"})
    size = keys["size"] if is_fixed else tuple(int(length + random.integers(-1, 3)) or 1 for length in keys["size"])
    corners = [tuple(random.integers(size).tolist()) for _ in range(pick(random, 0, 1, 2))]
    places = [pick(random, {"at": at}, {"region": (*at, 2, *[1] * (len(at) - 1))}) for at in corners]
    request = {"seed": keys["seed"], "size": size}
    if not is_fixed and random.random() < 0.4:
        tiles = random.integers(len(model.tiles), size=size[::-1])
        request["drawn"] = np.where(random.random(tiles.shape) < pick(random, 0, 0.9, 1), -1, tiles)
    if "drawn" in keys | request and random.random() < 0.5:
        request["reroll"] = (*[0] * len(size), *(random.integers(size) + 1).tolist())
    pins = [{"tiles": some(random, names)} | place for place in places]
    rules = keys["constraints"] + [{"kind": "place"} | pin for pin in pins]
    return request | {"pins": pins}, request | {"constraints": rules}


def lacks_a_floor(rules, size):
    """Whether a path ends in the lowest layer. A game calls that size wrong if the player needs a floor there."""
    ends = [rule[key] for rule in rules for key in ("from_at", "to_at") if key in rule]
    return any(at[-1] == (size[1] - 1 if len(at) == 2 else 0) for at in ends)


def compare_with_python(seed, write):
    random = np.random.default_rng(seed)
    try:
        source, keys = random_recipe(random, write)
        model = configured(source.model, keys)
        recipe = opened(model)
    except waveloom.BadInput:
        return "not exported"
    request, same = random_request(random, model, keys, source.names)
    try:
        wanted = waveloom.Run(model, **same)
    except waveloom.BadInput:
        assert refusal(recipe.generate, **request) in (WRONG_SIZE, abi.WRONG_PIN, abi.WRONG_MAP)
        return "refused"
    wanted.step(1 << 62)
    if lacks_a_floor(keys["constraints"], request["size"]):
        return "no floor"
    run = recipe.generate(pick(random, 0, 50, 1 << 62), **request)
    assert run.status == wanted.status, seed
    if run.status == "solved":
        assert np.array_equal(run.grid, wanted.finish().grid), seed
    elif (cell := wanted._search.report.trouble) >= 0:
        spot = (run.report.x, run.report.y, run.report.z)[: source.dimensions]
        assert spot == wanted._search.problem.cells.position(cell)
    return run.status


def test_random_recipes_sizes_pins_and_holes_end_as_in_python(write):
    outcomes = collections.Counter(compare_with_python(seed, write) for seed in range(300))
    assert min(outcomes[ending] for ending in ("solved", "impossible", "refused")) > 10


def test_a_rerolled_region_is_python_s(village):
    first = village.generate(seed=1, size=(24, 20)).grid
    keys = {"seed": 2, "size": (24, 20), "drawn": first, "reroll": (4, 5, 10, 8)}
    second = village.generate(**keys).grid
    assert np.array_equal(second, waveloom.generate("village", **keys).grid)
    changed = np.argwhere(first != second)
    assert len(changed)
    assert ((changed >= (5, 4)) & (changed < (13, 14))).all()


def test_what_auto_chose_is_kept(cli, write):
    write("yard.txt", "".join("".join(row) + "\n" for row in grid(YARD)))
    assert "Chose --model" in cli("export yard.txt --model auto -o yard.wlr").err
    wanted = waveloom.generate("yard.txt", model="auto", size=(30, 21), seed=5).grid
    assert np.array_equal(game.Recipe(Path("yard.wlr").read_bytes()).generate(seed=5, size=(30, 21)).grid, wanted)


def test_tiles_words_and_art_are_saved(village):
    model = waveloom.load("village")
    assert list(map(village.tile, range(village.tiles))) == [
        (tile.name, tile.orientation, sorted(tile.tags)) for tile in model.tiles
    ]
    for words in ["tower"], ["roads", "water"], [str(max(model.tiles, key=lambda tile: tile.orientation))]:
        assert np.array_equal(village.find(*words), model._rules.vocabulary.tiles(words)[:-1])
    for word in "towe", "towers2", "":
        assert refusal(village.find, word) == abi.UNKNOWN_NAME
    atlas, width, height = (
        np.asarray(Image.open(io.BytesIO(village.png())).convert("RGBA")),
        village.tile_width,
        village.tile_height,
    )
    for number, art in enumerate(stamps(model.tiles)):
        row, column = divmod(number, village.atlas_columns)
        assert np.array_equal(atlas[row * height :][:height, column * width :][:, :width], art)
    assert refusal(village.tile, village.tiles) == refusal(village.tile, -1) == abi.WRONG_ARGUMENT
    assert game.call("recipe_tag", village.opened, 0, 99) == 0


def test_runs_share_a_recipe_on_threads(village):
    def made(seed):
        return village.generate(seed=seed, size=(20, 20)).grid.tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(made, range(8))) == list(map(made, range(8)))


def test_progress_reaches_one_only_with_the_map(village):
    run, shares = game.Run(village, village.request(size=(30, 20))), []
    assert (run.grid == -1).all()
    while run.advance(500):
        shares.append(run.report.progress)
    assert shares[0] == 0
    assert any(0.2 < share < 0.8 for share in shares)
    assert max(shares) < run.report.progress == 1


def test_a_failure_names_its_spot_and_its_constraint():
    pins = [{"tiles": "a", "at": (3, 3)}, {"tiles": "a", "at": (8, 8)}]
    recipe = opened(grid(YARD), model="adjacent", constraints=[{"kind": "count", "tiles": "a", "max": 1}])
    run = recipe.generate(size=(14, 14), pins=pins)
    assert (run.status, game.text(run.report.constraint)) == ("impossible", "constraint 1, count: tiles 'a', max 1")
    assert (run.report.x, run.report.y) in ((3, 3), (8, 8))


@pytest.mark.parametrize(
    ("keys", "status"),
    [
        ({"size": (0, 5)}, WRONG_SIZE),
        ({"size": (-4, -4)}, WRONG_SIZE),
        ({"size": (5, 5, 2)}, WRONG_SIZE),
        ({"size": (1 << 32, 1 << 32)}, WRONG_SIZE),
        ({"size": (8193, 8192)}, WRONG_SIZE),
        ({"seed": -1}, abi.WRONG_ARGUMENT),
        ({"pins": [{"tiles": "tower", "at": (-1, 0)}]}, abi.WRONG_PIN),
        ({"pins": [{"tiles": "tower", "region": (1, 1, (1 << 63) - 1, 1)}]}, abi.WRONG_PIN),
        ({"pins": [{"tiles": [], "at": (1, 1)}]}, abi.WRONG_PIN),
        ({"reroll": (0, 0, 2, 2)}, abi.WRONG_MAP),
        ({"drawn": [-1] * 5}, abi.WRONG_MAP),
        ({"size": (2, 1), "drawn": [-1, -2]}, abi.WRONG_MAP),
        ({"size": (2, 1), "drawn": [-1, 9999]}, abi.WRONG_MAP),
        ({"size": (2, 1), "drawn": [0, 0]}, abi.WRONG_MAP),
        ({"size": (2, 1), "drawn": [0, 0], "reroll": (1, 0, 2, 1)}, abi.WRONG_MAP),
    ],
)
def test_a_wrong_request_is_refused(village, keys, status):
    assert refusal(village.generate, **keys) == status


def test_wrong_memory_is_refused(village):
    request, space = village.request(size=(4, 4)), np.zeros(village.memory(size=(4, 4)) + 8, np.uint8)
    assert refusal(game.Run, village, request, lacking=1) == TOO_LITTLE_MEMORY
    for address, status in (None, TOO_LITTLE_MEMORY), (space.ctypes.data + 4, abi.MISALIGNED):
        assert refusal(game.call, "run_start", address, len(space) - 4, village.opened, bytes(request)) == status
    run, shifted = village.generate(size=(4, 4)), np.append(np.uint8(0), village.file)
    assert refusal(game.call, "run_tiles", run.address, space.ctypes.data, 15) == abi.WRONG_ARGUMENT
    other = ctypes.create_string_buffer(len(village.opened))
    assert refusal(game.call, "recipe_open", other, shifted.ctypes.data + 1, len(village.file)) == abi.MISALIGNED
    assert refusal(game.call, "run_memory", other, bytes(request)) == DAMAGED


def test_a_drawn_map_fixes_the_size(cli, write):
    write("plan.txt", "????????\n" * 6)
    assert "8x6, the only size" in cli("export dungeon --drawn plan.txt --size 8x6 -o plan.wlr").err
    recipe = game.Recipe(Path("plan.wlr").read_bytes())
    assert (recipe.fixed_size, recipe.width, recipe.height) == (1, 8, 6)
    assert refusal(recipe.memory, size=(9, 6)) == WRONG_SIZE


def test_a_dungeon_is_small():
    recipe = opened("dungeon")
    assert len(recipe.file) < 200_000
    assert recipe.memory(size=(64, 64)) < 16e6


class Anything(waveloom.Constraint):
    def check(self, result):
        return []


@pytest.mark.parametrize(
    ("source", "keys", "cause"),
    [
        ("maze", {"constraints": [Anything()]}, "constraint 1: Anything is written in Python"),
        ("overworld", {}, "coarse and zones"),
        (grid(YARD), {"drawn": grid(YARD), "repair": True}, "repair"),
        ("village", {"constraints": [{"kind": "place", "tiles": "tower", "at": (-1, 3)}]}, "(-1, 3) is not within"),
    ],
)
def test_what_a_game_cannot_run_is_refused_by_name(source, keys, cause):
    with pytest.raises(waveloom.BadInput, match=re.escape(cause)):
        opened(source, **keys)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("export maze -o maze.png", ".wlr"),
        ("runtime wbe -o kit", "Did you mean 'web'"),
        ("runtime c --target amiga -o kit", "unknown target"),
    ],
)
def test_a_wrong_command_writes_nothing(cli, line, cause):
    ended = cli(line)
    assert (ended.code, list(Path().iterdir())) == (2, [])
    assert cause in ended.err
