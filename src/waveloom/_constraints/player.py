"""The keys of a `path` that say where its player begins, and how they move."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from .._abi.recipe import MOST_LOCKS
from .._errors import BadInput, within
from .._grid import ORIENTATIONS
from .._model.rules import Flags, Rules
from .._model.tiles import TileGrid
from .._validation import Names, Table
from .base import Length, Point, Rule, Tiles, Whole
from .board import Board

MOVEMENT_KEYS = {
    "walker": ["through", "sockets", "floors", "stairs"],
    "platformer": ["solid", "hazards", "jump_height", "jump_length", "platforms", "ladders", "ropes"],
}
_REQUIRED = ("through", "solid", "jump_height", "jump_length")
_PLAIN = {"kind", "start", "goal", "movement", "sockets", "hazards", "min_length", "max_length", *_REQUIRED}

Offset = Annotated[tuple[Annotated[int, Field(ge=-64, le=64)], ...], Field(min_length=2, max_length=3)]


class Lock(Table):
    key: Tiles
    door: Tiles


class Need(Table):
    at: Offset
    tiles: Tiles


class Move(Table):
    """One of the recipe's own. Offsets are from where it begins."""

    name: str = "move"
    via: Annotated[tuple[Offset, ...], Field(min_length=1, max_length=16)]
    needs: Annotated[tuple[Need, ...], Field(max_length=16)] = ()
    turn: bool = True

    def turned(self, from_the_side: bool) -> Iterator["Move"]:
        """Each way that it can face, once."""
        seen = []
        for way in ORIENTATIONS[: (2 if from_the_side else 8) if self.turn else 1]:
            via = tuple(map(way.of_offset, self.via))
            needs = tuple(need.model_copy(update={"at": way.of_offset(need.at)}) for need in self.needs)
            if (via, needs) not in seen:
                seen.append((via, needs))
                yield self.model_copy(update={"via": via, "needs": needs})

    def breaks_through(self, step: int) -> bool:
        """Whether that cell of `via` need not be free, since `needs` says what it is."""
        return step < len(self.via) - 1 and any(need.at == self.via[step] for need in self.needs)


class Player(Rule):
    start: Tiles = Field((), alias="from")
    goal: Tiles = Field((), alias="to")
    from_at: Point | None = None
    to_at: Point | None = None
    movement: Literal["walker", "platformer"] = "walker"
    through: Names = ()
    sockets: Names = ()
    floors: Names = ()
    stairs: Names = ()
    solid: Names = ()
    hazards: Names = ()
    platforms: Names = ()
    ladders: Names = ()
    ropes: Names = ()
    jump_height: Whole = 0
    jump_length: Length = 1
    moves: Annotated[tuple[Move, ...], Field(max_length=32)] = ()
    collect: Names = ()
    locks: Annotated[tuple[Lock, ...], Field(max_length=MOST_LOCKS)] = ()

    @model_validator(mode="after")
    def _suits_its_movement(self) -> Self:
        for movement, keys in MOVEMENT_KEYS.items():
            for key in keys:
                if movement != self.movement and key in self.model_fields_set:
                    raise BadInput(f'{key} needs movement = "{movement}". Add that, or leave {key} out.')
        for key in MOVEMENT_KEYS[self.movement]:
            if key not in self.model_fields_set and key in _REQUIRED:
                raise BadInput(f"a {self.movement}'s path needs {key}. Add it.")
        return self

    @property
    def jumps(self) -> bool:
        return self.movement == "platformer"

    @property
    def has_goal(self) -> bool:
        return bool(self.goal or self.to_at)

    @property
    def is_plain(self) -> bool:
        """Whether it only asks for a route between two kinds of tile."""
        return self.model_fields_set <= _PLAIN

    def check_fit(self, board: Board) -> None:
        sites = board.sites
        if self.jumps and (sites.stagger or sites.wraps[0]):
            raise BadInput(
                "a platformer needs a square grid that wraps only sideways, or not at all. Use a walker here."
            )
        if (self.floors or self.stairs) and len(sites.shape) == 2:
            raise BadInput('floors and stairs are for a 3D map. From the side, use movement = "platformer".')
        if self.moves and sites.stagger:
            raise BadInput("a move's offsets need a square grid. Leave moves out.")
        for move in self.moves:
            if any(len(at) != len(sites.shape) for at in (*move.via, *(need.at for need in move.needs))):
                raise BadInput(f"the map is {len(sites.shape)}D, so each offset of a move has that many numbers.")
        for key, at in ("from_at", self.from_at), ("to_at", self.to_at):
            with within(key):
                if at and not board.region(at + (1,) * len(at)).any():
                    raise BadInput("it is outside the mask. Move it.")

    def down(self, rules: Rules) -> int:
        return 3 if rules.dimensions == 2 else 4

    def own_moves(self, rules: Rules) -> list[Move]:
        return [turned for move in self.moves for turned in move.turned(self.jumps and rules.dimensions == 2)]

    def passable(self, rules: Rules) -> Flags:
        """Of the tiles, with every door open."""
        tiles = rules.vocabulary.tiles
        locked = tiles([name for lock in self.locks for name in lock.key + lock.door])
        if self.jumps:
            return locked | ~tiles(self.solid + self.hazards)
        return locked | tiles(self.through + self.start + self.goal + self.collect)

    def floor_tiles(self, rules: Rules) -> Flags | None:
        """Those that hold a player who is on top of them, unless the player needs none."""
        names = self.solid + self.platforms + self.ladders + self.floors + self.stairs
        return rules.vocabulary.tiles(names) if names or self.jumps else None

    def lock_tiles(self, rules: Rules) -> Iterator[tuple[Flags, Flags]]:
        """The keys and the doors of each. A tile is a door only of the first lock that names it, and not as its key."""
        named = np.zeros(len(rules.tiles) + 1, bool)
        for lock in self.locks:
            keys, doors = rules.vocabulary.tiles(lock.key), rules.vocabulary.tiles(lock.door)
            yield keys, doors & ~keys & ~named
            named = named | keys | doors

    def ends(self, board: Board, grid: TileGrid) -> tuple[Flags, Flags]:
        """The sites of the starts and of the goals."""
        starts, goals = (
            board.region(at + (1,) * len(at)) if at else board.showing_any(grid, names)
            for names, at in ((self.start, self.from_at), (self.goal, self.to_at))
        )
        return starts, goals
