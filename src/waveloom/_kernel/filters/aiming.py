"""Demands that would mend a level. Each function follows an exploration, and asks for one of a few things at random."""

from ..._abi.recipe import NONE, Path
from ..._abi.structs import U32, Array
from ..random import below, one_in
from ..views import IN, OUT, is_in, may_be_in
from .design import ANYTHING, Design, demand, pick_swappable
from .flood import NO_SITE, add, begin, reached, widen
from .player import NO_STATE, explore, is_shut, is_touched, may_be_held, site_of, states_reached, step_along

_LONGEST_LEG = 6  # of a move that is demanded
_MOVES_TRIED = 24


def misses_by(rule: Path, length: int) -> int:
    return max(0, rule.shortest - length, length - rule.longest)


def aim_at_start(design: Design) -> None:
    """No start can be stood on."""
    rule, chosen, count = design.player.rule, 0, 0
    for site in range(design.player.sites):
        if may_be_in(design.views, rule.starts, site):
            count += 1
            if one_in(design.random, count):
                chosen = site
    demand(design, rule.passable, chosen, ANYTHING)
    if not one_in(design.random, 4):
        demand(design, rule.starts, chosen, IN)
        _demand_hold(design, chosen)


def aim_at_target(design: Design, view: int, target: int) -> None:
    """A goal, a pickup or a key is out of reach. Mostly the level grows towards it, and sometimes it moves."""
    rule, random = design.player.rule, design.random
    design.verdict.spot = target
    is_pinned = design.recipe.views[view].box.width > 0
    if not is_pinned and one_in(random, 2 if len(design.player.locks) else 8):
        demand(design, view, target, OUT)
        if view != rule.pickups or one_in(random, 2):
            demand(design, view, pick_swappable(design, _list_touched(design, design.player.number), view, IN), IN)
        return
    origin = _place_near(design, target)
    if origin == NO_SITE:
        demand(design, view, target, ANYTHING)
    else:
        _demand_move(design, origin)


def _place_near(design: Design, target: int) -> int:
    """One of the nearest sites where the player stands. Leaves a flood from the target that reaches past it."""
    player, flood, first = design.player, design.flood, 0
    skipped, found = below(design.random, 2 << below(design.random, 6)), NO_SITE
    begin(flood)
    add(flood, target, NO_SITE)
    while first < flood.size and skipped >= 0:
        first = widen(flood, first)
        for site in flood.queue[first : flood.size]:
            if skipped >= 0 and is_touched(player, site) and may_be_held(player, site):
                found, skipped = site, skipped - 1
    return found


def _demand_move(design: Design, origin: int) -> None:
    """All that one move needs, which ends nearer to where the flood began, and on a site that is new to the player."""
    player, flood, verdict = design.player, design.flood, design.verdict
    for _ in range(_MOVES_TRIED):
        verdict.demanded = 0
        end = _demand_any_move(design, origin)
        is_nearer = end != NO_SITE and flood.marks[end] == flood.number and flood.steps[end] < flood.steps[origin]
        if is_nearer and not (is_touched(player, end) and may_be_held(player, end)):
            _demand_hold(design, end)
            return
    verdict.demanded = 0
    demand(design, player.rule.passable, origin, ANYTHING)


def _demand_any_move(design: Design, site: int) -> int:
    """Returns where it ends, if that is on the map."""
    player, random = design.player, design.random
    move = player.moves[below(random, len(player.moves))]
    for leg in design.recipe.legs[move.first_leg :][: move.legs]:
        for _ in range(leg.least + below(random, min(leg.most - leg.least, _LONGEST_LEG) + 1)):
            site = step_along(player, leg, site)
            if site == player.sites:
                return NO_SITE
            if leg.view != NONE:
                demand(design, leg.view, site, IN)
            for number in range(len(player.locks)):
                if leg.touches and is_shut(player, site, ~(1 << number)):
                    demand(design, player.locks[number].doors, site, OUT)
    return site


def _demand_hold(design: Design, site: int) -> None:
    player, rule = design.player, design.player.rule
    if rule.floors == NONE:
        return
    under = player.neighbours[site, rule.down]
    if rule.holds != NONE and (under == player.sites or one_in(design.random, 2)):
        demand(design, rule.holds, site, IN)
    elif under != player.sites:
        demand(design, rule.floors, under, IN)


def _list_touched(design: Design, number: int) -> Array[U32]:
    """The sites that were last touched by that exploration."""
    begin(design.flood)
    for site in range(design.player.sites):
        if design.player.touched[site] == number:
            add(design.flood, site, NO_SITE)
    return reached(design.flood)


def aim_at_trap(design: Design, state: int) -> None:
    """Fills the pit, or gives it a way out."""
    player, flood, site = design.player, design.flood, site_of(design.player, state)
    design.verdict.spot = site
    if not one_in(design.random, 3):
        demand(design, player.rule.passable, site, OUT if one_in(design.random, 2) else ANYTHING)
        return
    begin(flood)
    for other in states_reached(player):
        if player.marks[other] == player.number:
            add(flood, site_of(player, other), NO_SITE)
    first = 0
    while first < flood.size and flood.marks[site] != flood.number:
        first = widen(flood, first)
    _demand_move(design, site)


def aim_at_lock(design: Design, number: int, guarded: int, site: int) -> None:
    """What a lock should guard was touched without its key. Moves that behind the door, or the door before it."""
    player, random, doors = design.player, design.random, design.player.locks[number].doors
    design.verdict.spot = site
    if one_in(random, 2):
        route = _list_route(design, site)
        demand(design, doors, pick_swappable(design, route, doors, IN), IN)
        if not one_in(random, 4):
            _demand_one_fewer(design, doors)
        return
    explore(player, player.rule.starts, 0)
    explore(player, player.rule.starts, 1 << number)
    places = _list_touched(design, player.number - 1)
    if not len(places) or one_in(random, 3):
        places = _list_touched(design, player.number)
    demand(design, guarded, site, OUT)
    demand(design, guarded, pick_swappable(design, places, guarded, IN), IN)


def _list_route(design: Design, site: int) -> Array[U32]:
    """The sites where the player stood on the way to a touched one, or to the last one reached."""
    player, last = design.player, design.player.queue[design.player.size - 1]
    for state in states_reached(player):
        if site_of(player, state) == site:
            last = state
            break
    begin(design.flood)
    while last != NO_STATE:
        add(design.flood, site_of(player, last), NO_SITE)
        last = player.parents[last]
    return reached(design.flood)


def _demand_one_fewer(design: Design, view: int) -> None:
    chosen, count = 0, 0
    for site in range(design.player.sites):
        if is_in(design.views, view, site):
            count += 1
            if one_in(design.random, count):
                chosen = site
    if count:
        demand(design, view, chosen, OUT)


def aim_at_length(design: Design, goals: int, goal: int) -> None:
    """Moves the goal to a better distance, or changes the route."""
    player, rule, length = design.player, design.player.rule, design.player.steps[goal]
    begin(design.flood)
    for state in states_reached(player):
        if misses_by(rule, player.steps[state]) < misses_by(rule, length):
            add(design.flood, site_of(player, state), NO_SITE)
    if design.flood.size and design.recipe.views[goals].box.width == 0 and not one_in(design.random, 2):
        demand(design, goals, site_of(player, goal), OUT)
        demand(design, goals, pick_swappable(design, reached(design.flood), goals, IN), IN)
        return
    for _ in range(below(design.random, length + 1)):
        goal = player.parents[goal]
    demand(design, rule.passable, site_of(player, goal), OUT if length < rule.shortest else ANYTHING)
