"""What the routes are given, and the parameters that they share."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Annotated

from fastapi import Depends, Query, Request
from pydantic import StringConstraints

from domain.account_cards.pairs import AccountCards
from domain.model.access import Role, User
from domain.model.cards import Window
from domain.ports.ledger import EditExpectations, Ledger
from domain.ports.reads import Reads
from domain.ports.recognizer import Recognizer
from domain.ports.records import UnitOfWork
from domain.ports.reports import Live, OpenBooks, Spreadsheet
from domain.reconciliation.group import Group
from domain.usecases.admission import Gate

MAX_PAGE = 2000


@dataclass(frozen=True)
class Backend:
    uow: Callable[[], UnitOfWork]
    reads: Reads
    books: Callable[[], OpenBooks]
    spreadsheet: Spreadsheet
    live: Live
    gate: Gate | None
    """None where no storage is configured."""
    probes: Mapping[str, Callable[[], Awaitable[object]]]
    """By service; each raises Outage while the API cannot serve."""
    max_request_bytes: int
    max_request_files: int
    keep_deleted_objects_for: timedelta
    ledger: Ledger | None = None
    edit_expectations: Callable[[], EditExpectations] | None = None
    recognizer: Recognizer | None = None
    """Reads the headers of files that come with no company."""
    group: Group | None = None
    cards: AccountCards | None = None


async def _backend(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


async def _caller(request: Request) -> User:
    user: User = request.state.user
    return user


Given = Annotated[Backend, Depends(_backend)]
Caller = Annotated[User, Depends(_caller)]


async def _admin(user: Caller) -> User:
    user.require(Role.ADMIN)
    return user


async def _window(
    limit: Annotated[int, Query(ge=1, le=MAX_PAGE)] = 100, offset: Annotated[int, Query(ge=0, lt=2**31)] = 0
) -> Window:
    return Window(limit, offset)


Admin = Annotated[User, Depends(_admin)]
Paged = Annotated[Window, Depends(_window)]
PeriodEnd = Annotated[date, Query(description="The last day of the period, as YYYY-MM-DD.")]
Label = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500, pattern=r"^[^\x00-\x1f]*$")
]
