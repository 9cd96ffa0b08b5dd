"""The points about what the members have sent: reports that are owed, files, and documents."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from uuid import UUID

from domain.books.completeness.chasing import missing_in
from domain.books.completeness.views import CompletenessRow, MissingReport
from domain.books.divisions import of_a_division
from domain.books.ports import UnfinishedFile
from domain.closes.codes import Effect, rule_of
from domain.closes.points.raw import Point
from domain.closes.views import Step
from domain.documents.divisions import DIVISION_CODES
from domain.documents.files import FileStatus
from domain.documents.model import Document, DocumentStatus
from domain.kernel.findings import Finding, Wording

NO_COMPANIES = Wording(
    "NO_REPORTS",
    "No company is a member of the group on this date.",
    "На эту дату в группе нет ни одной организации.",
)
REPORT_MISSING = Wording(
    "REPORT_MISSING", "The report on {account} is missing. {why}", "Нет ведомости ({account}). {why}"
)
IN_WORK = Wording("FILE_IN_WORK", "{count} file(s) are still in work.", "Файлов в обработке: {count}.")
FAILED = Wording("FILE_FAILED", "«{name}» could not be read.", "Файл «{name}» не удалось прочитать.")
NEEDS_CHECK = Wording(
    "DOCUMENT_NEEDS_CHECK",
    "The report on {account} needs a check. {why}",
    "Ведомость ({account}) требует проверки. {why}",
)
LINKS_OUTDATED = Wording(
    "LINKS_OUTDATED",
    "The report on {account} does not follow the directory's last change yet.",
    "В ведомости ({account}) ещё не учтено последнее изменение справочника.",
)
RULES_OUTDATED = Wording(
    "RULES_OUTDATED",
    "The report on {account} was loaded by an earlier release. Today's rules read or check it otherwise, "
    "or its recognition result is gone.",
    "Ведомость ({account}) загружена прежней версией программы. Нынешние правила читают или проверяют её иначе, "
    "либо результат её распознавания утрачен.",
)
HELD = Wording(
    "PERIOD_CLOSED",
    "A report on {account} waits for this period to be reopened.",
    "Ведомость ({account}) ждёт, пока период не откроют заново.",
)
_CONFIRMED = Wording(
    "",
    "The report on {account} is confirmed as read right, but is wrong in itself. {why}",
    "Ведомость ({account}) подтверждена как прочитанная верно, но ошибка в ней самой. {why}",
)
_ACCOUNT = Wording("", "account {code}", "счёт {code}")
_WHOLE_CHART = Wording("", "the whole chart", "все счета")


def owed_reports(rows: Sequence[CompletenessRow], period_end: date) -> Iterator[Point]:
    """`rows` are the members'."""
    if not rows:
        yield Point(Step.COLLECT, NO_COMPANIES())
    for row in rows:
        yield from map(point_of, missing_in(row, period_end))


def point_of(report: MissingReport) -> Point:
    told = REPORT_MISSING(account=_account(report.account), why=report.why)
    subject = report.account or ""
    if report.division:
        told, subject = of_a_division(report.division, told), f"{subject}@{report.division}"
    return Point(Step.COLLECT, told, report.legal_entity_id, account=report.account, subject=subject)


def unfinished(files: Sequence[UnfinishedFile]) -> Iterator[Point]:
    in_work: dict[UUID, list[UUID]] = {}
    for file in files:
        if file.status is FileStatus.ERROR:
            told = FAILED(name=file.name)
            yield Point(Step.COLLECT, told, file.legal_entity_id, subject=str(file.id), file_id=file.id)
        else:
            in_work.setdefault(file.legal_entity_id, []).append(file.id)
    for entity_id, own in in_work.items():
        yield Point(Step.COLLECT, IN_WORK(count=len(own)), entity_id, file_id=own[0], evidence=str(own))


def doubted(documents: Iterable[Document], period_end: date) -> Iterator[Point]:
    """Of those that count or wait. One that this period's own signature holds back is no doubt of it."""
    for document in documents:
        findings, account = [*document.checks, *document.warnings], _account(document.osv_account_code)
        if document.held_for == period_end:
            continue
        if document.awaits_division:
            yield _about(document, Step.CHECK, next(each for each in findings if each.code in DIVISION_CODES))
        elif document.status is DocumentStatus.NEEDS_CHECK or document.held_for:
            yield _about(document, Step.CHECK, NEEDS_CHECK(account=account, why=findings[0]))
        elif document.counts:
            first_of_each = {each.code: each for each in reversed(findings)}
            for code, finding in first_of_each.items():
                if rule_of(code).effect is Effect.BLOCKS:
                    told = _CONFIRMED(account=account, why=finding, row_number=finding.row_number)
                    yield _about(document, Step.CHECK, told.model_copy(update={"code": code}))


def outdated(documents: Iterable[Document], told: Wording) -> Iterator[Point]:
    for document in documents:
        yield _about(document, Step.CHECK, told(account=_account(document.osv_account_code)))


def held(documents: Iterable[Document], period_end: date) -> Iterator[Point]:
    """A new export that repeats the signed figures leaves nothing to decide."""
    for document in documents:
        if document.held_for == period_end and document.would_change != []:
            yield _about(document, Step.SIGN, HELD(account=_account(document.osv_account_code)))


def _about(document: Document, step: Step, finding: Finding) -> Point:
    return Point(
        step,
        finding,
        document.legal_entity_id,
        account=document.osv_account_code,
        subject=str(document.id),
        file_id=document.stored_file_id,
        document_id=document.id,
        evidence=f"{document.entries_digest} {[each.code for each in (*document.checks, *document.warnings)]}",
    )


def _account(code: str | None) -> Finding:
    return _ACCOUNT(code=code) if code else _WHOLE_CHART()
