"""A world is one map, whichever part is asked for, and its rules hold across chunks."""

import itertools
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage
from tiled_files import layer, noise, tmx

import waveloom
from waveloom._api.level import plan_of
from waveloom._api.model import configured
from waveloom._grid import Box
from waveloom._world import block
from waveloom._world.background import find_backgrounds
from waveloom._world.chunks import Chunks, turn

ROWS = ["##########", "#....#####", "#.$.......", "#....##.##", "##.####.##", "##.#.....#", "...#..$..#", "##.......#"]
CAVE = np.array([list(row) for row in [*ROWS, "##.#######", "##.#######"]])
FAR = (10**12 - 37, -(10**12) - 11)


@pytest.fixture(scope="module")
def cave():
    return waveloom.load(CAVE, n=2, symmetry=8, chunk=24, seed=1)


@pytest.fixture(scope="module")
def free():
    """Anything may touch anything, so only the constraints shape it."""
    names = list(".#$")
    weights = {".": {"weight": 5}, "#": {"weight": 4}, "$": {"weight": 0.3}}
    return waveloom.load(tiles=weights, neighbors=[{"left": names, "right": names}], chunk=16, seed=1)


@pytest.mark.parametrize("chunks", [Chunks(8, 4, 2, None), Chunks(16, 2, 2, 5), Chunks(8, 2, 3, 3)])
def test_blocks_see_only_what_is_listed_and_chunks_are_final(chunks):
    def meet(first, second):
        return all(part.stop > part.start for part in first.part_in(second))

    indices = list(itertools.product(*(range(-3, 4) if endless else [0] for endless in chunks.endless)))
    for index, other in itertools.permutations(indices, 2):
        if meet(chunks.block(other), chunks.framed(index)):
            assert other in chunks.earlier(index) or turn(other) > turn(index)
        if meet(chunks.block(other), chunks.core(index)):
            assert turn(other) < turn(index)


@pytest.mark.parametrize("corner", [(-50, -41), FAR])
def test_parts_agree_whatever_the_order_workers_and_cache(cave, corner):
    with waveloom.World(cave, workers=1) as world:
        whole = world.region((*corner, 130, 110)).grid
    assert waveloom.check(cave, whole) == []
    dice = random.Random(1)
    parts = [[dice.randrange(limit) + 1 for limit in (80, 60, 49, 49)] for _ in range(12)]
    with waveloom.World(cave, workers=2) as world, ThreadPoolExecutor(3) as callers:
        world._level.schedule.capacity = 2
        found = callers.map(lambda part: world.region((corner[0] + part[0], corner[1] + part[1], *part[2:])), parts)
        for (x, y, width, height), result in zip(parts, found, strict=True):
            assert np.array_equal(result.grid, whole[y : y + height, x : x + width])
        assert len(world._level.schedule._cache) <= 2


def test_the_background_does_not_show_and_seeds_differ(cave):
    with waveloom.World(cave) as world, waveloom.World(cave, seed=2) as other:
        grid = world.region((0, 0, 144, 144)).names == "#"
        assert world.kept == 0
        assert np.mean(grid == (other.region((0, 0, 144, 144)).names == "#")) < 0.7
    for lines in grid, grid.T:  # also on the lines where blocks meet
        assert (lines[:, 24:] == lines[:, :-24]).mean(axis=1).max() < 0.9


def test_a_model_with_one_answer_keeps_its_background_at_any_period():
    with waveloom.World(np.arange(35).reshape(5, 7), n=2, chunk=16, seed=1) as world:
        grid = world.region((-20, -20, 50, 50)).grid
        assert world.kept == 1
    assert np.array_equal(grid[5:, 7:], grid[:-5, :-7])


def test_a_block_that_fails_whole_is_rewritten_in_patches(cave, monkeypatch):
    whole = block._searches
    monkeypatch.setattr(block, "_searches", lambda *given: itertools.islice(whole(*given), 1, None))
    with waveloom.World(cave, constraints=[{"kind": "connected", "tiles": [".", "$"]}]) as world:
        result = world.region((-40, -40, 120, 120))
        assert world.kept == 0
    assert waveloom.check(cave, result.grid) == []
    assert sealed(result.names != "#") == 0


