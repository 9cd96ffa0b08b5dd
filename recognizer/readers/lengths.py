"""Lengths as CSS and OpenDocument spell them."""

import re

_LENGTH = re.compile(r"(\d{1,6}(?:\.\d+)?|\.\d+)\s*([a-z]*)")
_POINTS = {"px": 0.75, "em": 12, "rem": 12, "in": 72, "cm": 28.35, "mm": 2.835}


def points(length: str) -> float:
    """`4px` is 3 points. What is no length is 0."""
    match = _LENGTH.match(length.strip().lower())
    return round(float(match[1]) * _POINTS.get(match[2], 1), 1) if match else 0
