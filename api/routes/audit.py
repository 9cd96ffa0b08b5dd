"""The audit log."""

from typing import Annotated
from uuid import UUID

from fastapi import Query

from api.backend import Caller, Given, Paged
from api.routes.router import Router
from domain.closes.audit_changes import with_changes
from domain.directory.queries import entities_in_scope
from domain.kernel.audit import Action
from domain.kernel.paging import Page
from domain.kernel.periods import Day, Moment
from domain.kernel.views import AuditFilter, AuditView, Author

router = Router(tags=["users", "audit"])


@router.get("/audit")
async def list_audit(
    user: Caller,
    backend: Given,
    window: Paged,
    object_id: UUID | None = None,
    legal_entity_id: UUID | None = None,
    action: Annotated[list[Action] | None, Query(description="May be repeated.")] = None,
    date_from: Annotated[Day | None, Query(description="The first day, in UTC.")] = None,
    date_to: Annotated[Day | None, Query(description="The last day, in UTC.")] = None,
    newest_first: bool = False,
    since: Annotated[Moment | None, Query(description="From this moment, such as a local midnight.")] = None,
    before: Annotated[Moment | None, Query(description="Up to this moment, and without it.")] = None,
    user_id: Annotated[UUID | None, Query(description="One of `/audit/authors`.")] = None,
) -> Page[AuditView]:
    """Oldest first. A replacement is listed under both of its files, and a confirmation under its file too."""
    only = AuditFilter(
        legal_entity_id, action or (), date_from, date_to, newest_first, since, before, user_id
    )
    page = await backend.reads.audit(user, object_id, window, only)
    async with backend.snapshot() as uow:
        names = {each.id: each.name for each in (await entities_in_scope(uow, user)).values()}
    return Page(items=[with_changes(record, names) for record in page.items], total=page.total)


@router.get("/audit/authors")
async def list_audit_authors(user: Caller, backend: Given, window: Paged) -> Page[Author]:
    """Those who made the records that the caller sees."""
    return await backend.reads.audit_authors(user, window)
