"""Cuts a level scan into ruling lines and phrases.

The engine's own page analysis drops text that it takes for noise, and says nothing. Here every mark of a
letter's size ends in some phrase, so a cell can be misread or illegible but not missed.
"""

from dataclasses import dataclass

import numpy as np

from recognizer.pages.cleaning import MARK
from recognizer.pages.ink import Boxes, Ink, blots, less, long_strokes, spread
from recognizer.pages.page import Rule

_FAINTEST_RULE = 14


@dataclass(frozen=True)
class Segment:
    """One phrase's ink. `middle` and `height` are those of its tall letters."""

    ink: Ink
    left: int
    right: int
    middle: float
    height: float


@dataclass(frozen=True)
class Layout:
    segments: list[Segment]
    horizontals: list[Rule]
    verticals: list[Rule]


def segment(ink: Ink, letter: float) -> Layout:
    """`letter` is the usual height of a digit, the measure of everything else."""
    across, down = long_strokes(ink, round(12 * letter), 1), long_strokes(ink, round(3 * letter), 0)
    text = less(ink, np.maximum(across, down))
    horizontals = [Rule((y0 + y1) / 2, x0, x1) for x0, y0, x1, y1 in _ridges(across, letter, 0)]
    verticals = [Rule((x0 + x1) / 2, y0, y1) for x0, y0, x1, y1 in _ridges(down, letter, 1)]

    marks = blots(text > MARK)
    widths, heights = marks[:, 2] - marks[:, 0], marks[:, 3] - marks[:, 1]
    # What is left of a broken rule is as tall as a letter, and thinner than a 1.
    is_letter = (heights > 0.45 * letter) & (heights < 2.6 * letter) & (widths > 0.22 * letter)
    is_sign = (heights <= 0.45 * letter) & (widths < 1.5 * letter) & (widths * heights > letter**2 / 90)
    is_stem = (heights > 0.45 * letter) & (heights < 1.4 * letter) & ~is_letter
    letters, signs, stems = marks[is_letter], marks[is_sign], marks[is_stem]

    chained = np.zeros(ink.shape, dtype=np.bool_)
    for left, top, right, bottom in letters.tolist():
        reach, trim = round(0.62 * max(letter, bottom - top)), (bottom - top) // 3
        chained[top + trim : bottom - trim, max(0, left - reach) : right + reach] = True
    for rule in verticals:
        chained[int(rule.start) : int(rule.end), int(rule.at)] = False
    xs, ys = (letters[:, 0] + letters[:, 2]) // 2, (letters[:, 1] + letters[:, 3]) // 2
    chains = (letters[(xs >= x0) & (xs < x1) & (ys >= y0) & (ys < y1)] for x0, y0, x1, y1 in blots(chained))
    cut = (_cut(text, chain, signs, stems) for chain in chains if len(chain))
    segments = [part for part in cut if part.height > 0.65 * letter or part.right - part.left > letter]
    return Layout(segments, horizontals, verticals)


def _ridges(strokes: Ink, letter: float, across: int) -> list[list[int]]:
    """The strokes that are thin, unlike the shading of a row."""
    width = round(0.6 * letter)
    shading = spread(spread(strokes, width, across, np.minimum), width, across)
    boxes: list[list[int]] = blots(less(strokes, shading) > _FAINTEST_RULE).tolist()
    return [box for box in boxes if box[2 + across] - box[across] > 2 * letter]


def _cut(text: Ink, letters: Boxes, signs: Boxes, stems: Boxes) -> Segment:
    """The letters' box, widened to a minus, a quote, a full stop or the stem of «ы» at either end."""
    (left, top), (right, bottom) = letters[:, :2].min(axis=0), letters[:, 2:].max(axis=0)
    baseline = float(np.percentile(letters[:, 3], 40))
    height = max(baseline - float(np.percentile(letters[:, 1], 10)), 1)
    ys = (signs[:, 1] + signs[:, 3]) / 2
    beside = signs[(ys > baseline - height) & (ys < baseline + 0.05 * height)]
    standing = (abs(stems[:, 3] - baseline) < 0.1 * height) & (stems[:, 1] > baseline - 1.1 * height)
    beside = np.concatenate([beside, stems[standing]])
    before = beside[(beside[:, 2] > left - 0.4 * height) & (beside[:, 0] < left)]
    after = beside[(beside[:, 0] < right + 0.4 * height) & (beside[:, 2] > right)]
    left, right = before[:, 0].min(initial=left), after[:, 2].max(initial=right)
    top = max(0, top - 2)
    bottom = max(bottom + 1, round(baseline + 0.24 * height))  # Room for a comma's tail.
    return Segment(
        text[top:bottom, max(0, left - 1) : right + 1], int(left), int(right), baseline - height / 2, height
    )
