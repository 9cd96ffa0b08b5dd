"""Reads the figures of a scan in several ways, and lets the readings vote."""

import re
from collections import Counter

from recognizer.pages.page import ILLEGIBLE
from recognizer.pages.segments import Segment
from recognizer.pages.tesseract import Manner, Reading, read_lines

_ALPHABET = "0123456789,.-() "
_MANNERS = (
    Manner("eng", 0.9, 0.6, _ALPHABET),
    Manner("rus", 0.8, 0.6, _ALPHABET),
    Manner("eng", 0.95, 0, _ALPHABET),
    Manner("rus", 1, 0.9, _ALPHABET),
)
_SPECKS = ".,:;'‘’`|"
_FIGURE = re.compile(r"-?\d[\d.,]*\d|\d|\(\d[\d.,]*\d\)")
_FOREIGN = re.compile(r"[^\d\s.,()\-—–−]")


def is_figure(reading: Reading) -> bool:
    """Digits, perhaps with one misread as a letter; or nothing legible, which may be digits too."""
    strange = len(_FOREIGN.findall(reading.text.strip(_SPECKS)))
    digits = sum(char.isdigit() for char in reading.text)
    return not reading.text or (digits > 0 and (strange == 0 or (strange == 1 and digits > 1)))


def read_figures(engine: str, firsts: list[tuple[Segment, Reading]]) -> list[str]:
    """Each figure is read until one text leads by two votes.

    A tie is marked illegible. The text is empty where no reading looks like a figure.
    """
    votes = [_vote(reading) for _, reading in firsts]
    for manner in _MANNERS:
        open_ones = [index for index, cast in enumerate(votes) if _leader(cast)[1] < 2]
        readings = read_lines(engine, [firsts[index][0] for index in open_ones], manner)
        for index, reading in zip(open_ones, readings, strict=True):
            votes[index] += _vote(reading)
    return [text + ILLEGIBLE if text and not lead else text for text, lead in map(_leader, votes)]


def _vote(reading: Reading) -> list[str]:
    text = re.sub("[—–−]", "-", reading.text).replace(" ", "").strip(_SPECKS).rstrip("-")
    return [text] if _FIGURE.fullmatch(text) else []


def _leader(votes: list[str]) -> tuple[str, int]:
    """The leading text and its lead."""
    (first, most), (_, fewer), *_ = [*Counter(map(_value, votes)).most_common(), ("", 0), ("", 0)]
    spellings = [vote for vote in votes if _value(vote) == first]
    return max(spellings, key=spellings.count, default=""), most - fewer


def _value(figure: str) -> str:
    """A comma looks like a full stop, and a space like either, so only the last mark's place counts."""
    whole, mark, fraction = figure.replace(".", ",").rpartition(",")
    return whole.replace(",", "") + mark + fraction
