"""The shortest route from a start to a goal, for a walker or for a player who jumps."""

from ..chance import below
from ..jit import compiled, signed
from ..views import IN, OUT
from .design import ANYTHING, JUMP, Design, Filter, demand
from .flood import NO_LIMIT, NO_SITE, POSSIBLY, add, begin, bridge, spread

_UP, _DOWN = 2, 3
_NEAR = 4  # steps past the last site reached, where the obstacle most likely is


@compiled
def _jump_from(design: Design, rule: Filter, start: int) -> None:
    """Queues every site where a move may land."""
    neighbours = design.views.neighbours
    free, solid = design.views.states[rule.subject], design.views.states[rule.ends + 2]
    top = signed(start)
    for _ in range(rule.rise + 1 if solid[neighbours[start, _DOWN]] & IN else 0):
        if not free[top] & IN:
            break
        for sideways in range(2):
            across = top
            for _ in range(rule.span):
                across = falling = signed(neighbours[across, sideways])
                if not free[across] & IN:
                    break
                while free[falling] & IN:
                    if solid[neighbours[falling, _DOWN]] & IN:
                        add(design.flood, falling, start)
                    falling = signed(neighbours[falling, _DOWN])
                    design.flood.at.visits += 1
        top = signed(neighbours[top, _UP])


@compiled
def _explore(design: Design, rule: Filter, starts: int) -> None:
    flood, done = design.flood, 0
    begin(flood)
    for site in range(len(design.views.cells)):
        if design.views.states[starts, site] & IN:
            add(flood, site, NO_SITE)
    if rule.kind != JUMP:
        spread(design, rule, POSSIBLY, NO_LIMIT, flood.at.mark)
    while rule.kind == JUMP and done < flood.at.size:
        _jump_from(design, rule, flood.queue[done])
        done += 1


@compiled
def _nearest(design: Design, goals: int) -> int:
    for site in design.flood.queue[: design.flood.at.size]:
        if design.views.states[goals, site] & IN:
            return int(site)
    return NO_SITE


@compiled
def _miss(rule: Filter, length: int) -> int:
    return max(0, rule.low - length, length - rule.high)


@compiled
def _demand_other_length(design: Design, rule: Filter, goals: int, goal: int) -> None:
    """Asks to move the goal to a better distance, or to change the route."""
    flood, better, chosen = design.flood, 0, 0
    length = flood.steps[goal]
    for site in flood.queue[: flood.at.size]:
        if _miss(rule, flood.steps[site]) < _miss(rule, length):
            better += 1
            chosen = chosen if below(design.dice, better) else signed(site)
    if better and below(design.dice, 2):
        demand(design, goals, goal, OUT)
        demand(design, goals, chosen, IN)
        return
    for _ in range(below(design.dice, length + 1)):
        goal = signed(flood.parents[goal])
    demand(design, rule.subject, goal, OUT if length < rule.low else ANYTHING)


@compiled
def judge_path(design: Design, rule: Filter, finished: bool) -> int:
    """A broken path is worse than any of the wrong length, and the worse the further it stops from a goal."""
    flood = design.flood
    _explore(design, rule, rule.ends)
    goal = _nearest(design, rule.ends + 1)
    if goal == NO_SITE:
        gap, site = bridge(design, rule.ends + 1, _NEAR)
        demand(design, rule.subject, site, ANYTHING if rule.kind == JUMP else IN)
        return NO_LIMIT + gap
    length = signed(flood.steps[goal])
    fault = _miss(rule, length) if finished or length > rule.high else 0
    if fault and rule.kind != JUMP and below(design.dice, 2):  # a walk can be reversed, to move its start
        _explore(design, rule, rule.ends + 1)
        _demand_other_length(design, rule, rule.ends, _nearest(design, rule.ends))
    elif fault:
        _demand_other_length(design, rule, rule.ends + 1, goal)
    return fault
