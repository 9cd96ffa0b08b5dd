"""Signing a period."""

import hashlib
from datetime import date
from typing import NamedTuple
from uuid import UUID, uuid4

from domain.closes.announcing import announce
from domain.closes.approvals import CHECKLIST_CHANGED, approvals_of, lacks_approval
from domain.closes.blockers import Blocked
from domain.closes.model import Close, SignedDocument, close_digest, reports_digest
from domain.closes.points.gathering import PeriodState, read_state
from domain.closes.ports import UnitOfWork
from domain.closes.reports.recording import record_period
from domain.documents.ports.objects import ObjectStore
from domain.documents.signed_periods import require_open
from domain.kernel.access import User
from domain.kernel.errors import Conflict, Refused
from domain.kernel.findings import Wording
from domain.kernel.periods import quarter_start, quarter_to

BLOCKED = Wording(
    "CLOSE_BLOCKED",
    "The period has {count} open point(s). Deal with them or waive them, or sign with «force» and a reason.",
    "Открытых вопросов по периоду: {count}. Решите их, примите как есть или подпишите принудительно, указав причину.",
)
APPROVAL_NEEDED = Wording(
    "APPROVAL_NEEDED",
    "This close holds your own waiver or adjustment, so someone else must approve it first, or sign it.",
    "В этом закрытии есть ваше принятие вопроса или ваша корректировка: его должен согласовать или подписать другой.",
)
NO_REASON = Wording(
    "REASON_REQUIRED",
    "Give a reason for signing with «force».",
    "Укажите причину принудительного подписания.",
)


class _Ready(NamedTuple):
    """A period that may be signed, as one transaction sees it."""

    digest: str
    approved_by: str | None
    documents: list[SignedDocument]
    # Every period's. Comparatives come from them.
    closes: list[Close]
    directory_version: UUID

    @property
    def version(self) -> object:
        """What was recorded at one moment serves at another that has the same."""
        standing = [each.id for each in self.closes if each.stands]
        return self.digest, set(self.documents), standing, self.directory_version


async def sign_period(
    uow: UnitOfWork,
    snapshot: UnitOfWork,
    objects: ObjectStore | None,
    user: User,
    period_end: date,
    *,
    force: bool = False,
    reason: str | None = None,
    digest: str | None = None,
) -> Close:
    """Record the period's documents and figures as its next version. Raises Forbidden, Refused or Conflict.

    No file is mapped while it holds the closes' lock, so one that races it is wholly in or wholly out. Recording
    takes long, so it is done before that, from a snapshot. It is done again only if the period has changed meanwhile.
    """
    user.require_signer()
    if force and not reason:
        raise Refused(NO_REASON())
    async with uow:
        await require_open(uow, period_end)
    async with snapshot:
        state = await read_state(snapshot, objects, period_end)
        seen = await _require_ready(snapshot, state, user, period_end, force, digest)
        record = await record_period(snapshot, period_end)
    async with uow:
        await uow.closes.lock(shared=False)
        await require_open(uow, period_end)
        await uow.directory.hold_version()
        state = await read_state(uow, objects, period_end, known=state.figures)
        ready = await _require_ready(uow, state, user, period_end, force, digest)
        if ready.version != seen.version:
            record = await record_period(uow, period_end)
        points = state.points
        close = Close(
            id=uuid4(),
            period_end=period_end,
            version=1 + sum(each.period_end == period_end for each in ready.closes),
            member_ids=list(state.members.entities),
            signed_by_email=user.email,
            signed_at=uow.now(),
            reason=reason,
            approved_by_email=ready.approved_by,
            blockers=[*points.blockers, *points.waived],
            remarks=points.remarks,
            digest=close_digest(record.parts, ready.documents),
            reports_digest=reports_digest(
                {name: hashlib.sha256(part).hexdigest() for name, part in record.parts.items()}
            ),
        )
        await uow.closes.add(close, record.parts, ready.documents)
        for books in record.for_sql:
            await uow.closes.add_ledger(close.id, books, record.lines_of(books.legal_entity_id))
        await announce(uow, user, close)
        await uow.commit()
    return close


async def _require_ready(
    uow: UnitOfWork, state: PeriodState, user: User, period_end: date, force: bool, digest: str | None
) -> _Ready:
    blockers = state.points.blockers
    if digest not in (None, state.digest):
        raise Conflict(CHECKLIST_CHANGED())
    if blockers and not force:
        raise Blocked(BLOCKED(count=len(blockers)), blockers)
    others = [each for each in await approvals_of(uow, period_end, state.digest) if each.author_id != user.id]
    if await lacks_approval(uow, user, period_end, [*blockers, *state.points.waived], others):
        raise Conflict(APPROVAL_NEEDED())
    return _Ready(
        state.digest,
        others[0].author if others else None,
        await _documents_to_sign(uow, state, period_end),
        await uow.closes.versions(),
        (await uow.directory.snapshot()).version,
    )


async def _documents_to_sign(uow: UnitOfWork, state: PeriodState, period_end: date) -> list[SignedDocument]:
    """Those behind the members' books, and the last ones of a company that has left in the quarter."""
    documents, start = list(state.documents), quarter_start(period_end)
    entities = await uow.directory.entities()
    if left := {each.id for each in entities if each.member_to and start <= each.member_to < period_end}:
        of_period = await uow.documents.of_period(*quarter_to(period_end))
        documents += [each for each in of_period if each.legal_entity_id in left]
    documents = [each for each in documents if each.counts and each.period_end]
    files = await uow.files.with_jobs({each.recognition_job_id for each in documents})
    signed = []
    for document in documents:
        file, _ = files[document.recognition_job_id]
        signed.append(
            SignedDocument(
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
        )
    return signed
