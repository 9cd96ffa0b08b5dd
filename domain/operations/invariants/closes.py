"""A close is as it was signed, and while it stands its documents are too."""

from collections.abc import Iterator, Mapping, Sequence

from domain.closes.model import Close, SignedDocument, close_digest, reports_digest
from domain.closes.ports import UnitOfWork
from domain.closes.reports.of_books import LINES
from domain.closes.reports.stored import read_parts
from domain.documents.messages import CloseNotice
from domain.documents.model import Document
from domain.kernel.findings import Wording
from domain.kernel.periods import quarter_ending, quarter_to
from domain.operations.invariants.evidence import Violation

CLOSE_EDITED = Wording(
    "CLOSE_CHANGED",
    "The figures or the documents of the close of {end}, version {version}, are not as they were signed.",
    "Данные или документы закрытия по {end:%d.%m.%Y}, версия {version}, изменены после подписания.",
)
DOCUMENT_CHANGED = Wording(
    "SIGNED_DOCUMENT_CHANGED",
    "The document was signed for {end}, and is now gone, changed, replaced or no longer frozen.",
    "Документ подписан в периоде по {end:%d.%m.%Y}, а теперь удалён, изменён, заменён или не защищён.",
)
TIED_TO_NOTHING = Wording(
    "SIGNED_DOCUMENT_CHANGED",
    "The document is frozen or held for {end}, but no standing close says so.",
    "Документ закреплён или отложен для периода по {end:%d.%m.%Y}, но такого действующего закрытия нет.",
)
CLOSE_LOST = Wording(
    "CLOSE_LOST",
    "The period that ends on {end} was signed at {at:%Y-%m-%d %H:%M %Z}, as version {version}, and the database "
    "lacks that close. Recover it to a later point, or sign again.",
    "Период по {end:%d.%m.%Y} подписан {at:%d.%m.%Y %H:%M %Z}, версия {version}, но в базе этого закрытия нет. "
    "Восстановите её на более поздний момент или подпишите период заново.",
)
REOPENING_LOST = Wording(
    CLOSE_LOST.code,
    "The close of {end}, version {version}, was reopened at {at:%Y-%m-%d %H:%M %Z}, and still stands in the database. "
    "Reopen it again.",
    "Закрытие по {end:%d.%m.%Y}, версия {version}, открыто заново {at:%d.%m.%Y %H:%M %Z}, но в базе ещё действует. "
    "Откройте его ещё раз.",
)


def check_announced(notices: Sequence[CloseNotice], closes: Sequence[Close]) -> Iterator[Violation]:
    """The database has what the log tells of. Signing the period again settles what was lost before."""
    stored = {close.id: close for close in closes}
    for notice in {(each.close_id, each.event): each for each in notices}.values():
        own = (close for close in closes if close.period_end == notice.period_end)
        if any(close.signed_at > notice.occurred_at for close in own):
            continue
        close = stored.get(notice.close_id)
        is_signing = notice.event == "SIGNED"
        is_lost = close is None if is_signing else close is not None and close.stands
        if is_lost:
            lost = CLOSE_LOST if is_signing else REOPENING_LOST
            yield Violation(lost(end=notice.period_end, version=notice.version, at=notice.occurred_at), None)


def check_close(
    close: Close, sections: Mapping[str, bytes], signed: Sequence[SignedDocument]
) -> Iterator[Violation]:
    if close_digest(sections, signed) != close.digest:
        yield Violation(CLOSE_EDITED(end=close.period_end, version=close.version), None)


async def check_reports(uow: UnitOfWork, close: Close) -> list[Violation]:
    """Those that it recorded beside its sections, and their copy for SQL. An older close has none to compare."""
    if close.reports_digest is None:
        return []
    is_same = reports_digest(await uow.closes.part_digests(close.id)) == close.reports_digest
    for entity_id in (
        close.member_ids if is_same and close.stands and quarter_ending(close.period_end) else ()
    ):
        name = LINES.part_name(entity_id, quarter_to(close.period_end))
        recorded = await read_parts(uow, close, LINES.shape, {name: name}, keep=False)
        is_same = is_same and recorded[name] == await uow.closes.ledger_lines(close.id, entity_id)
    return [] if is_same else [Violation(CLOSE_EDITED(end=close.period_end, version=close.version), None)]


def check_tied(
    close: Close, signed: Sequence[SignedDocument], tied: Sequence[Document]
) -> Iterator[Violation]:
    """For a period's latest version. `tied` are the documents that are signed or held for the period now."""
    end = close.period_end
    frozen = {each.id: each for each in tied if end in each.signed_for}
    due = {each.document_id: each for each in signed} if close.stands else {}
    for document_id, was in due.items():
        now = frozen.get(document_id)
        if now is None or not now.counts or now.entries_digest != was.entries_digest:
            yield Violation(DOCUMENT_CHANGED(end=end), was.stored_file_id, document_id)
    for document in tied:
        if document.id not in due and (document.id in frozen or not close.stands):
            yield Violation(TIED_TO_NOTHING(end=end), document.stored_file_id, document.id)
