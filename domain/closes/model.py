"""A close: one version of a signed period, with the documents and figures that it records."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime
from enum import StrEnum
from typing import Self
from uuid import UUID, uuid5

from domain.closes.blockers import Blocker, Waiver
from domain.documents.model import DocumentStatus
from domain.kernel.access import User
from domain.kernel.errors import Conflict
from domain.kernel.findings import Wording

ALREADY_REOPENED = Wording(
    "CLOSE_REOPENED", "This version has been reopened already.", "Эта версия периода уже открыта заново."
)


class Section(StrEnum):
    """A close keeps each of these as JSON, written once and never again."""

    BOOKS = "books"
    RECONCILIATION = "reconciliation"
    # What `GET /consolidation` gave.
    CONSOLIDATION = "consolidation"
    # The same, with the eliminated rows and the adjustments.
    CONSOLIDATION_DETAILS = "consolidation-details"
    # Each member's. A close that 0.2.0 signed has none.
    STATEMENTS = "statements"


SECTIONS = frozenset(Section)


@dataclass(frozen=True)
class SignedDocument:
    """A document as it was when the period was signed."""

    document_id: UUID
    stored_file_id: UUID
    legal_entity_id: UUID
    file_name: str
    sha256: str
    account: str | None
    period_start: date | None
    period_end: date | None
    status: DocumentStatus
    entries_digest: str


@dataclass(frozen=True)
class LedgerBooks:
    """A member's signed quarter, as the views of SQL show it."""

    legal_entity_id: UUID
    company_name: str
    company_inn: str
    currency: str | None
    findings: list[str]


@dataclass(frozen=True)
class Close:
    id: UUID
    period_end: date
    version: int
    member_ids: list[UUID]
    signed_by_email: str
    signed_at: datetime
    reason: str | None
    # Those that were accepted: each by its waiver, or else by `force`.
    blockers: list[Blocker]
    remarks: list[Blocker]
    digest: str
    reopened_by_email: str | None = None
    reopened_at: datetime | None = None
    reopen_reason: str | None = None
    approved_by_email: str | None = None
    # Of the reports that it recorded beside its sections. None if it is older than they are.
    reports_digest: str | None = None

    @property
    def stands(self) -> bool:
        return self.reopened_at is None

    @property
    def forced(self) -> bool:
        return any(each.waiver is None for each in self.blockers)

    @property
    def has_open_points(self) -> bool:
        return bool(self.blockers)

    @property
    def waivers(self) -> list[Waiver]:
        """One for each of `blockers`. What was forced, the signer has waived with the close's reason."""
        by_force = self.period_end, self.reason or "", None, self.signed_by_email, self.signed_at
        return [
            each.waiver or each.accepted(uuid5(self.id, str(number)), *by_force)
            for number, each in enumerate(self.blockers)
        ]

    def reopen(self, by: User, at: datetime, reason: str) -> Self:
        """Raises Conflict the second time."""
        if not self.stands:
            raise Conflict(ALREADY_REOPENED())
        return replace(self, reopened_by_email=by.email, reopened_at=at, reopen_reason=reason)


def close_digest(parts: Mapping[str, bytes], documents: Iterable[SignedDocument]) -> str:
    """The digest of a close's sections and documents. It is stored, so what goes into it must never change."""
    lines = [f"{name} {hashlib.sha256(parts[name]).hexdigest()}" for name in SECTIONS if name in parts]
    lines += [f"{each.document_id} {each.sha256} {each.entries_digest}" for each in documents]
    return hashlib.sha256("\n".join(sorted(lines)).encode()).hexdigest()


def reports_digest(part_digests: Mapping[str, str]) -> str:
    """From the SHA-256 of each part that is no section. It is stored too."""
    lines = sorted(f"{name} {digest}" for name, digest in part_digests.items() if name not in SECTIONS)
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()
