"""Findings as they are gathered, each with whom and what it concerns."""

from dataclasses import dataclass
from decimal import Decimal
from uuid import UUID, uuid5

from domain.closes.views import Step
from domain.consolidation.income.figures import Figures
from domain.kernel.findings import Finding

_POINTS = UUID("0b6f6a0e-52c7-4d0b-8f0c-3f5a8c9d2e11")


@dataclass(frozen=True)
class Point:
    step: Step
    finding: Finding
    legal_entity_id: UUID | None = None
    other_entity_id: UUID | None = None
    account: str | None = None
    amount: Decimal | None = None
    # Tells apart the points of one code and company. Those that share it are one.
    subject: str = ""
    file_id: UUID | None = None
    document_id: UUID | None = None
    counterparty_name: str | None = None
    estimate: Figures | None = None
    # Facts that the message does not give, and on whose change a waiver lapses.
    evidence: str = ""
    # Of `amount`, as an ISO code. None is that of the company's books.
    currency: str | None = None

    @property
    def id(self) -> UUID:
        """Waivers store it, so what goes into it must not change."""
        companies = sorted({str(each) for each in (self.legal_entity_id, self.other_entity_id) if each})
        return uuid5(_POINTS, f"{self.step} {self.finding.code} {companies} {self.subject}")
