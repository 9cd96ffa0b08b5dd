"""A recognition result from its JSON.

pydantic builds a tree of the whole text before it validates any, at four times the text's size. So a large
result is cut into pieces, unread, and pydantic validates one at a time.
"""

from contextlib import suppress
from typing import Any

import msgspec
from pydantic import TypeAdapter

from domain.model.recognition import Posting, RecognitionResult, Row

_WHOLE_BYTES = 1 << 20
_ROWS_AT_ONCE = 500
# The fields of a document that grow with the report.
_TABLES: dict[str, TypeAdapter[list[Any]]] = {
    "rows": TypeAdapter(list[Row]),
    "postings": TypeAdapter(list[Posting]),
}


def parse_result(content: bytes) -> RecognitionResult:
    """Raises pydantic's ValidationError."""
    if len(content) > _WHOLE_BYTES:
        # Only the whole can say where in it a fault is.
        with suppress(msgspec.DecodeError, ValueError, RecursionError):
            return _in_pieces(content)
    return RecognitionResult.model_validate_json(content)


def _in_pieces(content: bytes) -> RecognitionResult:
    decode, encode = msgspec.json.decode, msgspec.json.encode
    outline = decode(content, type=dict[str, msgspec.Raw])
    documents = decode(outline.get("documents", b"null"), type=list[dict[str, msgspec.Raw]])
    emptied = [{name: [] if name in _TABLES else raw for name, raw in each.items()} for each in documents]
    result = RecognitionResult.model_validate_json(encode({**outline, "documents": emptied}))
    for document, unread in zip(result.documents, documents, strict=True):
        for name in document.model_fields_set & _TABLES.keys():
            rows, table = decode(unread[name], type=list[msgspec.Raw]), getattr(document, name)
            for start in range(0, len(rows), _ROWS_AT_ONCE):
                table += _TABLES[name].validate_json(encode(rows[start : start + _ROWS_AT_ONCE]))
    return result
