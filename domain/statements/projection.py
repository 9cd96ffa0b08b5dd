"""Keeping each company's statements stored for SQL, quarter by quarter.

Each carries a version made from all that it is computed from, so a stale one is always noticed.
"""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Callable
from datetime import date
from typing import Generic, TypeVar
from uuid import UUID

from domain.books.ledger import Ledger
from domain.books.projection import Refresh
from domain.books.versions import code_digest, quarter_versions, rules_digest
from domain.kernel.access import SYSTEM
from domain.kernel.errors import Outage
from domain.kernel.periods import quarter_of, quarter_to
from domain.statements.ports import Signatures, StoredStatement, UnitOfWork
from domain.statements.queries import from_books
from domain.statements.reading import balances_versions, read_table

Work = TypeVar("Work", bound=UnitOfWork)

_logger = logging.getLogger(__name__)


class StatementKeeper(Generic[Work]):
    def __init__(
        self, uow: Callable[[], Work], snapshot: Callable[[], Work], signatures: Callable[[Work], Signatures]
    ) -> None:
        self._uow, self._snapshot, self._signatures = uow, snapshot, signatures

    async def fill_some(self, refresh: Refresh) -> bool:
        """Returns whether to look again soon: it has changed something, or waits for some company's books."""
        async with self._snapshot() as snapshot:
            ledger = await Ledger.seen_by(snapshot, SYSTEM)
            due = await self._versions(snapshot, ledger)
            stored = await snapshot.stored_statements.versions(ledger.entities)
            stale = {entity_id for (entity_id, _), _ in due.items() ^ stored.items()}
            ready = await _with_fresh_books(snapshot, ledger.only(stale))
        filled = 0
        for entity_id in ready:
            try:
                await refresh(entity_id)
            except Outage:
                raise
            except Exception:
                # The others must not wait for it.
                _logger.exception("The statements of company %s could not be computed", entity_id)
            else:
                filled += 1
        return bool(filled) or len(ready) < len(stale)

    async def refresh(self, entity_id: UUID) -> None:
        """Compute the company's quarters that are stale, and drop what is no longer due."""
        async with self._snapshot() as snapshot:
            entity = await snapshot.directory.get(entity_id)
            ledger = await Ledger.of(snapshot, {entity_id: entity} if entity else {})
            due = await self._versions(snapshot, ledger)
            stored = await snapshot.stored_statements.versions([entity_id])
            signatures, computed = self._signatures(snapshot), []
            for (_, day), version in due.items() - stored.items():
                signed = (await signatures.signed([entity_id], day)).get(entity_id)
                own = signed or (await from_books(snapshot, signatures, ledger, day))[entity_id]
                currency = (await ledger.books(quarter_to(day)))[entity_id].summary.currency
                computed.append(StoredStatement(entity_id, day, version, currency, signed is not None, own))
        async with self._uow() as uow:
            await uow.stored_statements.replace(
                entity_id, [day for _, day in stored.keys() - due.keys()], computed
            )
            await uow.commit()

    async def _versions(self, uow: Work, ledger: Ledger) -> dict[tuple[UUID, date], str]:
        """Of each calendar quarter in which some report of the company ends."""
        companies: defaultdict[date, set[UUID]] = defaultdict(set)
        for entity_id in ledger.entities:
            for source in ledger.sources[entity_id]:
                if source.period_end and source.tells_of_money:
                    companies[quarter_of(source.period_end).end].add(entity_id)
        rules = rules_digest(), code_digest("domain.statements"), (await read_table(uow)).own_lines
        versions = {}
        for day, ids in companies.items():
            shared = f"{rules} {await self._signatures(uow).version(day)}"
            for each, own in (await balances_versions(uow, ledger.only(ids), day)).items():
                versions[each, day] = hashlib.sha256(f"{shared} {own}".encode()).hexdigest()[:32]
        return versions


async def _with_fresh_books(uow: UnitOfWork, ledger: Ledger) -> list[UUID]:
    """The others' are about to be stored, and would be composed twice."""
    stored = await uow.books.versions(ledger.entities)
    fresh = []
    for each in ledger.entities:
        due = quarter_versions(ledger.sources[each])
        if all(stored.get((each, span)) == version for span, version in due.items()):
            fresh.append(each)
    return fresh
