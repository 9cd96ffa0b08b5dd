"""Reads the figures of a scan in several ways, and lets the readings vote."""

import re
from collections import Counter

from recognizer.pages.page import ILLEGIBLE
from recognizer.pages.segments import Segment
from recognizer.pages.tesseract import Manner, Reading, read_lines

_ALPHABET = "0123456789,.-() "
_MANNERS = (
    Manner("eng", 30, 1, _ALPHABET),
    Manner("eng", 22, 1.25, _ALPHABET),
    Manner("rus", 24, 1.25, _ALPHABET),
    Manner("eng", 38, 0.9, _ALPHABET),
)
_SPECKS = ".,:;'‘’`|"
_FIGURE = re.compile(r"-?\d[\d.,]*\d|\d|\(\d[\d.,]*\d\)")
_NOT_OF_A_SPECKS = ".,:;'‘’`|"
_FIGURE = re.compile(r"[^\d\s.,()\-—–−]")


def is_figure(reading: Reading) -> bool:
    """Digits, perhaps with one misread as a letter; or nothing legible, which may be digits too."""
    strange = len(_NOT_OF_A_FIGURE.findall(reading.text.strip(_SPECKS)))
    digits = sum(char.isdigit() for char in reading.text)
    return not reading.text or (digits > 0 and (strange == 0 or (strange == 1 and digits > 1)))


def read_figures(engine: str, firsts: list[tuple[Segment, Reading]]) -> list[str]:
    """Each figure is read until one text leads by two votes. Empty where no reading looks like a figure."""
    votes = [Counter(_vote(reading)) for _, reading in firsts]
    for manner in _MANNERS:
        open_ones = [index for index, count in enumerate(votes) if _lead(count) < 2]
        readings = read_lines(engine, [firsts[index][0] for index in open_ones], manner)
        for index, reading in zip(open_ones, readings, strict=True):
            votes[index].update(_vote(reading))
    return [_winner(count) for count in votes]


def _vote(reading: Reading) -> list[str]:
    text = re.sub("[—–−]", "-", reading.text).replace(" ", "").strip(_SPECKS).rstrip("-")
    return [text] if _FIGURE.fullmatch(text) else []


def _lead(votes: Counter[str]) -> int:
    first, second, *_ = [*sorted(votes.values(), reverse=True), 0, 0]
    return first - second


def _winner(votes: Counter[str]) -> str:
    if not votes:
        return ""
    return votes.most_common(1)[0][0] + ("" if _lead(votes) else ILLEGIBLE)
