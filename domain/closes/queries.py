"""Reading the closes. Anyone may learn that a period is signed; its figures are for those who see all of them."""

from datetime import date
from uuid import UUID

from domain.closes.listed_documents import ListedDocument, listed
from domain.closes.model import Close, Section
from domain.closes.ports import UnitOfWork
from domain.closes.reports.stored import RECONCILIATION, section, sees_all_of
from domain.closes.staleness import why_stale
from domain.closes.views import CloseView
from domain.directory.queries import WHOLE_GROUP_ONLY
from domain.kernel.access import User, found
from domain.kernel.errors import Forbidden
from domain.kernel.paging import Page, Window, page_of, windowed
from domain.reconciliation.views import ReconciledPair


async def list_closes(
    uow: UnitOfWork, user: User, period_end: date | None, window: Window
) -> Page[CloseView]:
    closes = await uow.closes.versions(period_end)
    views = [await close_view(uow, user, close) for close in windowed(closes, window)]
    return Page[CloseView](items=views, total=len(closes))


async def get_close(uow: UnitOfWork, user: User, close_id: UUID) -> CloseView:
    return await close_view(uow, user, found(await uow.closes.get(close_id)))


async def signed_consolidation(uow: UnitOfWork, user: User, close_id: UUID) -> bytes:
    """The very JSON that was stored, so that no later release can reword it."""
    await close_in_full(uow, user, close_id)
    return bytes(await uow.closes.section(close_id, Section.CONSOLIDATION))


async def signed_pairs(uow: UnitOfWork, user: User, close_id: UUID, window: Window) -> Page[ReconciledPair]:
    close = await close_in_full(uow, user, close_id)
    return page_of((await section(uow, close, RECONCILIATION)).pairs, window)


async def signed_documents(
    uow: UnitOfWork, user: User, close_id: UUID, window: Window
) -> Page[ListedDocument]:
    await close_in_full(uow, user, close_id)
    documents = await uow.closes.documents(close_id)
    return Page[ListedDocument](items=await listed(uow, windowed(documents, window)), total=len(documents))


async def close_in_full(uow: UnitOfWork, user: User, close_id: UUID) -> Close:
    """Raises NotFound, or Forbidden unless the user sees every company in it."""
    close = found(await uow.closes.get(close_id))
    if not await sees_all_of(uow, user, close):
        raise Forbidden(WHOLE_GROUP_ONLY())
    return close


async def close_view(uow: UnitOfWork, user: User, close: Close) -> CloseView:
    return CloseView.of(close, await why_stale(uow, close), in_full=await sees_all_of(uow, user, close))
