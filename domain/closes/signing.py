"""Signing a period."""

import asyncio
from collections.abc import Collection, Mapping
from datetime import date
from uuid import UUID, uuid4

from domain.books.model import Books, Span
from domain.books.periods import quarter_to
from domain.closes.announcing import announce
from domain.closes.checklist import Closing, open_points
from domain.closes.figures import BOOKS, SignedBooks
from domain.closes.guard import require_open
from domain.closes.model import Close, Part, SignedDocument, close_digest
from domain.closes.points import Points
from domain.consolidation.queries import whole_consolidation
from domain.model.access import Role, User
from domain.model.directory import Directory
from domain.model.documents import Document
from domain.model.effects import DirectoryChange
from domain.model.errors import Refused
from domain.model.files import StoredFile
from domain.model.findings import Wording
from domain.model.names import normalize_name
from domain.model.refusals import Blocked
from domain.ports.records import UnitOfWork
from domain.reconciliation.queries import whole_reconciliation
from domain.reports.trial_balance import trial_balance_of

BLOCKED = Wording(
    "CLOSE_BLOCKED",
    "The period has {count} open point(s). Deal with them, or sign with «force» and a reason.",
    "Открытых вопросов по периоду: {count}. Решите их или подпишите принудительно, указав причину.",
)
NO_REASON = Wording(
    "REASON_REQUIRED",
    "Give a reason for signing with «force».",
    "Укажите причину принудительного подписания.",
)


async def sign_period(
    closing: Closing, user: User, period_end: date, *, force: bool = False, reason: str | None = None
) -> Close:
    """Record the period's documents and figures as its next version. Raises Forbidden, Refused or Conflict.

    No file is mapped while it holds the closes' lock, so one that races it is wholly in or wholly out.
    """
    user.require(Role.ADMIN)
    if force and not reason:
        raise Refused(NO_REASON())
    async with closing.uow() as uow:
        await require_open(uow, period_end)
    # A first look without the lock. It also brings the kept books up to date, so that the lock is held briefly.
    _require_ready(await open_points(closing, user, period_end, whole_group=True), force)

    async with closing.uow() as uow:
        await uow.closes.lock(shared=False)
        await require_open(uow, period_end)
        await uow.directory.hold_version()
        directory, span = await uow.directory.read(), quarter_to(period_end)
        points = await open_points(closing, user, period_end, whole_group=True)
        async with closing.books() as stored:
            account_names = await stored.accounts()
        books = await stored.ledger.books(points.companies, span)
        documents = await _documents_of(uow, books, span)
        points.outdated(await _behind_the_directory(uow, directory, [each for each, _ in documents]))
        _require_ready(points, force)

        parts = await _figures(closing, period_end, books, directory, account_names)
        signed = [_as_signed(*each) for each in documents]
        close = Close(
            id=uuid4(),
            period_end=period_end,
            version=len(await uow.closes.versions(period_end)) + 1,
            member_ids=list(points.companies),
            signed_by_email=user.email,
            signed_at=uow.now(),
            reason=reason,
            blockers=points.blockers,
            remarks=points.remarks,
            digest=close_digest(parts, signed),
        )
        await uow.closes.add(close, parts, signed)
        await announce(uow, user, close)
        await uow.commit()
    return close


def _require_ready(points: Points, force: bool) -> None:
    if points.blockers and not force:
        raise Blocked(BLOCKED(count=len(points.blockers)), points.blockers)


async def _documents_of(
    uow: UnitOfWork, books: Mapping[UUID, Books], span: Span
) -> list[tuple[Document, StoredFile]]:
    """Those that count and end in the period, and the earlier ones that its figures are derived from."""
    found = []
    for entity_id, own in books.items():
        family = await uow.documents.whole_family(entity_id)
        sources = {source.document_id for source in own.summary.sources}
        for document in family.documents.values():
            end = document.period_end
            if document.counts and end and end <= span.end and (end >= span.start or document.id in sources):
                found.append((document, family.files[document.stored_file_id]))
    return found


async def _behind_the_directory(
    uow: UnitOfWork, directory: Directory, documents: Collection[Document]
) -> list[Document]:
    """Unconfirmed documents whose re-mapping is still queued or was held back. Signing would freeze stale links."""
    loose = [document for document in documents if not document.is_frozen]
    names = [name for entity in directory.entities.values() for name in entity.names]
    keys = set(map(normalize_name, [*names, *(link.name for link in directory.links.values())]))
    mentions = await uow.documents.mentions(
        keys, {entity.inn for entity in directory.entities.values()}, loose
    )
    return await asyncio.to_thread(DirectoryChange(directory, directory).outdated, mentions, loose)


async def _figures(
    closing: Closing,
    period_end: date,
    books: Mapping[UUID, Books],
    directory: Directory,
    account_names: dict[str, str],
) -> dict[Part, bytes]:
    reconciliation = await whole_reconciliation(closing.group, period_end)
    consolidation = await whole_consolidation(closing.group, period_end)

    def as_json() -> dict[Part, bytes]:
        entities = [directory.entities[entity_id] for entity_id in books]
        signed = [
            SignedBooks(
                inn=each.inn, trial_balance=trial_balance_of(books[each.id], each.name, account_names)
            )
            for each in entities
        ]
        return {
            Part.BOOKS: BOOKS.dump_json(signed),
            Part.RECONCILIATION: reconciliation.model_dump_json().encode(),
            Part.CONSOLIDATION: consolidation.sheet.model_dump_json().encode(),
            Part.CONSOLIDATION_DETAILS: consolidation.model_dump_json().encode(),
        }

    return await asyncio.to_thread(as_json)


def _as_signed(document: Document, file: StoredFile) -> SignedDocument:
    return SignedDocument(
        document_id=document.id,
        stored_file_id=file.id,
        legal_entity_id=document.legal_entity_id,
        file_name=file.name,
        sha256=file.sha256,
        account=document.osv_account_code,
        period_start=document.period_start,
        period_end=document.period_end,
        status=document.status,
        entries_digest=document.entries_digest,
    )
