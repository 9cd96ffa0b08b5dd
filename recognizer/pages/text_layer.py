"""Takes the phrases and ruling lines from a PDF page's own text and drawing."""

import ctypes
import math
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from recognizer.pages.page import Page, Phrase, Rule

_HYPHEN_AT_LINE_END = ("\x02", "\ufffe")
_FEWEST_LETTERS = 200
_THICKEST_RULE = 2.5
_LINE_PER_EM = 1.12

Point = tuple[float, float]


class _Letter(NamedTuple):
    phrase: Phrase
    after_space: bool


def read_text_layer(page: pdfium.PdfPage) -> Page | None:
    """None if the page has to be looked at instead.

    That is so when it is a picture, even with text that a scanner's OCR laid over or under it, and when
    its text is drawn as outlines or in a font that does not say which letters it shows.
    """
    objects = list(page.get_objects())
    text = page.get_textpage()
    sampled = Counter(_bearing(text, index)[0] for index in range(0, text.count_chars(), 7))
    turns = next((turns for turns, _ in sampled.most_common() if turns is not None), 0)
    letters = list(_letters(text, turns))
    if not letters:
        return None if objects else Page([])
    if _is_picture(page, objects, len(letters)) or _is_garbled(letters):
        return None
    result = Page(_phrases(letters))
    for path in (one for one in objects if one.type == raw.FPDF_PAGEOBJ_PATH):
        for start, end in _strokes(path):
            (x0, y0), (x1, y1) = _upright(start, turns), _upright(end, turns)
            if abs(y1 - y0) < 0.5 < abs(x1 - x0):
                result.horizontals.append(Rule(y0, min(x0, x1), max(x0, x1)))
            elif abs(x1 - x0) < 0.5 < abs(y1 - y0):
                result.verticals.append(Rule(x0, min(y0, y1), max(y0, y1)))
    result.horizontals.sort()
    result.phrases = [_in_own_cell(phrase, result.horizontals) for phrase in result.phrases]
    return result


def _in_own_cell(phrase: Phrase, horizontals: list[Rule]) -> Phrase:
    """A name too tall for its cell is clipped by the rule, yet its last line is written over the next row."""
    first, last = (bisect(horizontals, (phrase.y + share * phrase.size,)) for share in (-0.33, 0.1))
    cutting = [rule.at for rule in horizontals[first:last] if rule.start < phrase.left < rule.end]
    return phrase._replace(y=cutting[0] - 0.4 * phrase.size) if cutting else phrase


def _bearing(text: pdfium.PdfTextPage, index: int) -> tuple[int | None, float]:
    """A letter's quarter turns anticlockwise (None for a slant, such as a watermark has), and its size."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(text.raw, index, matrix)
    turns = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
    size = abs(raw.FPDFText_GetFontSize(text.raw, index)) * math.hypot(matrix.c, matrix.d)
    return round(turns) % 4 if abs(turns - round(turns)) < 0.05 else None, size * _LINE_PER_EM


def _upright(point: Point, turns: int) -> Point:
    x, y = point
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turns]


def _letters(text: pdfium.PdfTextPage, turns: int) -> Iterator[_Letter]:
    box, x, y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
    after_space = False
    for index in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(text.raw, index)
        char = chr(code) if code < 0x110000 else "\ufffd"
        if char.isspace():
            after_space |= not raw.FPDFText_IsGenerated(text.raw, index)
            continue
        turned, size = _bearing(text, index)
        if turned == turns and size and raw.FPDFText_GetLooseCharBox(text.raw, index, box):
            # The box's height depends on the font's metrics, which may be wrong; the baseline does not.
            raw.FPDFText_GetCharOrigin(text.raw, index, x, y)
            middle = _upright((x.value, y.value), turns)[1] - 0.3 * size
            ends = _upright((box.left, box.top), turns)[0], _upright((box.right, box.bottom), turns)[0]
            char = "-" if char in _HYPHEN_AT_LINE_END else char
            yield _Letter(Phrase(char, min(ends), max(ends), middle, size), after_space)
            after_space = False


def _phrases(letters: list[_Letter]) -> list[Phrase]:
    """Follow the order of drawing, which keeps a clipped name apart from the amount drawn over its end."""
    # Where spaces are written out, a gap without one lies between two cells.
    spelled = any(letter.after_space for letter in letters)
    phrases = [letters[0].phrase]
    for letter, after_space in letters[1:]:
        last = phrases[-1]
        gap = (letter.left - last.right) / letter.size
        widest = 0.9 if after_space else 0.15 if spelled else 0.45
        if abs(letter.y - last.y) < 0.3 * letter.size and -0.3 < gap < widest:
            space = " " if after_space or gap > 0.15 else ""
            phrases[-1] = Phrase(last.text + space + letter.text, last.left, letter.right, last.y, last.size)
        else:
            phrases.append(letter)
    return phrases


def _is_garbled(letters: list[_Letter]) -> bool:
    known = sum(" " < letter.phrase.text < "\x7f" or "Ѐ" <= letter.phrase.text <= "ӿ" for letter in letters)
    return known < 0.85 * len(letters)


def _is_picture(page: pdfium.PdfPage, objects: list[pdfium.PdfObject], letters: int) -> bool:
    covered, visible_texts, texts = 0.0, 0, 0
    for one in objects:
        if one.type == raw.FPDF_PAGEOBJ_TEXT:
            texts += 1
            visible_texts += raw.FPDFTextObj_GetTextRenderMode(one) != raw.FPDF_TEXTRENDERMODE_INVISIBLE
        elif one.type == raw.FPDF_PAGEOBJ_IMAGE:
            matrix = _page_matrix(one)
            share = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (page.get_width() * page.get_height())
            covered += share
            visible_texts = 0 if share > 0.7 else visible_texts
    return visible_texts < texts / 2 or (covered > 0.15 and letters < _FEWEST_LETTERS)


def _page_matrix(one: pdfium.PdfObject) -> pdfium.PdfMatrix:
    matrix = one.get_matrix()
    return matrix.multiply(_page_matrix(one.container)) if one.container else matrix


def _strokes(path: pdfium.PdfObject) -> Iterator[tuple[Point, Point]]:
    """The straight pieces of a path that is drawn as a line, or filled and as thin as one."""
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, filled, stroked)
    matrix = _page_matrix(path)
    x, y = ctypes.c_float(), ctypes.c_float()
    figures: list[list[Point]] = []
    for index in range(raw.FPDFPath_CountSegments(path)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if not figures or raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            figures.append([])
        figures[-1].append(matrix.on_point(x.value, y.value))
    for points in figures:
        thickness = min(max(axis) - min(axis) for axis in zip(*points, strict=True))
        if stroked.value or thickness < _THICKEST_RULE:
            yield from pairwise(points)
