"""Finds the ruling lines of a level scan and lifts them, with any shading, off the text."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recognizer.pages.ink import Ink, averaged, blots, lasting, less, spread
from recognizer.pages.page import Rule

_DOWN, _ACROSS = 0, 1
_FAINTEST_RULE = 10
_DENSE = 95


class Ruling(NamedTuple):
    text: Ink
    horizontals: list[Rule]
    verticals: list[Rule]


def lift_rules(ink: Ink, letter: float) -> Ruling:
    """`letter` is the usual height of a digit. A rule may wobble by a pixel.

    A pale rule comes out dotted in a black and white scan. Down the page, its gaps are shorter than those
    between lines of text. Across, they are no shorter than those between letters, but it is thinner than text.
    """
    tall, wide = spread(ink, 3, _DOWN), spread(ink, 3, _ACROSS)
    gap = round(0.25 * letter)
    bridged = spread(spread(wide, gap, _DOWN), gap, _DOWN, np.minimum)
    down = np.maximum(lasting(wide, round(3 * letter), _DOWN), lasting(bridged, round(6 * letter), _DOWN))
    across = lasting(tall, round(12 * letter), _ACROSS)
    dotted = _thin(averaged(tall, 12 * letter, _ACROSS), letter, _DOWN) > _DENSE
    text = less(ink, np.maximum(across, down))
    text[dotted] = 0

    flat = _faint_rules(ink, letter, _ACROSS) | dotted
    upright = _faint_rules(ink, letter, _DOWN)
    return Ruling(
        text,
        [Rule((y0 + y1) / 2, x0, x1) for x0, y0, x1, y1 in blots(flat).tolist()],
        [Rule((x0 + x1) / 2, y0, y1) for x0, y0, x1, y1 in blots(upright).tolist()],
    )


def _thin(ink: Ink, letter: float, axis: int) -> Ink:
    return less(ink, lasting(ink, round(0.5 * letter), axis))


def _faint_rules(ink: Ink, letter: float, along: int) -> NDArray[np.bool_]:
    """Averaging along a rule brings it out of the noise."""
    ridges = _thin(averaged(averaged(ink, 0.3 * letter, along), 2, 1 - along), letter, 1 - along)
    return lasting(spread(ridges, 3, 1 - along), round((12 if along else 5) * letter), along) > _FAINTEST_RULE
