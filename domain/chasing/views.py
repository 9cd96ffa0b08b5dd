"""What the routes of chasing give."""

from datetime import date, datetime
from enum import StrEnum
from typing import Self
from uuid import UUID

from pydantic import BaseModel, Field

from domain.books.completeness.views import MissingReport
from domain.chasing.model import Deadline, LetterStatus, Person
from domain.kernel.findings import Finding
from domain.kernel.periods import Span


class ReportKind(StrEnum):
    TRIAL_BALANCE = "TRIAL_BALANCE"
    # «Обороты счета»: a trial balance with corresponding accounts.
    TURNOVERS = "TURNOVERS"
    CARD = "CARD"


class Grouping(StrEnum):
    COUNTERPARTY = "COUNTERPARTY"
    CONTRACT = "CONTRACT"
    # Of other income and costs.
    ITEM = "ITEM"


class ReportStatus(StrEnum):
    MISSING = "MISSING"
    # It will be owed once the whole chart has come.
    FORESEEN = "FORESEEN"
    # It counts, and must be exported again with the others if the books are corrected.
    RECEIVED = "RECEIVED"


class ListedReport(MissingReport):
    """With its settings in 1C. Every report is of the accounting ledger (БУ), by sub-account."""

    kind: ReportKind
    grouping: list[Grouping] = Field(description="Below the sub-accounts. With none, any analytics will do.")
    counterparties: list[str] = Field(description="Of a card: its «Отбор», as the company's books name them.")
    counterparty_id: UUID | None = Field(description="Of a card that a pair asks for: the other company.")
    settings: Finding = Field(description="All of its settings, in words.")
    status: ReportStatus

    @property
    def span(self) -> Span:
        return Span(self.period_start, self.period_end)

    @property
    def key(self) -> tuple[object, ...]:
        """The same for the reports that would be versions of each other."""
        return (
            *(self.legal_entity_id, self.division, self.account, self.period_start, self.period_end),
            *(self.is_card, *self.counterparties),
        )


class Responsible(BaseModel):
    people: list[Person] = Field(max_length=20, description="Each gets the company's reminders.")


class DeadlineView(BaseModel):
    period_end: date
    due_on: date | None = Field(description="The last day for the companies' reports.")
    remind_days_before: list[int]

    @classmethod
    def of(cls, period_end: date, deadline: Deadline | None) -> Self:
        if deadline is None or deadline.due_on is None:
            return cls(period_end=period_end, due_on=None, remind_days_before=[])
        return cls(
            period_end=period_end, due_on=deadline.due_on, remind_days_before=deadline.remind_days_before
        )


class LetterView(BaseModel, from_attributes=True):
    id: UUID
    email: str
    legal_entity_ids: list[UUID]
    created_at: datetime
    status: LetterStatus = Field(description="`SENT` means that the mail server has taken it.")
    refusal: str | None = Field(description="Why the mail server did not take it, or has not yet.")


class Reminded(BaseModel):
    letters: list[LetterView] = Field(description="One for each person who has something to do.")
    unattended: list[UUID] = Field(description="Companies that have something to do, and nobody responsible.")
