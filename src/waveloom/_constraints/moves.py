"""A player's moves, as the table that the kernel searches."""

from collections.abc import Iterator

from .._abi import recipe as abi
from .._grid import opposite
from .lowering import Lowering
from .player import Move, Player

Legs = list[abi.Leg]


def lower_moves(player: Player, out: Lowering) -> list[abi.Move]:
    moves = [*(_jumps(player, out) if player.jumps else _steps(player, out))]
    moves += [_own(player, out, move) for move in player.own_moves(out.rules)]
    return [abi.Move(first_leg=out.extend("legs", legs), legs=len(legs)) for legs in moves]


def _go(direction: int, view: int, least: int = 1, most: int = 1) -> abi.Leg:
    return abi.Leg(direction=direction, least=least, most=most, view=view, touches=True)


def _look(direction: int, view: int = abi.NONE, steps: int = 1) -> abi.Leg:
    return abi.Leg(direction=direction, least=steps, most=steps, view=view, touches=False)


def _steps(player: Player, out: Lowering) -> Iterator[Legs]:
    passable, down = player.passable(out.rules), player.down(out.rules)
    free, up, has_gravity = out.view(passable), opposite(down), bool(player.floors or player.stairs)
    for direction in range(4 if has_gravity else len(out.rules.sides)):
        if player.sockets:
            here, there = passable & out.rules.doors(player.sockets)[[direction, opposite(direction)]]
            yield [_look(abi.NONE, out.view(here)), _go(direction, out.view(there))]
        else:
            yield [_go(direction, free)]
        if player.stairs:
            on_stairs = [_look(down, out.view(out.tiles(player.stairs))), _look(up)]
            yield [_go(up, free), _go(direction, free), *on_stairs]
            yield [*on_stairs, _go(direction, free), _go(down, free)]


def _jumps(player: Player, out: Lowering) -> Iterator[Legs]:
    passable, down = player.passable(out.rules), player.down(out.rules)
    free, up = out.view(passable), opposite(down)
    for sideways in range(2 * out.rules.dimensions - 2):
        yield [_go(abi.NONE, free), _go(up, free, 0, player.jump_height), _go(sideways, free, 0, player.jump_length)]
    if player.ladders:
        yield [_look(abi.NONE, out.view(out.tiles(player.ladders))), _go(up, free)]
    if player.ladders or player.ropes or player.locks:  # or else what holds the player is in the way
        yield [_go(down, out.view(passable & ~out.tiles(player.platforms)))]


def _own(player: Player, out: Lowering, move: Move) -> Legs:
    free, legs, here = out.view(player.passable(out.rules)), [], (0,) * out.rules.dimensions
    stops = [(need.at, _look(abi.NONE, out.view(out.tiles(need.tiles)))) for need in move.needs]
    stops += [(at, _go(abi.NONE, abi.NONE if move.breaks_through(step) else free)) for step, at in enumerate(move.via)]
    for there, leg in stops:
        for axis, (old, new) in enumerate(zip(here, there, strict=True)):
            if new != old:
                legs.append(_look(2 * axis + (new > old), steps=abs(new - old)))
        legs.append(leg)
        here = there
    return legs
