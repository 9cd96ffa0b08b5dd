"""Rows on their way from the mapper to the books, which then need not read them back from Postgres."""

from collections.abc import Mapping
from operator import itemgetter
from typing import TypeAlias
from uuid import UUID

import msgspec

from domain.books.sources import StoredRow
from domain.documents.model import MappedDocument
from domain.documents.osv.entry import Entry
from domain.documents.result import OSV_DOCUMENT
from domain.kernel.cache import Cache

RowsKey: TypeAlias = tuple[UUID, str]
"""A document's id and the digest of its rows. So rows in hand are the stored ones, or are never asked for."""

PackedRows: TypeAlias = Mapping[RowsKey, bytes]
"""The books are composed in another process, and pickling Decimals would cost more than reading them back."""

NO_ROWS: PackedRows = {}
# More would hold up the loop while they are packed.
_MOST_ROWS = 3000
_as_stored = itemgetter(*map(Entry._fields.index, StoredRow.__struct_fields__))
_decode = msgspec.msgpack.Decoder(list[StoredRow]).decode


def keep_rows(cache: Cache, mapped: MappedDocument) -> None:
    document, entries = mapped
    if document.document_type == OSV_DOCUMENT and len(entries) <= _MOST_ROWS:
        kept = dict(take_rows(cache, document.legal_entity_id))
        kept[document.id, document.entries_digest] = msgspec.msgpack.encode(list(map(_as_stored, entries)))
        cache.put(("rows", document.legal_entity_id), kept, sum(map(len, kept.values())))


def take_rows(cache: Cache, entity_id: UUID) -> PackedRows:
    return cache.take(("rows", entity_id)) or NO_ROWS


def unpacked(rows: PackedRows, key: RowsKey) -> list[StoredRow] | None:
    """One document's, just before they are read: the next then reuses their memory while the processor has it cached."""
    return _decode(rows[key]) if key in rows else None
