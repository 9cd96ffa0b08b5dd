"""Books composed straight from generated reports, by the real mapping rules and with no service."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count
from uuid import uuid4

from cli.generator.turnovers import Turnovers
from domain.books.composition import compose
from domain.books.model import Books
from domain.books.reports import read_report
from domain.books.sources import Source, StoredRow
from domain.books.stored_lines import stored_lines
from domain.books.versions import relevant, version_of
from domain.directory.model import Directory
from domain.documents.files import JobStatus, StoredFile
from domain.documents.mapping import map_result
from domain.documents.result import MONEY_TYPES, RecognitionResult, RecognizedDocument
from domain.kernel.periods import Span

_uploads = count()


def mapped(report, owner, companies=(), name=None, **source_fields):
    """A generated report as the books take it. `owner` and `companies` are `LegalEntity`s."""
    return read_report(*stored(report, owner, companies, name, **source_fields))


def stored(report, owner, companies=(), name=None, division=None, **source_fields):
    """Its source and its rows."""
    at = source_fields.pop(
        "uploaded_at", datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=next(_uploads))
    )
    header = report.header
    name = name or f"{header.account_code_raw or 'all'} {header.period_start} {header.period_end}.xlsx"
    file = StoredFile(
        uuid4(), owner.id, name, 1, "", "", "table", at, None, None, at, uuid4(), division=division
    )
    sheet = RecognizedDocument(header=header, group_schema=report.group_schema, rows=report.rows)
    if isinstance(report, Turnovers):
        sheet.corresponding = report.document().corresponding
    result = RecognitionResult(documents=[sheet]).model_dump_json().encode()
    job = replace(file.new_job(1, at), status=JobStatus.DONE)
    ((document, entries),) = map_result(
        result, file, job, Directory(uuid4(), [owner, *companies], [])
    ).documents
    shared = {key: getattr(document, key) for key in Source.__dataclass_fields__ if hasattr(document, key)}
    source = Source(
        **{**shared, "status": document.judged().status, **source_fields},
        file_name=name,
        uploaded_at=at,
        account=document.osv_account_code,
        tells_of_money=not entries or any(entry.data_type in MONEY_TYPES for entry in entries),
    )
    return source, list(map(as_stored, entries))


def as_stored(entry):
    return StoredRow(*(getattr(entry, name) for name in StoredRow.__struct_fields__))


def books_of(owner, reports, span, companies=()):
    """`reports` are generated ones, or what `mapped` gave. All are taken as current."""
    reports = [each if hasattr(each, "source") else mapped(each, owner, companies) for each in reports]
    span = Span(*span)
    wanted = relevant([report.source for report in reports], span)
    composition = compose([report for report in reports if report.source in wanted], *span)
    return Books(owner.id, span, version_of(wanted, span), composition.summary, stored_lines(composition))
