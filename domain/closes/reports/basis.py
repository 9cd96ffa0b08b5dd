"""Saying whose figures an answer or a file holds, where its period is signed."""

from datetime import datetime
from enum import StrEnum
from typing import Literal
from uuid import UUID

from pydantic import BaseModel, Field

from domain.closes.reports.differences import Differences, differences_since
from domain.closes.reports.period import Period
from domain.closes.staleness import why_stale
from domain.kernel.findings import Finding, Wording
from domain.kernel.tables import Stamp

AS_SIGNED = Wording(
    "AS_SIGNED",
    "As signed: version {version}, by {email} on {at:%Y-%m-%d}.",
    "Подписанные данные: версия {version}, {email}, {at:%d.%m.%Y}.",
)
DERIVED = Wording(
    "DERIVED_FROM_SIGNED",
    "Version {version} did not record this report. It is worked out from the signed documents, by today's rules "
    "and directory.",
    "В версии {version} этот отчёт не сохранён. Он построен из подписанных документов по нынешним правилам и "
    "справочнику.",
)
OPEN_POINTS = Wording(
    "HAS_OPEN_POINTS",
    "Version {version} is not a clean close: it was signed with open points.",
    "Версия {version} подписана с открытыми вопросами.",
)
REOPENED = Wording(
    "CLOSE_REOPENED",
    "Version {version} no longer stands: it was reopened.",
    "Версия {version} больше не действует: период открыт заново.",
)
STALE = Wording(
    "CLOSE_STALE",
    "Version {version} is stale: an earlier period that it opens from has changed since it was signed.",
    "Версия {version} устарела: после её подписания изменился один из предыдущих периодов.",
)
LIVE = Wording(
    "LIVE_FIGURES",
    "These are today's figures, and not those signed as version {version}.",
    "Это текущие данные, а не подписанные в версии {version}.",
)
NOT_AS_SIGNED = Wording(
    "NOT_AS_SIGNED",
    "Today's figures differ from the signed ones: in the books of {books} company(ies), in {pairs} pair(s) "
    "and on {accounts} consolidated account(s).",
    "Текущие данные отличаются от подписанных. Организаций: {books}, пар: {pairs}, счетов консолидации: {accounts}.",
)

_SHOWN = 100


class Figures(StrEnum):
    SIGNED = "SIGNED"
    # The close did not record them. They are worked out from its documents, by today's rules and directory.
    DERIVED = "DERIVED"
    LIVE = "LIVE"


class Basis(BaseModel):
    figures: Figures
    close_id: UUID
    version: int
    status: Literal["SIGNED", "REOPENED"]
    signed_at: datetime
    signed_by_email: str
    has_open_points: bool
    is_stale: bool
    notes: list[Finding] = Field(description="The same in words, to be shown with the figures.")
    differences: Differences | None = Field(
        description="Null with `SIGNED`. A route of one company compares that company's own figures alone."
    )

    @property
    def stamp(self) -> Stamp:
        doubts = {
            "с открытыми вопросами": self.has_open_points,
            "отменена": self.status == "REOPENED",
            "устарела": self.is_stale,
            "пересчитано": self.figures is Figures.DERIVED,
        }
        words = [f"версия {self.version}", *(word for word, is_so in doubts.items() if is_so)]
        is_live = self.figures is Figures.LIVE
        label = "текущие данные, не подписаны" if is_live else ", ".join(words)
        return Stamp(label, [each.russian for each in self.notes], is_live or any(doubts.values()))


async def basis_of(period: Period) -> Basis | None:
    """Ask once the report has been read. None if the period is not signed, and no version was asked for."""
    if (close := period.close) is None:
        return None
    is_stale, version = bool(await why_stale(period.uow, close)), close.version
    if period.is_live:
        figures, notes = Figures.LIVE, [LIVE(version=version)]
    elif period.is_derived:
        figures, notes = Figures.DERIVED, [DERIVED(version=version)]
    else:
        figures = Figures.SIGNED
        notes = [AS_SIGNED(version=version, email=close.signed_by_email, at=close.signed_at)]
    differences = None
    if figures is not Figures.SIGNED:
        every_one = await differences_since(period, close)
        notes += _in_words(every_one)
        differences = Differences(**{name: changes[:_SHOWN] for name, changes in every_one})
    doubts = (OPEN_POINTS, close.has_open_points), (REOPENED, not close.stands), (STALE, is_stale)
    return Basis(
        figures=figures,
        close_id=close.id,
        version=version,
        status="SIGNED" if close.stands else "REOPENED",
        signed_at=close.signed_at,
        signed_by_email=close.signed_by_email,
        has_open_points=close.has_open_points,
        is_stale=is_stale,
        notes=[*notes, *(wording(version=version) for wording, is_so in doubts if is_so)],
        differences=differences,
    )


def _in_words(differences: Differences) -> list[Finding]:
    books, pairs, accounts = len(differences.books), len(differences.pairs), len(differences.consolidation)
    return [NOT_AS_SIGNED(books=books, pairs=pairs, accounts=accounts)] if books or pairs or accounts else []
