"""What is wrong with a level for its player. `aiming` says what would mend each fault."""

from ..._abi.job import KEY_OUT_OF_REACH, LOCK_SKIPPED, NO_ROUTE, NO_START, PICKUP_OUT_OF_REACH, TRAP
from ..._abi.recipe import NONE, UNLIMITED, Path
from ..random import one_in
from ..views import is_in, may_be_in
from .aiming import aim_at_length, aim_at_lock, aim_at_start, aim_at_target, aim_at_trap, misses_by
from .design import Design
from .flood import NO_SITE, add, begin, widen
from .player import NO_STATE, Player, explore, is_touched, mark_ways_out, play_by, site_of, states_reached

# Each kind of fault is worse than any number of those before it.
_SKIPS, _TRAPS, _OUT_OF_REACH, _NO_START = (rank * UNLIMITED for rank in range(1, 5))


def judge_path(design: Design, index: int, finished: bool) -> int:
    rule, player = design.recipe.paths[index], design.player
    play_by(player, rule)
    explore(player, rule.starts, 0)
    if not player.size:
        design.verdict.reason = NO_START
        aim_at_start(design)
        return _NO_START
    goal = nearest(player, rule.goals)
    fault = _judge_reach(design, rule, lacks_goal=rule.goals != NONE and goal == NO_STATE)
    if fault:
        return _OUT_OF_REACH + fault
    length = 0 if goal == NO_STATE else player.steps[goal]
    if finished and not rule.traps_allowed:
        fault = _judge_traps(design)
        if fault:
            return _TRAPS + fault
    if finished and rule.is_ordered:
        fault = _judge_order(design, rule)
        if fault:
            return _SKIPS + fault
    fault = misses_by(rule, length) if finished or length > rule.longest else 0
    if fault and rule.is_reversible and not one_in(design.random, 2):
        explore(player, rule.goals, 0)
        start = nearest(player, rule.starts)
        if start != NO_STATE:  # which only a damaged recipe lacks
            aim_at_length(design, rule.starts, start)
            return fault
    if fault:
        explore(player, rule.starts, 0)
        aim_at_length(design, rule.goals, nearest(player, rule.goals))
    return fault


def nearest(player: Player, view: int) -> int:
    """The first state reached whose site may be in a view."""
    if view != NONE:
        for state in states_reached(player):
            if may_be_in(player.views, view, site_of(player, state)):
                return state
    return NO_STATE


def _touches(player: Player, view: int) -> int:
    """A touched site that may be in a view."""
    for site in range(player.sites):
        if is_touched(player, site) and may_be_in(player.views, view, site):
            return site
    return NO_SITE


def _judge_reach(design: Design, rule: Path, lacks_goal: bool) -> int:
    """Adds up how far the goal, each pickup and each missing key lie from all that the player touches."""
    player, flood, fault, count = design.player, design.flood, 0, 0
    target, view, reason = 0, rule.goals, NO_ROUTE
    lacks_pickup = rule.pickups != NONE and _first_untouched(player, rule.pickups) != NO_SITE
    lacks_key = False
    if rule.is_ordered and rule.goals != NONE:  # every key is then needed
        for lock in player.locks:
            lacks_key |= _touches(player, lock.keys) == NO_SITE
    if not (lacks_goal or lacks_pickup or lacks_key):
        return 0
    _measure_gaps(design)
    if lacks_goal:
        target, count = _nearest_site(design, rule.goals), 1
        fault += 1 + flood.steps[target]
    if lacks_pickup:
        for site in range(player.sites):
            if is_in(design.views, rule.pickups, site) and not is_touched(player, site):
                fault, count = fault + 1 + flood.steps[site], count + 1
                if one_in(design.random, count):
                    target, view, reason = site, rule.pickups, PICKUP_OUT_OF_REACH
    for lock in player.locks:  # what else is out of reach may lie behind its door, so a key comes first
        if _touches(player, lock.keys) == NO_SITE:
            site = _nearest_site(design, lock.keys)
            is_there = may_be_in(design.views, lock.keys, site)
            fault += player.sites + flood.steps[site]
            if reason != KEY_OUT_OF_REACH and (is_there or lacks_key):
                target, view, reason = site, lock.keys, KEY_OUT_OF_REACH
    design.verdict.reason = reason
    aim_at_target(design, view, target)
    return min(fault, UNLIMITED - 1)


def _first_untouched(player: Player, view: int) -> int:
    for site in range(player.sites):
        if is_in(player.views, view, site) and not is_touched(player, site):
            return site
    return NO_SITE


def _measure_gaps(design: Design) -> None:
    """Floods the whole map from the touched sites."""
    player, flood, first = design.player, design.flood, 0
    begin(flood)
    add(flood, site_of(player, player.queue[0]), NO_SITE)
    for site in range(player.sites):
        if is_touched(player, site):
            add(flood, site, NO_SITE)
    while first < flood.size:
        first = widen(flood, first)


def _nearest_site(design: Design, view: int) -> int:
    """In the flood; or any site, if none may be in the view."""
    for site in design.flood.queue[: design.flood.size]:
        if may_be_in(design.views, view, site):
            return site
    return design.flood.queue[0]


def _judge_traps(design: Design) -> int:
    player, trapped, blamed = design.player, 0, 0
    mark_ways_out(player)
    for state in states_reached(player):
        if player.marks[state] != player.number:
            trapped += 1
            if one_in(design.random, trapped):
                blamed = state
    if trapped:
        design.verdict.reason = TRAP
        aim_at_trap(design, blamed)
    return trapped


def _judge_order(design: Design, rule: Path) -> int:
    """The first lock counts for most, since it decides where the others can go."""
    player = design.player
    for number in range(rule.locks):
        guarded = rule.goals if number == rule.locks - 1 else player.locks[number + 1].keys
        if guarded != NONE:
            explore(player, rule.starts, 1 << number)
            site = _touches(player, guarded)
            if site != NO_SITE:
                design.verdict.reason = LOCK_SKIPPED
                aim_at_lock(design, number, guarded, site)
                return rule.locks - number
    return 0
