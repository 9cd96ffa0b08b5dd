"""The outcomes that one user may watch."""

from collections.abc import AsyncGenerator, Callable

from domain.model.errors import Outage, Unauthenticated
from domain.ports.records import UnitOfWork
from domain.ports.reports import Live, OpenBooks, Signal
from domain.reports.cards import FileEvent
from domain.reports.scope import entities_in_scope
from domain.usecases.users import authenticate


async def watch(
    live: Live, uow: Callable[[], UnitOfWork], open_books: Callable[[], OpenBooks], token: str
) -> AsyncGenerator[FileEvent | Signal]:
    """Access is looked up afresh before anything is told. Ends with the token, or with the process."""
    seen = None
    missed = False
    async with live.subscribe() as subscription:
        while events := await subscription.take():
            try:
                user = await authenticate(uow(), token)
                async with open_books() as books:
                    visible = set(await entities_in_scope(books, user))
            except Unauthenticated:
                return
            except Outage:
                missed = True
                yield Signal.HEARTBEAT
                continue
            if (missed or seen not in (None, visible)) and Signal.RESYNC not in events:
                yield Signal.RESYNC
            seen, missed = visible, False
            told = [
                event
                for event in events
                if isinstance(event, Signal) or user.sees_everything or event.legal_entity_id in visible
            ]
            for event in told:
                yield event
