"""The commonest patterns as one picture."""

import numpy as np
from PIL import Image, ImageDraw

from .._model.rules import Rules
from .._render.picture import draw
from .._render.stamps import stamps

_MOST, _ACROSS, _MOST_BESIDE = 48, 4, 4
_SIDE, _SMALL, _GAP, _LINE = 64, 28, 12, 14  # pixels


def sheet(rules: Rules) -> Image.Image:
    """Each pattern has its number and count, and on each side a row of the commonest that may lie there."""
    art, order = stamps(rules.tiles), np.argsort(-rules.weights, kind="stable")

    def picture(pattern: int, side: int) -> Image.Image:
        return draw(rules.patterns[pattern], art).resize((side, side), Image.Resampling.NEAREST)

    column = _MOST_BESIDE * (_SMALL + 2) + _GAP
    width, height = _SIDE + _GAP + 2 * column + 2 * _GAP, len(rules.sides) // 2 * (_LINE + _SMALL + 2) + _GAP
    shown = order[:_MOST]
    page = Image.new("RGBA", (_ACROSS * width + _GAP, -(-len(shown) // _ACROSS) * height + 3 * _GAP), "#e8e6e1")
    pen = ImageDraw.Draw(page)
    pen.text((_GAP, _GAP // 2), f"The commonest {len(shown)} of {len(order):,} patterns, and their neighbours", "black")
    for place, pattern in enumerate(shown):
        left, top = _GAP + place % _ACROSS * width, 3 * _GAP + place // _ACROSS * height
        pen.text((left, top), f"#{pattern}  x{rules.weights[pattern]:.4g}", "black")
        page.alpha_composite(picture(pattern, _SIDE), (left, top + _LINE))
        for direction, side in enumerate(rules.sides):
            beside = order[rules.allowed_beside(np.arange(len(order)) == pattern, direction)[order]]
            x, y = left + _SIDE + _GAP + direction % 2 * column, top + direction // 2 * (_LINE + _SMALL + 2)
            pen.text((x, y), f"{side}: {len(beside):,}", "#555555" if len(beside) else "#d00030")
            for slot, other in enumerate(beside[:_MOST_BESIDE]):
                page.alpha_composite(picture(other, _SMALL), (x + slot * (_SMALL + 2), y + _LINE))
    return page