def test_a_background_that_no_block_fits_is_passed_over(free):
    plan = plan_of(configured(free, {"constraints": [{"kind": "spacing", "tiles": "$", "distance": 3}]}), 1)
    first, *spares = find_backgrounds(plan)
    assert len({background.tobytes() for background in (first, *spares)}) == 3
    crowded = np.full_like(first, [tile.name for tile in free.tiles].index("$"))
    assert block.easiest_start(plan, [crowded, first])[1] is first
    assert block.easiest_start(plan, [crowded, crowded.copy()])[1] is crowded


def sealed(floor):
    labels, count = ndimage.label(floor)
    return count - np.count_nonzero(np.unique([labels[0], labels[-1], labels[:, 0], labels[:, -1]]))


@pytest.mark.parametrize("seed", range(3))
def test_connected_leaves_no_sealed_room_and_joins_near_places_nearby(free, seed):
    with waveloom.World(free, seed=seed, constraints=[{"kind": "connected", "tiles": "."}]) as world:
        floor = world.region((*FAR, 160, 160)).names == "."
    assert floor.mean() > 0.4
    assert sealed(floor) == 0
    assert np.count_nonzero(np.unique(ndimage.label(floor)[0][60:100, 60:100])) == 1


def test_a_sparse_network_with_sockets_is_connected():
    rule = {"kind": "connected", "tiles": "roads", "sockets": "road"}
    with waveloom.World("village", seed=1, chunk=32, constraints=[rule]) as world:
        result = world.region((0, 0, 96, 96))
    wide = np.zeros((96, 3, 96, 3), bool)
    for direction, (y, x) in enumerate([(1, 0), (1, 2), (0, 1), (2, 1)]):
        wide[:, y, :, x] = np.array(["road" in tile._sockets[direction] for tile in result.tiles])[result.grid]
    wide[:, 1, :, 1] = wide.any(axis=(1, 3))
    assert wide[:, 1, :, 1].mean() > 0.03
    assert sealed(wide.reshape(288, 288)) == 0


