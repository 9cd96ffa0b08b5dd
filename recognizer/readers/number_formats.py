"""Shows a number as its cell does, for the formats in which account codes get stored."""

import re

from recognizer.sheet import Formatted

_LONGEST = 255
_LITERAL = r'(?:"[^"]*"|\\.|[^0#?"\\%@,*\[a-zA-Z])*'
_CODE_FORMAT = re.compile(rf"({_LITERAL}?)#*(0+)(?:\.(0+))?({_LITERAL})")
_QUOTING = re.compile(r'"([^"]*)"|\\(.)|_.')


def formatted(value: float, number_format: str) -> float:
    """8 under `00` shows `08`, and 19 under `0".Н"` shows `19.Н`. Other formats leave the number bare."""
    match = len(number_format) <= _LONGEST and _CODE_FORMAT.fullmatch(number_format.partition(";")[0])
    if not match:
        return value
    prefix, whole, fraction, suffix = match.groups("")
    width = len(whole) + len(fraction) + bool(fraction)
    digits = f"{value:0{width}.{len(fraction)}f}"
    return Formatted(value, _QUOTING.sub(r"\1\2", prefix) + digits + _QUOTING.sub(r"\1\2", suffix))
