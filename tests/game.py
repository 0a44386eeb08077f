"""Calls the kernel as a game does, through the C interface."""

import ctypes
import struct
from typing import NamedTuple

import numpy as np

from waveloom._abi import game as abi
from waveloom._abi.recipe import Box
from waveloom._abi.structs import layout_of, size_of
from waveloom._constraints.lowering import box_of
from waveloom._solve.library import kernel

ENDINGS = {abi.SOLVED: "solved", abi.IMPOSSIBLE: "impossible", abi.GAVE_UP: "gave_up"}


class Refused(Exception):
    @property
    def status(self):
        return self.args[0]


def call(name, *arguments):
    result = getattr(kernel(), f"waveloom_{name}")(*arguments)
    if result < 0:
        raise Refused(result, text(kernel().waveloom_message(result)))
    return result


def text(address):
    return ctypes.string_at(address).decode(errors="replace")


def filled(kind, name, *arguments):
    space = ctypes.create_string_buffer(size_of(kind))
    call(name, *arguments, space)
    return kind.unpack(space)


class Tile(NamedTuple):
    name: str
    orientation: int
    tags: list


class Request:
    """Keeps all that its bytes point to."""

    def __init__(self, request, pins):
        self.kept = request, pins, np.frombuffer(b"".join(map(bytes, pins)), np.uint8)

    def __bytes__(self):
        request, pins, packed = self.kept
        data = bytearray(bytes(request))
        struct.pack_into("<Qq", data, layout_of(abi.Request).fields["pins"].offset, packed.ctypes.data, len(pins))
        return bytes(data)


class Recipe:
    def __init__(self, content):
        self.file = np.frombuffer(content, np.uint8).copy()
        self.opened = ctypes.create_string_buffer(size_of(abi.OpenRecipe))
        call("recipe_open", self.opened, self.file.ctypes.data, len(self.file))

    def __getattr__(self, name):
        return struct.unpack_from("<q", self.opened, layout_of(abi.OpenRecipe).fields[name].offset)[0]

    def png(self):
        return ctypes.string_at(
            *struct.unpack_from("<Qq", self.opened, layout_of(abi.OpenRecipe).fields["atlas"].offset)
        )

    def tile(self, number):
        found = filled(abi.TileDescription, "recipe_tile", self.opened, number)
        tags = [text(call("recipe_tag", self.opened, number, index)) for index in range(found.tags)]
        return Tile(text(found.name), found.orientation, tags)

    def find(self, *words):
        flags = np.zeros(self.tiles, np.uint8)
        for word in map(ctypes.create_string_buffer, map(str.encode, words)):
            call("recipe_find", self.opened, ctypes.addressof(word), flags.ctypes.data, len(flags))
        return flags

    def request(self, seed=0, size=(), pins=(), drawn=None, reroll=None):
        """A pin is as in a `place` constraint."""
        wanted = [
            abi.RequestedPin(
                tiles=self.find(*np.atleast_1d(pin["tiles"])),
                box=box_of(pin["region"]) if "region" in pin else Box(**dict(zip("xyz", pin["at"], strict=False))),
            )
            for pin in pins
        ]
        lengths = dict(zip(("width", "height", "depth"), size, strict=False))
        cells = None if drawn is None else np.ravel(drawn)
        request = abi.Request(seed=seed, drawn=cells, reroll=box_of(reroll), **lengths)
        return Request(request, wanted)

    def memory(self, **keys):
        request = self.request(**keys)
        return call("run_memory", self.opened, bytes(request))

    def generate(self, work=0, **keys):
        run = Run(self, self.request(**keys))
        while run.advance(work):
            pass
        return run


class Run:
    """Its memory begins dirty, and lies between two guards."""

    GUARD = 64

    def __init__(self, recipe, request, lacking=0):
        self.recipe, size = recipe, call("run_memory", recipe.opened, bytes(request)) - lacking
        self.memory = np.full(size + 2 * self.GUARD, 0xA5, np.uint8)
        self.address = self.memory.ctypes.data + self.GUARD
        call("run_start", self.address, size, recipe.opened, bytes(request))

    def advance(self, work=0):
        status = call("run_advance", self.address, work)
        assert (self.memory[: self.GUARD] == 0xA5).all()
        assert (self.memory[-self.GUARD :] == 0xA5).all()
        return status == abi.RUNNING

    @property
    def report(self):
        return filled(abi.RunReport, "run_report", self.address)

    @property
    def status(self):
        return ENDINGS.get(self.report.status, "running")

    @property
    def grid(self):
        report = self.report
        cells = np.empty((report.depth, report.height, report.width), np.int32)
        call("run_tiles", self.address, cells.ctypes.data, cells.size)
        return cells if self.recipe.dimensions == 3 else cells[0]
