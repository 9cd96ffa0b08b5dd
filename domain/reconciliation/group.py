"""What the reconciliation and the consolidation are given: one object a process."""

from collections.abc import Callable, Collection
from datetime import date

from domain.books.expected import obligations
from domain.consolidation.workbook import Workbook
from domain.model.access import User
from domain.model.directory import LegalEntity
from domain.model.errors import Forbidden
from domain.model.findings import Wording
from domain.ports.ledger import Ledger
from domain.ports.reports import OpenBooks
from domain.reconciliation.classes import ClassTable
from domain.reconciliation.members import Members, MembersCache
from domain.reconciliation.ports import GroupUnitOfWork, Policy
from domain.reconciliation.sides import Expected

WHOLE_GROUP_ONLY = Wording(
    "WHOLE_GROUP_ONLY",
    "This is for those who see every company of the group.",
    "Это доступно только тем, кто видит все организации группы.",
)


class Group:
    """Call it holding no database connection: it takes its own, one at a time."""

    def __init__(
        self,
        uow: Callable[[], GroupUnitOfWork],
        ledger: Ledger,
        open_books: Callable[[], OpenBooks],
        write_workbook: Callable[[Workbook], bytes],
        debt_roots: Collection[str] | None = None,
    ) -> None:
        self.uow, self.write_workbook = uow, write_workbook
        self._open_books, self._debt_roots = open_books, debt_roots
        self._cache = MembersCache(ledger)

    def table_of(self, policy: Policy) -> ClassTable:
        return ClassTable(policy.rules, self._debt_roots)

    async def class_table(self) -> ClassTable:
        async with self.uow() as uow:
            return self.table_of(await uow.group.policy())

    async def members(self, period_end: date) -> Members:
        """Applies no access policy."""
        async with self.uow() as uow:
            entities = await _members_on(uow, period_end)
            table = self.table_of(await uow.group.policy())
        owing = await obligations(self._open_books(), {each.id: each for each in entities}, period_end, table)
        expected = {each: Expected(own.missing, frozenset(own.marks)) for each, own in owing.items()}
        return await self._cache.on(period_end, entities, table, expected)

    async def require_whole(self, user: User, period_end: date) -> None:
        """Raises Forbidden unless the user sees every member of the group on that date."""
        if user.sees_everything:
            return
        async with self.uow() as uow:
            members = {entity.id for entity in await _members_on(uow, period_end)}
            if not members or not members <= await uow.group.visible_ids(user):
                raise Forbidden(WHOLE_GROUP_ONLY())


async def _members_on(uow: GroupUnitOfWork, day: date) -> list[LegalEntity]:
    return [entity for entity in await uow.group.entities() if entity.is_member_on(day)]