@pytest.mark.parametrize("seed", range(3))
def test_local_rules_hold_across_chunks(free, seed):
    rules = [
        {"kind": "spacing", "tiles": "$", "distance": 6},
        {"kind": "max_run", "tiles": "#", "length": 4},
        {"kind": "rooms", "tiles": ".", "min_area": 3, "max_area": 20},
        {"kind": "density", "tiles": "$", "min": 0.01, "max": 0.02},
        {"kind": "place", "tiles": "#", "region": [-2, -1, 3, 2]},
        {"kind": "place", "tiles": "$", "at": [-17, 31]},
        {"kind": "forbid", "tiles": "$", "region": [-4, -(10**14), 8, 2 * 10**14]},
    ]
    with waveloom.World(free, seed=seed, constraints=rules, chunk=48) as world:
        names = world.region((-48, -48, 96, 96)).names
    gold = np.argwhere(names == "$")
    assert min(abs(first - second).sum() for first, second in itertools.combinations(gold, 2)) >= 6
    assert not any("#####" in "".join(line) for line in [*names, *names.T])
    labels, _ = ndimage.label(names == ".")
    areas, cut = np.bincount(labels.ravel()), np.unique([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    assert areas[1:].max() <= 20
    assert np.delete(areas, [0, *cut]).min() >= 3
    assert set((names == "$").reshape(2, 48, 2, 48).sum(axis=(1, 3)).ravel()) <= set(range(24, 47))
    assert (names[47:49, 46:49] == "#").all()
    assert names[79, 31] == "$"
    assert "$" not in names[:, 44:52]


@pytest.mark.parametrize("bounds", [{"min_area": 12}, {"min_area": 4, "max_area": 9}])
def test_room_areas_hold_where_rooms_are_larger_than_the_frame(free, bounds):
    with waveloom.World(free, constraints=[{"kind": "rooms", "tiles": ".", **bounds}]) as world:
        labels, _ = ndimage.label(world.region((0, 0, 128, 128)).names == ".")
        assert world.kept == 0
    areas, cut = np.bincount(labels.ravel()), np.unique([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    assert np.delete(areas, [0, *cut]).min() >= bounds["min_area"]
    assert areas[1:].max() <= bounds.get("max_area", labels.size)


def test_a_tile_of_weight_0_is_only_where_it_is_placed():
    tiles, pairs = {"a": {}, "b": {"weight": 0}}, [{"left": "a", "right": ["a", "b"]}]
    rule = {"kind": "place", "tiles": "b", "at": [1, 1]}
    with waveloom.World(waveloom.load(tiles=tiles, neighbors=pairs), chunk=8, constraints=[rule]) as world:
        assert np.argwhere(world.region((-20, -20, 40, 40)).names == "b").tolist() == [[21, 21]]


@pytest.mark.parametrize("seed", range(4))
def test_a_tile_that_is_forbidden_everywhere_stays_out_of_the_margins(free, seed):
    rules = [{"kind": "forbid", "tiles": "$"}, {"kind": "connected", "tiles": [".", "$"]}]
    with waveloom.World(free, seed=seed, constraints=rules, preferences=[{"tiles": "$", "weight": 20}]) as world:
        names = world.region((0, 0, 96, 96)).names
    assert set(names.ravel()) == {".", "#"}
    assert sealed(names == ".") == 0


def test_a_block_that_the_network_misses_stays_as_it_is(free):
    plan = plan_of(configured(free, {"constraints": [{"kind": "connected", "tiles": "."}]}), 1)
    background = np.ones((64, 64), np.int32)
    background[0], background[:, 0] = 0, 0
    made = block.make_block(plan, background, (1, 1), None)
    assert made.kept
    assert (made.tiles == 1).all()


def test_a_background_may_need_a_border_of_weight_0():
    """It wraps only at multiples of 3, and has no map without the rock."""
    tiles = {"a": {}, "b": {}, "c": {}, "rock": {"weight": 0}}
    pairs = [{"left": left, "right": right} for left, right in ["ab", "bc", "ca", ("rock", "rock")]]
    model = waveloom.load(tiles=tiles, neighbors=[*pairs, {"top": list("abc"), "bottom": "rock"}], symmetry=1)
    rule = {"kind": "border", "tiles": "rock", "sides": "bottom"}
    with waveloom.World(model, height=2, chunk=8, constraints=[rule], seed=1) as world:
        top, bottom = world.region((-9, 0, 30, 2)).names
    assert "".join(top) in "abc" * 11
    assert set(bottom) == {"rock"}


def test_a_chunk_holds_two_windows():
    with pytest.raises(waveloom.BadInput, match="chunks of 16"):
        waveloom.World(CAVE, n=5, chunk=8)


@pytest.mark.parametrize("place", [{"at": [0, 6]}, {"at": [0, -1]}, {"region": [0, 4, 2, 3]}])
def test_a_place_beyond_the_height_is_refused(free, place):
    with pytest.raises(waveloom.BadInput, match=r"constraint 1, place.*\n.*y runs only from 0 to 5"):
        waveloom.World(free, height=6, constraints=[{"kind": "place", "tiles": "$", **place}])


def test_a_closed_world_says_so(free):
    with waveloom.World(free) as world:
        world.region((0, 0, 4, 4))
    for x in 0, 1000:
        with pytest.raises(waveloom.BadInput, match="closed"):
            world.region((x, 0, 4, 4))


def test_a_3d_world_has_ground_and_sky():
    rules = [
        {"kind": "border", "tiles": "ground", "sides": "bottom"},
        {"kind": "border", "tiles": "sky", "sides": "top"},
    ]
    with waveloom.World("town", constraints=rules, chunk=8, height=5, seed=1) as world:
        whole = world.region((-9, -9, 30, 20)).grid
        assert np.array_equal(world.region((0, 1, 2, 5, 4, 3)).grid, whole[2:5, 10:14, 9:14])
        with pytest.raises(waveloom.BadInput, match="z runs only from 0 to 4"):
            world.region((0, 0, 3, 4, 4, 3))
    assert waveloom.check("town", whole, constraints=rules) == []


def test_a_world_with_ground_is_a_strip():
    with waveloom.World("blossom", height=24, chunk=32, seed=1) as world:
        assert waveloom.check("blossom", world.region((-70, 0, 150, 24)).grid, periodic=False) == []


@pytest.mark.parametrize("kind", ["hexagonal", "staggered"])
@pytest.mark.parametrize("axis", "xy")
def test_a_region_of_hexagons_may_begin_on_any_line(write, kind, axis):
    write("land.png", noise(16, 16))
    cells = np.array([[1, 1, 1, 1], [1, 2, 3, 1], [1, 1, 1, 1], [1, 1, 4, 1]])
    source = write("in.tmx", tmx(layer(cells), orientation=kind, staggeraxis=axis, staggerindex="odd", hexsidelength=4))
    with waveloom.World(source, chunk=16, seed=1) as world:
        even, odd = world.region((-20, -20, 50, 50)), world.region((-19, -19, 40, 40))
    assert waveloom.check(source, even.grid) == []
    assert np.array_equal(odd.grid, even.grid[1:41, 1:41])
    odd.save("odd.tmx")
    assert 'staggerindex="even"' in Path("odd.tmx").read_text()
    assert waveloom.check(source, "odd.tmx") == []


EDGED = [
    {"kind": "border", "tiles": "#"},
    {"kind": "count", "tiles": "$", "max": 3},
    {"kind": "density", "tiles": "$", "max": 0.5, "region": [0, 0, 4, 4]},
    {"kind": "mirror"},
    {"kind": "connected", "tiles": ".", "loops": False},
    {"kind": "rooms", "tiles": ".", "min_count": 2},
    {"kind": "path", "from": "$", "to": "$", "through": "."},
]


def test_rules_that_need_edges_are_refused_by_name(free):
    with pytest.raises(waveloom.BadInput) as refusal:
        waveloom.World(free, constraints=EDGED, preferences=[{"tiles": ".", "weight": [1, 2], "along": "x"}])
    for number, rule in enumerate(EDGED, 1):
        assert f"constraint {number}, {rule['kind']}" in str(refusal.value)
    assert "preference 1" in str(refusal.value)


def test_a_model_without_a_background_is_explained():
    sample = np.arange(400).reshape(20, 20)
    with pytest.raises(waveloom.GaveUp, match=r"background that wraps.*periodic_input=True"):
        waveloom.World(sample, n=2, periodic_input=False, chunk=16)
    with pytest.raises(waveloom.Impossible, match="no endless world"):
        waveloom.World(sample, n=2, periodic_input=False, chunk=64)


def test_a_pin_that_cannot_be_kept_is_named_with_its_place(free):
    rules = [{"kind": "place", "tiles": "$", "region": [*FAR, 2, 1]}, {"kind": "spacing", "tiles": "$", "distance": 3}]
    with waveloom.World(free, constraints=rules) as world:
        with pytest.raises(waveloom.GaveUp, match="chunk at") as failure:
            world.region((*FAR, 4, 4))
        assert world.region((0, 0, 4, 4)).grid.shape == (4, 4)
    assert failure.value.constraints == (0, 1)
    assert np.abs(np.subtract(failure.value.position, FAR)).max() < 3
    assert failure.value.image().width > 16


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "--region"),
        ("--region=0,0,0,4", "not a region"),
        ("--region=0,0,4", "not a region"),
        ("--region=0,0,0,4,4,4", "2D"),
        ("--region=0,0,9000,9000", "stream it"),
        (f"--region={10**16},0,4,4", "less than"),
        ("--region=0,0,4,4 --chunk 12", "multiple of 8"),
        ("--region=0,0,4,4 -o a.gif", "no animation"),
    ],
)
def test_bad_input(room, cli, words, cause):
    ended = cli(f"world room.txt -n 2 {words}")
    assert ended.code == 2
    assert cause in ended.err


def test_boxes_against_sets():
    def cells(box):
        return set(itertools.product(*(range(first, first + length) for first, length in zip(*box, strict=True))))

    dice = random.Random(1)
    for _ in range(200):
        one, other = (
            Box((dice.randint(-4, 4), dice.randint(-4, 4)), (dice.randint(1, 6), dice.randint(1, 6))) for _ in "ab"
        )
        marked = np.zeros(other.shape, bool)
        marked[one.part_in(other)] = True
        assert {tuple(at) for at in np.argwhere(marked) + other.corner} == cells(one) & cells(other)
        assert other.holds(one) == (cells(one) <= cells(other))
        assert sorted(cell for piece in one.pieces((2, 3)) for cell in cells(piece)) == sorted(cells(one))
