"""One recognised ОСВ sheet as a document."""

import re
from datetime import date
from uuid import UUID

from domain.model.directory import Directory, LegalEntity
from domain.model.documents import Check, Document, MappedDocument, Total, name_hash
from domain.model.errors import Refused
from domain.model.files import Job, StoredFile
from domain.model.findings import Finding, Wording
from domain.model.names import normalize_name
from domain.model.periods import classify_period
from domain.model.recognition import MONEY_TYPES, Header, RecognizedDocument
from domain.osv.accounts import normalize_account_code
from domain.osv.entries import map_entries
from domain.osv.entry import Entry, entries_digest

OTHER_COMPANY = Wording(
    "COUNTERPARTY_MISMATCH",
    "The header names {named}, but the file was uploaded for {owner}.",
    "В заголовке указано: {named}, а файл загружен для {owner}.",
)
OTHER_PERIOD = Wording(
    "PERIOD_MISMATCH",
    "The report ends on {found}, but the upload expected {expected}.",
    "Отчёт заканчивается {found:%d.%m.%Y}, а при загрузке ожидалось {expected:%d.%m.%Y}.",
)
NO_PERIOD = Wording(
    "PERIOD_UNKNOWN",
    "The report's period could not be read, so it counts for no period. Export it with its title.",
    "Не удалось прочитать период отчёта, поэтому он не отнесён ни к одному периоду. Выгрузите его с заголовком.",
)
UNREAD_AMOUNT = Wording(
    "UNREADABLE_AMOUNT",
    "The parser could not read an amount in row {row_number}.",
    "В строке {row_number} не удалось прочитать сумму.",
)
NO_ROWS = Wording(
    "RESULT_INVALID",
    "A document of the recognition result has no «rows».",
    "У документа в результате распознавания нет поля «rows».",
)


def map_osv(
    document_id: UUID,
    position: int,
    sheet: RecognizedDocument,
    file: StoredFile,
    job: Job,
    directory: Directory,
) -> MappedDocument:
    """Raises Refused if the rows are absent or not a tree."""
    if "rows" not in sheet.model_fields_set:
        raise Refused(NO_ROWS(sheet=sheet.locator))
    header, owner = _completed(sheet.header), directory.entities[file.legal_entity_id]
    entries = map_entries(document_id, sheet.rows, directory, sheet.locator)
    root = next((entry for entry in entries if entry.level == 0), None)
    account = normalize_account_code(header.account_code_raw)
    period = _period_key(header)
    year = header.period_year or (header.period_end and header.period_end.year)
    series = f"{sheet.type}/{account or '*'}/{year or '*'}"
    company_check = _company_check(header, owner)
    period_check = _period_check(header, file.expected_period_end)
    names = {entry.party_key for entry in entries} | {normalize_name(header.organization_name or "")}

    warnings: list[Finding] = []
    if company_check is Check.MISMATCH:
        named = _company(header.organization_name, header.organization_inn)
        warnings.append(
            OTHER_COMPANY(sheet=sheet.locator, named=named, owner=_company(owner.name, owner.inn))
        )
    if period_check is Check.MISMATCH:
        expected = file.expected_period_end
        warnings.append(OTHER_PERIOD(sheet=sheet.locator, found=header.period_end, expected=expected))
    if period is None:
        warnings.append(NO_PERIOD(sheet=sheet.locator))
    if not sheet.checks and (unread := next(filter(_lacks_an_amount, entries), None)):
        warnings.append(UNREAD_AMOUNT(sheet=sheet.locator, row_number=unread.row_number))

    document = Document(
        id=document_id,
        stored_file_id=file.id,
        legal_entity_id=owner.id,
        recognition_job_id=job.id,
        document_type=sheet.type,
        locator=sheet.locator,
        position=position,
        osv_account_code=account,
        organization_name=header.organization_name,
        organization_inn=header.organization_inn,
        filter=header.filter,
        period_start=header.period_start,
        period_end=header.period_end,
        period_year=header.period_year,
        period_quarter=header.period_quarter,
        titled_cumulative=header.is_cumulative,
        is_cumulative=header.is_cumulative,
        period_check=period_check,
        counterparty_check=company_check,
        group_schema=sheet.group_schema,
        checks=[check.model_copy(update={"sheet": check.sheet or sheet.locator}) for check in sheet.checks],
        warnings=warnings,
        entry_count=len(entries),
        entries_digest=entries_digest(entries),
        name_hashes=sorted({name_hash(name) for name in names if name}),
        root_opening_debit=root.opening_debit if root else None,
        root_opening_credit=root.opening_credit if root else None,
        root_closing_debit=root.closing_debit if root else None,
        root_closing_credit=root.closing_credit if root else None,
        slot=f"{series}/{period}" if period else None,
        series=series,
        currency=header.currency,
        totals=[Total.model_validate(row) for row in sheet.rows if row.row_type == "TOTAL"],
    )
    return MappedDocument(document, entries)


def _completed(header: Header) -> Header:
    """A parser may give the dates alone. Their quarter must still be one slot with the same quarter named."""
    period = classify_period(header.period_start, header.period_end)
    if period.quarter is None or (header.period_year and header.period_quarter):
        return header
    derived = {
        "period_year": period.year,
        "period_quarter": period.quarter,
        "is_cumulative": period.is_cumulative,
    }
    return header.model_copy(update=derived)


def _lacks_an_amount(entry: Entry) -> bool:
    # `None in` would call Decimal's slow comparison six times a row.
    return (
        entry.opening_debit is None
        or entry.opening_credit is None
        or entry.turnover_debit is None
        or entry.turnover_credit is None
        or entry.closing_debit is None
        or entry.closing_credit is None
    ) and entry.data_type in MONEY_TYPES


def _period_key(header: Header) -> str | None:
    if header.period_year and header.period_quarter:
        return f"Q{header.period_quarter}"
    return f"{header.period_start or ''}..{header.period_end}" if header.period_end else None


def _company_check(header: Header, owner: LegalEntity) -> Check:
    if digits := re.sub("[^0-9]", "", header.organization_inn or ""):
        return Check.MATCH if digits == owner.inn else Check.MISMATCH
    if not header.organization_name or not normalize_name(header.organization_name):
        return Check.UNKNOWN
    return Check.MATCH if owner.answers_to(header.organization_name) else Check.MISMATCH


def _period_check(header: Header, expected_end: date | None) -> Check:
    if expected_end is None or header.period_end is None:
        return Check.UNKNOWN
    return Check.MATCH if header.period_end == expected_end else Check.MISMATCH


def _company(name: str | None, inn: str | None) -> str:
    return ", ".join(filter(None, (name, inn and f"ИНН {inn}")))
