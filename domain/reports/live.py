"""The live events that one user may watch.

An event costs no query. A watcher's access is read at the start, when the database says that it has
changed, and after a gap. That notice travels in commit order with the events, so nothing committed
after a revocation is ever told under the old access.
"""

import asyncio
import time
from collections.abc import AsyncGenerator, Callable, Hashable, Sequence
from datetime import UTC, datetime
from uuid import UUID

from cachetools import LRUCache

from domain.model.access import User
from domain.model.audit import Action
from domain.model.errors import Outage, Unauthenticated
from domain.ports.records import UnitOfWork
from domain.ports.reports import Live, OpenBooks, Signal
from domain.reports.cards import FileEvent
from domain.reports.news import AccessChanged, ChangeEvent, News
from domain.reports.scope import entities_in_scope
from domain.usecases.users import authenticate

Event = FileEvent | ChangeEvent | Signal

_ABOUT_USERS = {action for action in Action if action.startswith("USER_")}
_SETS_OF_BRANCHES_KEPT = 1000


class Audience:
    """The watchers of one process. Those with the same branches share one reading of the companies."""

    def __init__(
        self, live: Live, uow: Callable[[], UnitOfWork], open_books: Callable[[], OpenBooks]
    ) -> None:
        self._live = live
        self._uow = uow
        self._open_books = open_books
        # One query at a time: hundreds of watchers wake together, and must not empty the connection pool.
        self._reading = asyncio.Lock()
        self._companies: LRUCache[Hashable, tuple[float, frozenset[UUID]]] = LRUCache(_SETS_OF_BRANCHES_KEPT)

    async def watch(self, token: str, *, changes: bool = False) -> AsyncGenerator[Event]:
        """Outcomes and, with `changes`, audit records. Ends with the token, or with the process."""
        user: User | None = None
        visible: frozenset[UUID] = frozenset()
        missed = False
        async with self._live.subscribe(changes=changes) as subscription:
            while news := await subscription.take():
                heard_at, was, seen = time.monotonic(), user, visible
                gap = missed or Signal.RESYNC in news
                edited = {each.user_id for each in news if isinstance(each, AccessChanged)}
                try:
                    if user is None or gap or user.id in edited or _has_expired(user):
                        async with self._reading:
                            user = await authenticate(self._uow(), token)
                    if gap or user != was or None in edited:
                        visible = await self._visible_to(user, heard_at)
                except Unauthenticated:
                    return
                except Outage:
                    missed = True
                    yield Signal.HEARTBEAT
                    continue
                events = _events_for(user, visible, news)
                if (missed or (was and seen != visible)) and Signal.RESYNC not in events:
                    yield Signal.RESYNC
                missed = False
                for event in events:
                    yield event

    async def _visible_to(self, user: User, moment: float) -> frozenset[UUID]:
        """As they were at `moment` or later."""
        key = user.sees_everything or frozenset(user.branches)
        async with self._reading:
            known = self._companies.get(key)
            if known is None or known[0] <= moment:
                began = time.monotonic()
                async with self._open_books() as books:
                    known = self._companies[key] = began, frozenset(await entities_in_scope(books, user))
        return known[1]


def _has_expired(user: User) -> bool:
    return user.token_expires_at is not None and user.token_expires_at <= datetime.now(UTC)


def _events_for(user: User, visible: frozenset[UUID], news: Sequence[News | Signal]) -> list[Event]:
    events: list[Event] = []
    for each in news:
        if isinstance(each, AccessChanged):
            continue
        if isinstance(each, Signal) or user.sees_everything or each.legal_entity_id in visible:
            events.append(each)
        elif isinstance(each, ChangeEvent) and not each.legal_entity_id and each.action not in _ABOUT_USERS:
            # A sign-off or a new tolerance changes a branch's screens too, but its record is not theirs to see.
            events.append(Signal.RESYNC)
    return events


def watch(
    live: Live, uow: Callable[[], UnitOfWork], open_books: Callable[[], OpenBooks], token: str
) -> AsyncGenerator[Event]:
    """The outcomes for one watcher who shares nothing with others."""
    return Audience(live, uow, open_books).watch(token)
