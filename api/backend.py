"""What the routes are given, and the parameters that they share."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Annotated
from uuid import UUID

from fastapi import Depends, Query, Request

from domain.chasing.ports import UnitOfWork
from domain.directory.lists import Grid
from domain.directory.model import LegalEntity
from domain.directory.ports import IdentityProvider
from domain.documents.ports.live import Live
from domain.documents.ports.objects import ObjectStore
from domain.documents.ports.reads import Reads
from domain.documents.ports.recognizer import Recognizer
from domain.documents.uploads.admission import UploadStore
from domain.kernel.access import Role, User, found
from domain.kernel.entered import Prose
from domain.kernel.errors import Refused
from domain.kernel.findings import Wording
from domain.kernel.paging import Window
from domain.kernel.periods import Day, Moment
from domain.kernel.ports import KeptAnswers
from domain.kernel.tables import Spreadsheet

MAX_PAGE = 2000

POLLED_BY_OFFSET = Wording(
    "VALIDATION_ERROR",
    "With «updated_since», page by «next_updated_since»: «offset» would skip changes.",
    "С «updated_since» листайте по «next_updated_since»: «offset» пропустил бы изменения.",
)


@dataclass(frozen=True)
class Backend:
    uow: Callable[[], UnitOfWork]
    reads: Reads
    snapshot: Callable[[], UnitOfWork]
    spreadsheet: Spreadsheet
    live: Live
    answers: KeptAnswers
    provider: IdentityProvider | None
    session_lasts: timedelta
    upload_store: UploadStore | None
    """None where no storage is configured."""
    probes: Mapping[str, Callable[[], Awaitable[object]]]
    """By service; each raises Outage while the API cannot serve."""
    max_request_bytes: int
    max_request_files: int
    keep_deleted_objects_for: timedelta
    recognizer: Recognizer
    """Reads the headers of files that come with no company."""
    read_grids: Callable[[bytes, str], Awaitable[list[Grid]]]
    """The sheets of a list, from its bytes and its name. Raises Refused."""
    link_in_letters: str | None = None
    """The console's address. None where no mail server is set."""

    @property
    def objects(self) -> ObjectStore | None:
        return self.upload_store.objects if self.upload_store else None


async def _backend(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


async def _caller(request: Request) -> User:
    user: User = request.state.user
    return user


Given = Annotated[Backend, Depends(_backend)]
Caller = Annotated[User, Depends(_caller)]


async def _snapshot(backend: Given) -> AsyncIterator[UnitOfWork]:
    async with backend.snapshot() as uow:
        yield uow


# The whole answer comes from it. Its connection is given back before the answer is sent.
Snapshot = Annotated[UnitOfWork, Depends(_snapshot, scope="function")]


async def _admin(user: Caller) -> User:
    user.require(Role.ADMIN)
    return user


async def _signer(user: Caller) -> User:
    user.require_signer()
    return user


async def seen_company(id: UUID, user: Caller, backend: Given) -> LegalEntity:
    async with backend.snapshot() as uow:
        return found(await uow.directory.get(id, visible_to=user))


_Limit = Annotated[int, Query(ge=1, le=MAX_PAGE)]
_Offset = Annotated[int, Query(ge=0, lt=2**31)]


async def _window(limit: _Limit = 100, offset: _Offset = 0) -> Window:
    return Window(limit, offset)


async def _full_window(limit: _Limit = MAX_PAGE, offset: _Offset = 0) -> Window:
    return Window(limit, offset)


_POLLING = "Only what has changed since. Page by `next_updated_since`, and no change is missed."


async def _polled_window(
    window: Annotated[Window, Depends(_window)],
    updated_since: Annotated[Moment | None, Query(description=_POLLING)] = None,
) -> Window:
    if updated_since and window.offset:
        raise Refused(POLLED_BY_OFFSET())
    return replace(window, updated_since=updated_since)


Admin = Annotated[User, Depends(_admin)]
Signer = Annotated[User, Depends(_signer)]
# The one in the path. Another branch's is not found, before any complaint about the body.
SEEN_COMPANY = Depends(seen_company)
Company = Annotated[LegalEntity, SEEN_COMPANY]
Paged = Annotated[Window, Depends(_window)]
FullPage = Annotated[Window, Depends(_full_window)]
AfterRow = Annotated[int | None, Query(ge=0, lt=2**31, description="The last `row_number` seen.")]
Polled = Annotated[Window, Depends(_polled_window)]
PeriodEnd = Annotated[Day, Query(description="The last day of the period, as YYYY-MM-DD.")]
Why = Annotated[Prose | None, Query(description="For the audit log.")]
