"""Constraints that say which tiles go where."""

import abc
from collections.abc import Iterator
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from .._errors import BadInput, index_of, listing
from .._grid import side_names
from .._model.check import Violation, positions
from .._model.rules import Flags
from .._model.tiles import TileGrid
from .._validation import Names, one_or_many
from .base import Axis, InWorld, Point, Region, Rule, Tiles
from .board import Board
from .lowering import Lowering


class Pin(Rule):
    """Each of some sites has one of some tiles, whatever the others have."""

    tiles: Tiles

    @abc.abstractmethod
    def where(self, board: Board) -> Flags: ...

    def permitted(self, board: Board) -> Flags:
        return board.tiles(self.tiles)

    def violations(self, board: Board, grid: TileGrid) -> Iterator[Violation]:
        for position in positions(self.where(board) & ~self.permitted(board)[grid] & (grid >= 0)):
            yield Violation(position, f"{str(board.rules.tiles[grid[position[::-1]]])!r} may not be here")


class Border(Pin):
    kind: Literal["border"]
    sides: Names = ()

    def lower(self, out: Lowering) -> None:
        names = side_names(out.rules.dimensions)
        sides = {index_of("side", side, names) for side in self.sides or names}
        out.pin(out.tiles(self.tiles), places=True, sides=sum(1 << side for side in sides))

    def in_world(self, edges: tuple[str, ...]) -> InWorld:
        if self.sides and set(self.sides) <= set(edges):
            return InWorld()
        return InWorld(f"The only sides are {listing(edges)}." if edges else "There is no edge.")

    def where(self, board: Board) -> Flags:
        """Under a mask, the edges are those of its shape."""
        dimensions, edges = len(board.sites.shape), np.zeros(board.sites.shape, bool)
        void = np.append(~board.inside, False)[board.neighbours].T.reshape(-1, *edges.shape)
        for side in self.sides or side_names(dimensions):
            axis, far = divmod(index_of("side", side, side_names(dimensions)), 2)
            edges.swapaxes(0, -1 - axis)[-1 if far else 0] = True
            for direction, name in enumerate(board.rules.sides):
                if side in name.split():  # a hexagon's top left side is both a top and a left one
                    edges |= void[direction]
        return edges & board.inside


class Place(Pin):
    kind: Literal["place"]
    at: Point | None = None
    region: Region | None = None

    @model_validator(mode="after")
    def _has_one_place(self) -> Self:
        if (self.at is None) == (self.region is None):
            raise BadInput("it needs one place. Give either at or region.")
        return self

    @property
    def box(self) -> tuple[int, ...]:
        return self.at + (1,) * len(self.at) if self.at else self.region or ()

    def lower(self, out: Lowering) -> None:
        out.pin(out.tiles(self.tiles), places=True, region=self.box)

    def in_world(self, edges: tuple[str, ...]) -> InWorld:
        return InWorld(scope="place")

    def check_fit(self, board: Board) -> None:
        self.where(board)

    def where(self, board: Board) -> Flags:
        where = board.region(self.box)
        if not (where.any() or board.sites.corner):
            raise BadInput("it is outside the mask. Move it.")
        return where


class Forbid(Pin):
    kind: Literal["forbid"]
    region: Region | None = None

    def lower(self, out: Lowering) -> None:
        out.pin(~out.tiles(self.tiles), places=False, region=self.region)

    def in_world(self, edges: tuple[str, ...]) -> InWorld:
        return InWorld(scope="place" if self.region else "block")

    def where(self, board: Board) -> Flags:
        return board.region(self.region)

    def permitted(self, board: Board) -> Flags:
        return ~board.tiles(self.tiles)


class Mirror(Rule):
    kind: Literal["mirror"]
    axis: Annotated[
        tuple[Axis, ...], Field(min_length=1), BeforeValidator(one_or_many, json_schema_input_type=Axis | list[Axis])
    ] = ("x",)

    def lower(self, out: Lowering) -> None:
        """It is no pin or filter, but one more axis of the rules."""

    def in_world(self, edges: tuple[str, ...]) -> InWorld:
        return InWorld("There is no middle.")

    def check_fit(self, board: Board) -> None:
        self.axes(board)

    def axes(self, board: Board) -> list[int]:
        """Of the map's arrays."""
        if board.sites.stagger:
            raise BadInput("a hexagonal or staggered map cannot be mirrored. Leave this out.")
        if not all(np.array_equal(board.inside, np.flip(board.inside, board.axis(name))) for name in self.axis):
            raise BadInput("the mask is not symmetric. Use one that is.")
        return [board.axis(name) for name in self.axis]

    def violations(self, board: Board, grid: TileGrid) -> Iterator[Violation]:
        for axis in self.axes(board):
            image = np.flip(np.append(board.rules.mirror_images(axis), -1)[grid], axis)
            for position in positions((grid != image) & board.inside):
                yield Violation(position, "this is not the mirror image of the tile opposite")
