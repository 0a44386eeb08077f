"""No wrong map and no false proof, whatever is combined. benchmarks/soak.py runs many more."""

import collections

import numpy as np
import pytest
from test_constraints import KINDS
from tiny_jobs import GRIDS, judge

import waveloom


def test_every_combination_agrees_with_brute_force():
    outcomes = collections.Counter((seed // 10 % len(GRIDS), judge(seed)) for seed in range(1500))
    assert min(outcomes[grid, status] for grid in range(len(GRIDS)) for status in ("solved", "impossible")) > 30
    assert not any(status == "gave_up" for _, status in outcomes)


def test_a_mirror_under_a_mask_is_no_proof_but_another_clash_is():
    model = waveloom.load(np.array([list("ab"), list("bb")]), n=2, symmetry=1, periodic_input=False)
    keys, mirror = {"size": (2, 2), "mask": np.array([[False, False], [True, True]])}, {"kind": "mirror"}
    symmetric = waveloom.generate(model, **keys).names
    assert waveloom.check(model, symmetric, constraints=[mirror], mask=keys["mask"]) == []
    with pytest.raises(waveloom.GaveUp, match="the mirror holds under its edge"):
        waveloom.generate(model, constraints=[mirror], **keys)
    with pytest.raises(waveloom.Impossible) as failure:
        waveloom.generate(model, constraints=[mirror, {"kind": "count", "tiles": "a", "min": 9}], **keys)
    assert failure.value.constraints == (1,)


def test_a_mask_makes_a_border_across_the_seam_of_wrapping_hexagons():
    assert judge(25634, KINDS[:12]) == "impossible"


@pytest.mark.parametrize(("count", "size"), [(3, (3, 3)), (3, (5, 2)), (7, (7, 7)), (29, (10, 10))])
def test_an_exact_share_is_possible(count, size):
    model, share = (
        waveloom.load(np.array([list("aabb"), list("abba"), list("aabb")]), model="adjacent"),
        count / np.prod(size),
    )
    rule = {"kind": "density", "tiles": "a", "min": share, "max": share}
    assert (waveloom.generate(model, size=size, constraints=[rule]).names == "a").sum() == count
