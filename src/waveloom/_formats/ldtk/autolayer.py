"""Runs a layer's auto-tiling rules, since neither the editor nor a game does so on loading a level."""

import functools
import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .project import Project
from .schema import Layer, LayerDef, Rule, RuleGroup, Tileset

Values = NDArray[np.int32]
Cells = NDArray[np.bool_]

_ANYTHING = 1_000_001
_GROUP = 1000  # group g is written (g + 1) * 1000
_OUTSIDE = -1


class Placed(NamedTuple):
    x: int  # in pixels
    y: int
    tile: int
    flips: int
    cell: int
    rule: int | None = None
    alpha: float = 1


def auto_tiles(
    project: Project, layer: Layer, values: Values, source: LayerDef, free: Cells, seed: int
) -> Iterator[Placed]:
    """Rule by rule. `values` is the IntGrid that the rules look at, and `free` is where they may draw."""
    definition, tileset = project.definitions[layer.layer_def_uid], project.sheets[layer.tileset].tileset
    free, is_opaque = free.copy(), functools.cache(project.sheets[layer.tileset].is_opaque)
    for rule in _active_rules(project, layer):
        if not (choices := _choices(rule)):
            continue
        may_hide = rule.alpha == 1 and not rule.has_offset
        # Raw bits are the same in every NumPy release, unlike its distributions.
        dice = np.random.PCG64([seed, rule.uid]).random_raw((4, *values.shape)) >> np.uint64(33)
        allowed = free & _in_step(rule, values.shape) & (dice[0] < rule.chance * 2**31)
        if rule.perlin_active:
            allowed &= _patches(rule, values.shape, seed)
        for flips in range(4):
            if (flips & 1 and not rule.flip_x) or (flips & 2 and not rule.flip_y):
                continue
            matched = allowed & _matches(rule, values, source, flips)
            if rule.break_on_match:
                allowed &= ~matched
                free &= ~matched
            for row, column in np.argwhere(matched).tolist():
                pick, across, down = dice[1:, row, column].tolist()
                x = rule.tile_x_offset + _between(rule.tile_random_x_min, rule.tile_random_x_max, across)
                y = rule.tile_y_offset + _between(rule.tile_random_y_min, rule.tile_random_y_max, down)
                tiles = choices[pick % len(choices)]
                if may_hide and any(map(is_opaque, tiles)):
                    free[row, column] = False  # even if the opaque part of a stamp lies on another cell
                for tile, right, below in _stamp(rule, tiles, tileset, definition, layer.side):
                    left = column * layer.side + (x + right) * (-1 if flips & 1 else 1)
                    top = row * layer.side + (y + below) * (-1 if flips & 2 else 1)
                    yield Placed(left, top, tile, flips, row * values.shape[1] + column, rule.uid, rule.alpha)


def in_display_order(placed: Iterable[Placed]) -> list[Placed]:
    """The last rule lies lowest. Each rule's tiles go cell by cell, so near stamps cover far ones."""
    by_rule = [sorted(tiles, key=lambda tile: tile.cell) for _, tiles in itertools.groupby(placed, lambda t: t.rule)]
    return [tile for tiles in reversed(by_rule) for tile in tiles]


def _active_rules(project: Project, layer: Layer) -> Iterator[Rule]:
    definition = project.definitions[layer.layer_def_uid]
    biomes = None
    for field in project.level.field_instances:
        if field.def_uid == definition.biome_field_uid:
            biomes = field.value if isinstance(field.value, list) else [field.value]
    for group in definition.auto_rule_groups:
        if _applies(group, layer, biomes):
            yield from (rule for rule in group.rules if rule.active)


def _applies(group: RuleGroup, layer: Layer, biomes: list[object] | None) -> bool:
    """Where the level has a biome field, it overrules the switch of an optional group."""
    if group.active and group.required_biome_values and biomes is not None:
        found = [biome in biomes for biome in group.required_biome_values]
        return all(found) if group.biome_requirement_mode else any(found)
    return (group.active and not group.is_optional) or group.uid in layer.optional_rules


def _choices(rule: Rule) -> list[list[int]]:
    """The sets of tiles that a match picks from. An empty one draws nothing, but is still a match."""
    if rule.tile_ids is None:
        choices = rule.tile_rects_ids or []
    elif rule.tile_mode == "Stamp":
        choices = [rule.tile_ids]
    else:
        choices = [[tile] for tile in rule.tile_ids]
    return [[tile for tile in choice if tile is not None] for choice in choices]


def _between(low: int, high: int, die: int) -> int:
    return min(low, high) + die % (abs(high - low) + 1)


def _in_step(rule: Rule, shape: tuple[int, ...]) -> Cells:
    y, x = np.indices(shape, sparse=True)
    across = x + y // rule.y_modulo % 2 if rule.checker == "Horizontal" else x - rule.x_offset
    down = y + x // rule.x_modulo % 2 if rule.checker == "Vertical" else y - rule.y_offset
    cells: Cells = (across % rule.x_modulo == 0) & (down % rule.y_modulo == 0)
    return cells


def _patches(rule: Rule, shape: tuple[int, ...], seed: int) -> Cells:
    """Half of the map, in blobs as large as those of LDtk's Perlin filter. Rules with one seed share them."""
    scale = min(1.0, rule.perlin_scale)
    knots = [int(length * scale) + 2 for length in shape]
    bits = np.random.PCG64([seed, abs(int(rule.perlin_seed)), 1]).random_raw(knots)
    noise = (bits >> np.uint64(33)).astype(float)
    for length in shape:
        part, whole = np.modf(np.arange(length) * scale)
        before, part = whole.astype(int), part[:, None]
        noise = (noise[before] * (1 - part) + noise[before + 1] * part).T
    return noise >= 2**30


def _matches(rule: Rule, values: Values, source: LayerDef, flips: int) -> Cells:
    outside = _OUTSIDE if rule.out_of_bounds_value is None else rule.out_of_bounds_value
    padded, (height, width) = np.pad(values, rule.size // 2, constant_values=outside), values.shape
    pattern = np.reshape(rule.pattern, (rule.size, rule.size))[:: -1 if flips & 2 else 1, :: -1 if flips & 1 else 1]
    matched = np.ones(values.shape, bool)
    for y, x in np.argwhere(pattern).tolist():
        seen, wanted = padded[y : y + height, x : x + width], abs(pattern[y, x])
        if wanted == _ANYTHING:
            found = seen != 0
        elif wanted >= _GROUP:
            found = np.isin(seen, [v.value for v in source.int_grid_values if v.group_uid == wanted // _GROUP - 1])
        else:
            found = seen == wanted
        matched &= (found == (pattern[y, x] > 0)) & (seen != _OUTSIDE)
    return matched


def _stamp(rule: Rule, tiles: list[int], tileset: Tileset, layer: LayerDef, side: int) -> list[tuple[int, int, int]]:
    """Each tile with its distance in pixels from the cell that matched."""
    if rule.tile_mode != "Stamp" or not tiles:
        return [(tile, 0, 0) for tile in tiles]
    pivots = (rule.pivot_x, layer.tile_pivot_x), (rule.pivot_y, layer.tile_pivot_y)
    offsets = []
    for places, (pivot, shift) in zip(zip(*map(tileset.place, tiles), strict=True), pivots, strict=True):
        first, last = min(places), max(places)
        offsets.append([int((place - first - pivot * (last - first) + shift) * side) for place in places])
    return list(zip(tiles, offsets[0], offsets[1], strict=True))
