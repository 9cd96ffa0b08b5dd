"""A document (one sheet of a file) and its entries."""

import hashlib
import zlib
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple, Self
from uuid import UUID

from pydantic import TypeAdapter

from domain.errors import Conflict
from domain.findings import Finding, Wording
from domain.recognition import Amount

ALREADY_CONFIRMED = Wording(
    "DOCUMENT_ALREADY_CONFIRMED", "The document is already confirmed.", "Документ уже подтверждён."
)


class DocumentStatus(StrEnum):
    RECOGNIZED = "RECOGNIZED"
    NEEDS_CHECK = "NEEDS_CHECK"
    CONFIRMED = "CONFIRMED"


class Check(StrEnum):
    MATCH = "MATCH"
    MISMATCH = "MISMATCH"
    UNKNOWN = "UNKNOWN"


@dataclass(frozen=True)
class Document:
    id: UUID
    stored_file_id: UUID
    legal_entity_id: UUID
    # The job whose result its entries came from.
    recognition_job_id: UUID
    document_type: str
    locator: str | None
    position: int
    osv_account_code: str | None
    organization_name: str | None
    organization_inn: str | None
    filter: str | None
    period_start: date | None
    period_end: date | None
    period_year: int | None
    period_quarter: int | None
    titled_cumulative: bool
    is_cumulative: bool
    period_check: Check
    counterparty_check: Check
    group_schema: list[str]
    checks: list[Finding]
    warnings: list[Finding]
    entry_count: int
    # Lets a re-map see that nothing changed without reading the entries back.
    entries_digest: str
    # `name_hash` of every company name in it: finds the documents that a new alias may touch.
    name_hashes: list[int]
    root_opening_debit: Decimal | None
    root_opening_credit: Decimal | None
    root_closing_debit: Decimal | None
    root_closing_credit: Decimal | None
    # Of the documents that share a slot, one is current. None if the period could not be read.
    slot: str | None
    # The slots of one type, account and year, which rules may compare with each other.
    series: str
    status: DocumentStatus = DocumentStatus.RECOGNIZED
    is_current: bool = False
    replaced_by_document_id: UUID | None = None
    confirmed_by: UUID | None = None
    confirmed_at: datetime | None = None

    @property
    def is_confirmed(self) -> bool:
        return self.status is DocumentStatus.CONFIRMED

    @property
    def is_sound(self) -> bool:
        """Whether it may displace any other document of its slot."""
        mismatch = Check.MISMATCH in (self.period_check, self.counterparty_check)
        return self.is_confirmed or (self.entry_count > 0 and not mismatch)

    def stepped_down(self) -> Self:
        """Neither current nor replaced."""
        return replace(self, is_current=False, replaced_by_document_id=None)

    def warned(self, wording: Wording, warning: Finding | None) -> Self:
        """With `warning` as its one warning of that kind, or with none, and the status that follows."""
        warnings = [other for other in self.warnings if other.code != wording.code]
        if warning:
            warnings.append(warning)
        return replace(self, warnings=sorted(warnings, key=lambda finding: finding.code)).judged()

    def judged(self) -> Self:
        """Every reason for `NEEDS_CHECK` is a check or a warning, so the card always explains it."""
        if self.is_confirmed:
            return self
        doubtful = self.checks or self.warnings
        return replace(self, status=DocumentStatus.NEEDS_CHECK if doubtful else DocumentStatus.RECOGNIZED)

    def confirm(self, by: UUID, at: datetime) -> Self:
        """Raises Conflict the second time."""
        if self.is_confirmed:
            raise Conflict(ALREADY_CONFIRMED())
        return replace(self, status=DocumentStatus.CONFIRMED, confirmed_by=by, confirmed_at=at)


class Entry(NamedTuple):
    """One stored row. There are millions, so it is a tuple and its ids are UUIDs as text.

    `party_*` describe the nearest counterparty row at or above it, so that sums by counterparty can be
    taken over leaves whatever the order of the grouping fields.
    """

    id: str
    parent_entry_id: str | None
    row_number: int
    parent_row_number: int | None
    level: int
    row_type: str
    name: str | None
    group_field: str | None
    is_leaf: bool
    account_code_raw: str | None
    account_code: str | None
    account_root: str | None
    account_id: str | None
    data_type: str
    counterparty_name: str | None
    counterparty_inn: str | None
    counterparty_id: str | None
    party_row_number: int | None
    party_key: str | None
    party_id: str | None
    opening_debit: Amount | None
    opening_credit: Amount | None
    turnover_debit: Amount | None
    turnover_credit: Amount | None
    closing_debit: Amount | None
    closing_credit: Amount | None


class MappedDocument(NamedTuple):
    document: Document
    entries: list[Entry]


_ENTRIES = TypeAdapter(list[Entry])
# Digests are stored, and another number would change them.
_DIGESTED_AT_ONCE = 500


def entries_digest(entries: list[Entry]) -> str:
    digest = hashlib.sha256()
    for start in range(0, len(entries), _DIGESTED_AT_ONCE):
        digest.update(_ENTRIES.dump_json(entries[start : start + _DIGESTED_AT_ONCE]))
    return digest.hexdigest()


def name_hash(normalized_name: str) -> int:
    """A collision only costs a re-map that changes nothing."""
    return zlib.crc32(normalized_name.encode()) >> 1
