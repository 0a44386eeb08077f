"""Tiny random rule sets, and every map that they allow."""

import itertools

import numpy as np

import waveloom

NAMES = "abcde"
SIDES = {2: [("left", "right"), ("top", "bottom")], 3: [("left", "right"), ("back", "front"), ("bottom", "top")]}


def random_rules(random, tiles, dimensions, share):
    """`follows[axis, a, b]`, in which each tile takes part."""
    follows = random.random((dimensions, tiles, tiles)) < share
    follows[0, np.arange(tiles), random.permutation(tiles)] = True
    return follows


def model_of(follows, spare=0, **options):
    names = NAMES[: follows.shape[1]]
    neighbors = [
        dict(zip(SIDES[len(follows)][axis], (names[first], names[second]), strict=True))
        for axis, first, second in np.argwhere(follows)
    ]
    if len(follows) == 3:  # a side that only 3D has makes the tile set 3D
        neighbors.append({"back": [], "front": []})
    sockets = {side: "none" for sides in SIDES[len(follows)] for side in sides}
    unused = {f"spare{number}": {"weight": 0, "sockets": sockets, "shape": "X"} for number in range(spare)}
    return waveloom.load(tiles={name: {} for name in names} | unused, neighbors=neighbors, symmetry=1, **options)


def all_maps(follows, size, periodic):
    """[maps, (z,) y, x], grown a cell at a time."""
    shape, maps = size[::-1], np.zeros((1, 0), np.int8)
    tiles = np.arange(follows.shape[1], dtype=np.int8)
    for cell, at in enumerate(itertools.product(*map(range, shape))):
        maps = np.column_stack([maps.repeat(len(tiles), axis=0), np.tile(tiles, len(maps))])
        for axis, table in enumerate(follows):
            along, length, stride = at[-1 - axis], size[axis], int(np.prod(size[:axis]))
            if along:
                maps = maps[table[maps[:, cell - stride], maps[:, cell]]]
            if periodic and along == length - 1:
                maps = maps[table[maps[:, cell], maps[:, cell - along * stride]]]
    return maps.reshape(-1, *shape)
