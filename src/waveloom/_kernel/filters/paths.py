"""The shortest route from a start to a goal, for a walker or for a player who jumps."""

from ..._abi.recipe import UNLIMITED, Path
from ..grid import DOWN, LEFT, RIGHT, UP
from ..random import below, one_in
from ..views import IN, OUT, may_be_in
from .design import ANYTHING, Design, demand
from .flood import NO_SITE, add, begin, bridge, keep_within, reached, spread

_NEAR = 4  # steps past the last site reached, where the obstacle most likely is


def _jump_from(design: Design, rule: Path, start: int) -> None:
    """Queues every site where a move may land."""
    views, neighbours, top = design.views, design.board.neighbours, start
    if not may_be_in(views, rule.solids, neighbours[start, DOWN]):
        return
    for _ in range(rule.jump_height + 1):
        if not may_be_in(views, rule.view, top):
            break
        for sideways in LEFT, RIGHT:
            across = top
            for _ in range(rule.jump_length):
                across = falling = neighbours[across, sideways]
                if not may_be_in(views, rule.view, across):
                    break
                while may_be_in(views, rule.view, falling):
                    if may_be_in(views, rule.solids, neighbours[falling, DOWN]):
                        add(design.flood, falling, start)
                    falling = neighbours[falling, DOWN]
                    design.flood.visits += 1
        top = neighbours[top, UP]


def _explore(design: Design, rule: Path, starts: int) -> None:
    flood, done = design.flood, 0
    begin(flood)
    for site in range(design.board.sites.size):
        if may_be_in(design.views, starts, site):
            add(flood, site, NO_SITE)
    if rule.jumps:
        while done < flood.size:
            _jump_from(design, rule, flood.queue[done])
            done += 1
    else:
        keep_within(flood, rule.view, rule.has_doors, only_certain=False)
        spread(flood, UNLIMITED, flood.number)


def _nearest(design: Design, goals: int) -> int:
    for site in reached(design.flood):
        if may_be_in(design.views, goals, site):
            return site
    return NO_SITE


def _miss(rule: Path, length: int) -> int:
    return max(0, rule.shortest - length, length - rule.longest)


def _demand_other_length(design: Design, rule: Path, goals: int, goal: int) -> None:
    """Asks to move the goal to a better distance, or to change the route."""
    flood, length, better, chosen = design.flood, design.flood.steps[goal], 0, 0
    for site in reached(flood):
        if _miss(rule, flood.steps[site]) < _miss(rule, length):
            better += 1
            if one_in(design.random, better):
                chosen = site
    if better and not one_in(design.random, 2):
        demand(design, goals, goal, OUT)
        demand(design, goals, chosen, IN)
        return
    for _ in range(below(design.random, length + 1)):
        goal = flood.parents[goal]
    demand(design, rule.view, goal, OUT if length < rule.shortest else ANYTHING)


def judge_path(design: Design, index: int, finished: bool) -> int:
    """A broken path is worse than any of the wrong length, and the worse the further it stops from a goal."""
    rule, flood = design.recipe.paths[index], design.flood
    _explore(design, rule, rule.starts)
    goal = _nearest(design, rule.goals)
    if goal == NO_SITE:
        gap, site = bridge(flood, design.random, rule.goals, _NEAR)
        demand(design, rule.view, site, ANYTHING if rule.jumps else IN)
        return UNLIMITED + gap
    length = flood.steps[goal]
    fault = _miss(rule, length) if finished or length > rule.longest else 0
    if fault and not rule.jumps and not one_in(design.random, 2):  # a walk can be reversed, to move its start
        _explore(design, rule, rule.goals)
        _demand_other_length(design, rule, rule.starts, _nearest(design, rule.starts))
    elif fault:
        _demand_other_length(design, rule, rule.goals, goal)
    return fault
