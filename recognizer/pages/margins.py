"""Tells what a printer puts in a page's margins (its number, the time, a running title) from the table."""

import re
from itertools import pairwise
from statistics import median

from recognizer.pages.header import Columns
from recognizer.pages.page import MONEY, Line, Page

PAGE_NUMBER = re.compile(r"(стр|страница|лист|page)\.?:? ?\d+( ?(из|of|/) ?\d+)?", re.I)
_WHOLE_NUMBER = re.compile(r"[-(]?[\d\s]+\)?")
_FIGURE = re.compile(r"-?\d[\d\s]*(?:[,.]\d)?")
_MOST_LINES = 3


def without_footer(page: Page, lines: list[Line], columns: Columns) -> list[Line]:
    """Drop the last few lines if they stand apart from the table and hold no amount.

    Given the lines from the bottom up, it drops the running header.
    """
    drops = [abs(line.y - above.y) for above, line in pairwise(lines)]
    whole_units = not any(MONEY.fullmatch(phrase.text) for line in lines for phrase in line.phrases[1:])
    for count, drop in enumerate(drops[: -_MOST_LINES - 1 : -1], 1):
        line = lines[-count]
        figures = whole_units and any(_WHOLE_NUMBER.fullmatch(phrase.text) for phrase in line.phrases[1:])
        indicator = columns.of(line.phrases[0]) == columns.indicator and len(line.text) < 8
        if has_money(line, columns) or indicator:
            break
        if _within_rules(page, lines[-count - 1]) and not _within_rules(page, line) and not page.scanned:
            return lines[:-count]
        if figures:
            break
        if drop > max(1.3 * median(drops), 1.5 * line.size) or PAGE_NUMBER.fullmatch(line.phrases[-1].text):
            return lines[:-count]
    return lines


def has_money(line: Line, columns: Columns) -> bool:
    """A sheet that lost its number format prints `20,5` or `20`. One such figure may be the page's number."""
    texts = [phrase.text for phrase in line.phrases if columns.of(phrase) >= columns.first_amount]
    return any(map(MONEY.fullmatch, texts)) or sum(bool(_FIGURE.fullmatch(text)) for text in texts) > 1


def _within_rules(page: Page, line: Line) -> bool:
    return any(rule.start < line.y < rule.end for rule in page.verticals)
