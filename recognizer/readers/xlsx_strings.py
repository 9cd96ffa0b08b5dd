"""A workbook's shared strings, where they are plain text in UTF-8, exactly as calamine gives them."""

import re
import zlib
from zipfile import BadZipFile

from recognizer.readers.archive import Package

_PART = "xl/sharedStrings.xml"
_SPACE = " \t\r\n"
_HEAD = re.compile(
    r"""\ufeff?(?:<\?xml\ version="1\.0"(?:\ encoding="(?i:utf-8)")?(?:\ standalone="\w+")?\s*\?>)?
    \s*<sst(?:\s+[\w:]+="[^<>"]*")*+\s*>\s*""",
    re.X,
)
# The last choice takes all that follows the last plain string.
_STRING = re.compile(r'<si>\s*+<t( xml:space="preserve"|)>([^<]*+)</t>\s*+</si>\s*+|(.+)', re.S)
_ESCAPED_CHARACTER = re.compile(r"_x[0-9A-Fa-f+]{4}_")
_UNKNOWN_ENTITY = re.compile(r"&(?!quot;|amp;|lt;|gt;|apos;|#10;|#13;)")
# In the order of replacing.
_ENTITIES = {
    "&quot;": '"',
    "&lt;": "<",
    "&gt;": ">",
    "&apos;": "'",
    "&#10;": "\n",
    "&#13;": "\r",
    "&amp;": "&",
}
# XML has no way to spell it.
_BETWEEN = "\0"


def plain_strings(package: Package) -> list[str] | None:
    """None if there is anything else among them, such as text in several fonts."""
    if _PART not in package:
        return []
    try:
        with package.open(_PART) as part:
            xml = part.read().decode()
    except (UnicodeDecodeError, BadZipFile, zlib.error):
        return None
    head = _HEAD.match(xml)
    if not head or _BETWEEN in xml or _UNKNOWN_ENTITY.search(xml) or _ESCAPED_CHARACTER.search(xml):
        return None
    pieces = _STRING.split(xml[head.end() :])
    if len(pieces) == 1 or (pieces[-2] or "").rstrip(_SPACE) != "</sst>":
        return None
    preserved, texts = pieces[1:-4:4], pieces[2:-4:4]
    if "&" in xml or xml.find("\r", head.end()) > 0:
        texts = _unescaped(texts)
    return [text if kept else text.strip(_SPACE) for kept, text in zip(preserved, texts, strict=True)]


def _unescaped(texts: list[str]) -> list[str]:
    joined = _BETWEEN.join(texts).replace("\r\n", "\n").replace("\r", "\n")
    for entity, character in _ENTITIES.items():
        joined = joined.replace(entity, character)
    return joined.split(_BETWEEN) if texts else []
