"""The map as constraints see it. A *view* is a set of tiles, and each site is in it, out of it, or may be either.

Views are a function of the wave, so undoing needs only another look at the cells that changed.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .jit import Scalars, compiled
from .wave import Wave, narrow

IN, OUT, MAYBE = 1, 2, 3  # 0 is a site that the view does not cover
DRAWN = 0xFFFFFFFF


class Sight(Scalars):
    touched: int  # sites, in the last look
    starting: int  # whether that look was the first, at every site
    shaping: int  # whether filters may also refuse what is legal but dull


class Views(NamedTuple):
    states: NDArray[np.uint8]  # [views, sites + 1]; the last site is "outside"
    tallies: NDArray[np.int64]  # [views, 4] sites in each state
    masks: NDArray[np.uint64]  # [views, places, words] the patterns that show one of the tiles at a place
    neighbours: NDArray[np.uint32]  # [sites, directions]
    cells: NDArray[np.uint32]  # [sites] the cell that shows each; for a drawn site, the nearest that can change
    places: NDArray[np.uint32]  # [sites] in that cell's window, or DRAWN
    first_shown: NDArray[np.uint32]  # [cells + 1] where each cell's run of `shown` begins
    shown: NDArray[np.uint32]  # [sites that are not drawn]
    touched: NDArray[np.uint32]  # [sites + 1]
    news: NDArray[np.uint8]  # [views, sites + 1] each touched site's state if it changed, or else 0
    at: Sight


@compiled
def look(views: Views, wave: Wave, cells: NDArray[np.uint32], first: int, end: int, noting: int) -> None:
    """Brings the sites of `cells[first:end]` up to date. If `noting`, no cell may be there twice."""
    states, masks, rows, count = views.states, views.masks, wave.rows, 0
    if not len(states):
        return
    for index in range(first, end):
        cell = cells[index]
        for slot in range(views.first_shown[cell], views.first_shown[cell + 1]):
            site = views.touched[count] = views.shown[slot]
            place = views.places[site]
            for view in range(len(states)):
                inside = outside = np.uint64(0)
                for word in range(rows.shape[1]):
                    inside |= rows[cell, word] & masks[view, place, word]
                    outside |= rows[cell, word] & ~masks[view, place, word]
                before, now = states[view, site], IN * (inside != 0) + OUT * (outside != 0)
                views.news[view, count] = 0
                if before and now != before:
                    views.tallies[view, before] -= 1
                    views.tallies[view, now] += 1
                    views.news[view, count] = states[view, site] = now
            count += noting
    views.at.touched, views.at.starting = count, False
    wave.at.work += (end - first) * len(states) >> 2


@compiled
def note_everything(views: Views) -> None:
    views.at.touched, views.at.starting = len(views.cells), True
    for site in range(len(views.cells)):
        views.touched[site] = site
        for view in range(len(views.states)):
            views.news[view, site] = views.states[view, site]


@compiled
def could_be(views: Views, wave: Wave, view: int, site: int, state: int) -> bool:
    """Whether a site's start allows it to be in or out of a view."""
    found = np.uint64(0)
    for word in range(0 if views.places[site] == DRAWN else wave.starts.shape[1]):
        mask = views.masks[view, views.places[site], word]
        found |= wave.starts[views.cells[site], word] & (mask if state == IN else ~mask)
    return bool(found)


@compiled
def restrict(views: Views, wave: Wave, view: int, site: int, state: int) -> bool:
    """Puts a site in or out of a view, unless it is drawn. False if that leaves its cell nothing."""
    return views.places[site] == DRAWN or narrow(
        wave, views.cells[site], views.masks[view, views.places[site]], state == IN
    )
