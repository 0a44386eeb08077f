"""All that the library exports."""

from . import interface
from .game import interface as game

EXPORTS = (*interface.EXPORTS, *game.EXPORTS)
