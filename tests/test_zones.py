"""A coarse map decides what each part of a finer one may use."""

import numpy as np
import pytest
from scipy import ndimage

import waveloom

ORDER = ["sea", "sand", "grass", "tree"]
SHORE = {
    "tiles": {name: {} for name in ORDER},
    "neighbors": [{"left": ORDER[first : first + 2], "right": ORDER[first : first + 2]} for first in range(3)],
}
ZONES = [{"where": "~", "tiles": "sea"}, {"where": ".", "tiles": ["grass", "tree"]}]
SKETCH = np.array([list(row) for row in ["~~~~", "~..~", "~.~~", "~~~~"]])


def shore(**more):
    return waveloom.load(**SHORE, **{"coarse": SKETCH, "zones": ZONES, "zoom": 10, "seed": 1} | more)


def region(model, box):
    with waveloom.World(model, chunk=32) as world:
        return world.region(box)


@pytest.mark.parametrize("endless", [False, True])
def test_without_warp_zones_are_the_coarse_cells_less_the_blend(endless):
    model = shore(warp=0, blend=1)
    names = (region(model, (0, 0, 40, 40)) if endless else waveloom.generate(model)).names
    land = (SKETCH == ".").repeat(10, 0).repeat(10, 1)
    assert np.isin(names[ndimage.binary_erosion(land, np.ones((3, 3)))], ["grass", "tree"]).all()
    assert (names[~ndimage.binary_dilation(land, np.ones((3, 3)))] == "sea").all()
    assert waveloom.check(waveloom.load(**SHORE), names) == []


def test_borders_wander_but_stay_near_and_a_drawn_edge_goes_on():
    names = region(shore(warp=0.5), (-60, -60, 160, 160)).names
    straight = np.pad((SKETCH == ".").repeat(10, 0).repeat(10, 1), 60)
    land = names != "sea"
    assert 15 < (land != straight).sum() < 200
    assert not land[~ndimage.binary_dilation(straight, np.ones((3, 3)), 7)].any()
    assert len({row.argmax() for row in land[72:88]}) > 1


def test_weights_differ_between_zones():
    zones = [
        {"where": "~", "tiles": ["grass", "tree"], "weights": {"tree": 0.05}},
        {"where": ".", "weights": {"tree": 20}},
    ]
    trees = waveloom.generate(shore(zones=zones, warp=0)).names == "tree"
    assert trees[:10].mean() < 0.15 < 0.7 < trees[10:20, 10:30].mean()


def test_zones_choose_samples_even_of_the_same_tiles(write):
    write("rows.txt", "......\n.####.\n......\n......\n")
    write("dots.txt", "....\n.#..\n....\n....\n")
    zones = [{"where": "~", "samples": "rows.txt"}, {"where": ".", "samples": "dots.txt"}]
    model = waveloom.load(["rows.txt", "dots.txt"], coarse=np.array([["~", "."]]), zones=zones, zoom=40, warp=0, seed=1)
    for result in waveloom.generate(model), region(model, (0, 0, 80, 40)):
        left, right = ("|".join(map("".join, half)) for half in (result.names[:, :36], result.names[:, 44:]))
        assert ("##" in left, ".#." in left, "##" in right, ".#." in right) == (True, False, False, True)


def test_three_levels_make_one_world_from_any_side():
    with waveloom.World("overworld", seed=3, chunk=32) as world:
        whole = world.region((10**12, -70, 150, 120))
    with waveloom.World("overworld", seed=3, chunk=32, workers=1) as world:
        assert np.array_equal(world.region((10**12 + 90, 0, 60, 50)).grid, whole.grid[70:, 90:])
    assert {"sea", "grass", "pine"} <= set(whole.names.ravel())
    assert waveloom.check("overworld", whole.grid) == []


def test_a_coarse_map_keeps_its_own_constraints():
    names = list("~.")
    coarse = {"tiles": {name: {} for name in names}, "neighbors": [{"left": names, "right": names}]}
    coarse["constraints"] = [{"kind": "border", "tiles": "~"}, {"kind": "count", "tiles": ".", "min": 1, "max": 1}]
    land = waveloom.generate(shore(coarse=coarse, warp=0, blend=1), size=(60, 50)).names != "sea"
    assert 64 <= land.sum() <= 144
    coarse["constraints"][1] |= {"min": 99, "max": 99}
    with pytest.raises(waveloom.Impossible, match="The coarse map failed"):
        waveloom.generate(shore(coarse=coarse), size=(60, 50))


def test_check_judges_zones_with_the_seed():
    model = shore()
    assert waveloom.check(model, waveloom.generate(model).grid) == []
    assert "is not of zone 2" in waveloom.check(model, np.full((40, 40), "sea"))[0].message


def test_a_border_without_room_says_so():
    with pytest.raises(waveloom.Impossible, match="larger `blend`"):
        waveloom.generate(shore(blend=0))
    with pytest.raises(waveloom.GaveUp, match="larger `blend`"):
        region(shore(blend=0), (0, 0, 40, 40))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"zones": []}, "Give both"),
        ({"zones": [{"where": "x"}]}, "zones.1.where: unknown"),
        ({"zones": [{"where": "~", "tiles": "see"}]}, "zones.1: unknown tile or tag 'see'"),
        ({"zones": [{"where": "~", "samples": "a.txt"}]}, "no samples"),
        ({"coarse": np.zeros((2, 2, 2), int)}, "3D"),
    ],
)
def test_bad_zones(change, cause):
    with pytest.raises(waveloom.BadInput, match=cause):
        waveloom.generate(shore(**change))


def test_a_recipe_cannot_be_its_own_coarse_map(room, write):
    with pytest.raises(waveloom.BadInput, match="its own coarse map"):
        waveloom.load(write("loop.toml", 'source = "room.txt"\ncoarse = "loop.toml"'))


def test_a_drawn_tile_that_its_zone_lacks_gets_a_transition():
    drawn = np.full((40, 40), -1)
    drawn[4, 4] = ORDER.index("tree")
    names = waveloom.generate(shore(warp=0, blend=1), drawn=drawn).names
    assert names[4, 4] == "tree"
    names[2:7, 2:7] = "sea"
    assert (names[:9] == "sea").all()
