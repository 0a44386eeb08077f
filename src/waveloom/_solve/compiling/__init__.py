"""From rules, constraints and preferences to a compiled recipe."""

import functools
from typing import Any

import numpy as np

from ..._abi import recipe as abi
from ..._constraints.base import Rule
from ..._constraints.custom import Constraint
from ..._constraints.lowering import Lowering
from ..._constraints.placing import Pin
from ..._constraints.prefabs import Prefab
from ..._grid import Grid
from ..._model.rules import Rules
from ..problem import Problem
from ..strategy import Strategy
from .mix import area_of, mix_sections
from .preferences import preference_sections
from .rules import rule_sections, weight_sections

_ORDERS = {"auto": abi.AUTO_ORDER, "entropy": abi.ENTROPY, "fewest": abi.FEWEST, "scanline": abi.SCANLINE}
_RECOVERIES = {"auto": abi.AUTO_RECOVERY, "backtrack": abi.BACKTRACK, "restart": abi.RESTART}


def compiled(problem: Problem, strategy: Strategy) -> bytes:
    """It does not depend on the size of the problem's map, or on what is drawn there."""
    if problem.constraints or problem.preferences or problem.zoning or problem.doubled:
        return _compile(problem, strategy)
    return _compile_plain(problem.rules, problem.sites.wraps, problem.sites.stagger, strategy)


@functools.lru_cache(maxsize=8)
def _compile_plain(rules: Rules, wraps: tuple[bool, ...], stagger: Any, strategy: Strategy) -> bytes:
    """For a small map, compiling would cost a good part of the search."""
    return _compile(Problem(rules, Grid((rules.n,) * rules.dimensions, wraps, stagger)), strategy)


def _compile(problem: Problem, strategy: Strategy) -> bytes:
    rules, lowering = problem.rules, Lowering(problem.rules)
    for number, rule in enumerate(problem.constraints):
        lowering.constraint, lowering.is_scoped, lowering.is_waived = (
            number,
            number in problem.scopes,
            number in problem.waived,
        )
        if isinstance(rule, Pin | Prefab) or (isinstance(rule, Rule) and not lowering.is_waived):
            with problem.reading(number):
                rule.lower(lowering)
    sections = {
        "settings": [_settings(problem, strategy)],
        **rule_sections(problem.linked_rules),
        **weight_sections(rules, strategy.rarity),
        **_link_sections(problem),
        **_zone_sections(problem, lowering),
        **preference_sections(problem, lowering),
        **(mix_sections(rules) if strategy.resemble else {}),
    }
    if rules.cut is not None:
        spare = len(rules.tiles) - rules.cut.shape[1]  # tiles that only a drawing has
        sections["uncut"] = [lowering.tile_set(~np.pad(tiles, (0, spare))) for tiles in rules.cut]
    return abi.pack(**sections, **lowering.sections())


def _settings(problem: Problem, strategy: Strategy) -> abi.Settings:
    rules, stagger = problem.rules, problem.sites.stagger
    return abi.Settings(
        dimensions=rules.dimensions,
        n=rules.n,
        tiles=len(rules.tiles),
        lattice=abi.SQUARE if not stagger else abi.STAGGERED_COLUMNS if stagger.columns else abi.STAGGERED_ROWS,
        odd=stagger and stagger.odd,
        hexagonal=stagger and stagger.hexagonal,
        wraps=sum(wraps << axis for axis, wraps in enumerate(problem.sites.wraps[::-1])),
        order=_ORDERS[strategy.order],
        recovery=_RECOVERIES[strategy.recovery],
        noise=strategy.noise,
        budget=strategy.budget,
        resemble=strategy.resemble,
        area=area_of(rules.own),
        constrained=bool(problem.constraints),
        hooked=bool(problem.each(Constraint)),
    )


def _link_sections(problem: Problem) -> dict[str, Any]:
    rules, axes = problem.rules, (*problem.mirror_axes, *problem.doubled)
    mirrors = [number < len(problem.mirror_axes) for number in range(len(axes))]
    links = [abi.Link(axis=rules.dimensions - 1 - axis, mirrors=one) for axis, one in zip(axes, mirrors, strict=True)]
    return {"links": links, "images": [rules.mirror_images(axis) for axis in axes]}


def _zone_sections(problem: Problem, lowering: Lowering) -> dict[str, Any]:
    zones, patterns = [], []
    for number, zone in enumerate(problem.zoning.zones if problem.zoning else ()):
        with problem.reading(number, "zones"):
            zones.append(abi.Zone(tiles=lowering.tile_set(zone.permitted(problem))))
            patterns.append(zone.patterns(problem))
    return {"zones": zones, "zone_patterns": patterns}
