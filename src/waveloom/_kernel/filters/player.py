"""Where a player can get to, by a path's table of moves.

A *state* is a site and the keys held there, numbered `keys × sites + site`. Where the map is undecided the player gets
the benefit of the doubt, so what is out of reach then is out of reach in every completion.
"""

from ..._abi.recipe import NONE, Leg, Lock, Move, Path
from ..._abi.structs import I32, U32, Array, Ref, Struct, Table
from ..primitives import Arena, allocate, inlined
from ..views import Views, is_in, may_be_in

NO_STATE = -1


class Player(Struct):
    """Each exploration has a number, and marks the states and sites that it reaches with it."""

    views: Ref[Views]
    neighbours: Table[U32]
    sites: int
    longest_line: int  # a longer leg has gone round a wrapping map, and finds nothing new
    rule: Path
    moves: Array[Move]
    locks: Array[Lock]
    number: int
    marks: Array[int]  # [states]
    touched: Array[int]  # [sites] the last exploration with a move that passed each
    queue: Array[int]  # [states]
    size: int  # of the queue
    parents: Array[int]  # [states] where each was reached from
    steps: Array[I32]  # [states] moves from a start
    denied: int  # keys that cannot be picked up
    origin: int  # the state that moves are being made from
    held: int  # its keys
    seeks_way_out: bool  # whether a move that lands only notes if it is on a marked state
    has_way_out: bool
    visits: int  # not yet counted as work


def lay_out_player(player: Player, arena: Arena, views: Views) -> None:
    grid, sites, states = views.board.sites, views.board.sites.size, 0
    for rule in views.board.recipe.paths:
        states = max(states, sites << rule.locks)
    player.views, player.neighbours, player.sites = views, views.board.neighbours, sites
    player.longest_line = max(grid.width, grid.height, grid.depth)
    player.touched = allocate(arena, min(sites, states))
    player.marks = allocate(arena, states)
    player.queue = allocate(arena, states)
    player.parents = allocate(arena, states)
    player.steps = allocate(arena, states)


def play_by(player: Player, rule: Path) -> None:
    recipe = player.views.board.recipe
    player.rule = rule
    player.moves = recipe.moves[rule.first_move :][: rule.moves]
    player.locks = recipe.locks[rule.first_lock :][: rule.locks]


@inlined
def states_reached(player: Player) -> Array[int]:
    return player.queue[: player.size]


@inlined
def site_of(player: Player, state: int) -> int:
    return state if state < player.sites else state % player.sites


@inlined
def is_touched(player: Player, site: int) -> bool:
    return player.touched[site] == player.number


@inlined
def may_be_held(player: Player, site: int) -> bool:
    rule, views = player.rule, player.views
    if rule.floors == NONE or may_be_in(views, rule.floors, player.neighbours[site, rule.down]):
        return True
    return rule.holds != NONE and may_be_in(views, rule.holds, site)


@inlined
def _may_fall(player: Player, site: int) -> bool:
    rule, views = player.rule, player.views
    if not rule.falls or is_in(views, rule.floors, player.neighbours[site, rule.down]):
        return False
    return rule.holds == NONE or not is_in(views, rule.holds, site)


@inlined
def is_shut(player: Player, site: int, keys: int) -> bool:
    for number in range(len(player.locks)):
        if keys >> number & 1 == 0 and is_in(player.views, player.locks[number].doors, site):
            return True
    return False


@inlined
def _keys_at(player: Player, site: int) -> int:
    keys = 0
    for number in range(len(player.locks)):
        keys |= may_be_in(player.views, player.locks[number].keys, site) << number
    return keys & ~player.denied


def explore(player: Player, starts: int, denied: int) -> None:
    """A breadth-first search. The key of a lock counts only once a move has touched it."""
    rule, views, done = player.rule, player.views, 0
    player.number += 1
    player.size, player.denied, player.origin, player.seeks_way_out = 0, denied, NO_STATE, False
    for site in range(player.sites):
        if may_be_in(views, starts, site):
            can_stand = may_be_in(views, rule.passable, site) and may_be_held(player, site)
            if can_stand and not is_shut(player, site, 0):
                _arrive(player, site)
                player.touched[site] = player.number
            elif rule.may_start_at_goal and may_be_in(views, rule.goals, site):
                _arrive(player, site)
    while done < player.size:
        _move_from(player, player.queue[done])
        done += 1


def mark_ways_out(player: Player) -> None:
    """After an exploration, marks anew those of its states from which a goal can be reached.

    It keeps no links to walk backwards. Sweeps in both orders need only a few turns, as routes seldom zigzag in depth.
    """
    player.number += 1
    player.seeks_way_out = True
    for state in states_reached(player):
        if is_in(player.views, player.rule.goals, site_of(player, state)):
            player.marks[state] = player.number
    sweeps, has_gained = 0, True
    while has_gained:
        sweeps, has_gained = sweeps + 1, False
        for index in range(player.size):
            state = player.queue[player.size - 1 - index if sweeps & 1 else index]
            if player.marks[state] != player.number:
                player.has_way_out = False
                _move_from(player, state)
                if player.has_way_out:
                    player.marks[state], has_gained = player.number, True


def _move_from(player: Player, state: int) -> None:
    site, legs = site_of(player, state), player.views.board.recipe.legs
    player.origin, player.held = state, 0 if state == site else state // player.sites
    for move in player.moves:
        _follow(player, legs[move.first_leg :][: move.legs], site, player.held)


@inlined
def step_along(player: Player, leg: Leg, site: int) -> int:
    return site if leg.direction == NONE else player.neighbours[site, leg.direction]


def _follow(player: Player, legs: Array[Leg], start: int, keys: int) -> bool:
    """Tries the rest of a move, with each length of each leg. Returns whether any of them can be made."""
    if not len(legs):
        return _land(player, start, keys)
    leg, site, furthest = legs[0], start, -1
    for steps in range(min(leg.most, leg.least + player.longest_line) + 1):
        player.visits += 1
        if steps:
            site = step_along(player, leg, site)
            if site == player.sites or not (leg.view == NONE or may_be_in(player.views, leg.view, site)):
                break
            if leg.touches:
                if is_shut(player, site, player.held):
                    break
                keys |= _keys_at(player, site)
        if steps >= leg.least and _follow(player, legs[1:], site, keys):
            furthest = steps
    if leg.touches and not player.seeks_way_out:
        for _ in range(furthest):
            start = step_along(player, leg, start)
            player.touched[start] = player.number
    return furthest >= 0


def _land(player: Player, start: int, keys: int) -> bool:
    """Falls, if need be. Returns whether the player comes to rest."""
    rule, site, fallen, lowest = player.rule, start, 0, -1
    while fallen < player.longest_line:
        if may_be_held(player, site):
            _arrive(player, keys * player.sites + site)
            lowest = fallen
        if not _may_fall(player, site):
            break
        site, fallen = player.neighbours[site, rule.down], fallen + 1
        if not may_be_in(player.views, rule.passable, site) or is_shut(player, site, player.held):
            break
        keys |= _keys_at(player, site)
    player.visits += fallen
    if not player.seeks_way_out:
        for _ in range(lowest):
            start = player.neighbours[start, rule.down]
            player.touched[start] = player.number
    return lowest >= 0


@inlined
def _arrive(player: Player, state: int) -> None:
    if player.seeks_way_out:
        player.has_way_out |= player.marks[state] == player.number
    elif player.marks[state] != player.number:
        player.marks[state], player.parents[state], player.queue[player.size] = player.number, player.origin, state
        player.steps[state] = 0 if player.origin == NO_STATE else player.steps[player.origin] + 1
        player.size += 1
