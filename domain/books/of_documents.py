"""Trial balances as reports for `compose`, straight from a transaction's documents and entries."""

from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from domain.books.reports import Report, read_report
from domain.model.documents import Document
from domain.model.files import StoredFile
from domain.model.recognition import MONEY_TYPES
from domain.osv.entry import Entry
from domain.reports.books import Source, StoredRow

_stored_row = attrgetter(*StoredRow._fields)


def report_of(source: Source, entries: Sequence[Entry]) -> Report:
    # The first rules did not note whether a document has money.
    has_money = not entries or any(entry.data_type in MONEY_TYPES for entry in entries)
    rows = (StoredRow._make(_stored_row(entry)) for entry in entries)
    return read_report(replace(source, tells_of_money=has_money), rows)


def source_of(document: Document, file: StoredFile) -> Source:
    return Source(
        id=document.id,
        stored_file_id=file.id,
        legal_entity_id=document.legal_entity_id,
        file_name=file.name,
        uploaded_at=file.uploaded_at,
        account=document.osv_account_code,
        filter=document.filter,
        period_start=document.period_start,
        period_end=document.period_end,
        period_quarter=document.period_quarter,
        is_cumulative=document.is_cumulative,
        status=document.status,
        group_schema=document.group_schema,
        entry_count=document.entry_count,
        entries_digest=document.entries_digest,
        tells_of_money=document.has_money,
        currency=document.currency,
        totals=document.totals,
    )
