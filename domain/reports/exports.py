"""The tables that can be downloaded, and the original upload."""

from collections.abc import AsyncIterator, Iterable, Iterator
from datetime import date
from decimal import Decimal
from uuid import UUID

from domain.model.access import User, found
from domain.model.errors import NotFound
from domain.model.findings import Wording
from domain.osv.flat_table import CONTROL_TOTAL, Line
from domain.ports.objects import ObjectMissing, ObjectStore, ObjectTooLarge
from domain.ports.records import UnitOfWork
from domain.ports.reports import OpenBooks, Table
from domain.reports.cards import PairStatus
from domain.reports.document_export import document_table as document_table
from domain.reports.period_export import period_table as period_table
from domain.reports.reconciliation import reconcile

ORIGINAL_LOST = Wording(
    "ORIGINAL_MISSING",
    "The storage no longer holds this file as it was uploaded.",
    "В хранилище больше нет этого файла в том виде, в каком он был загружен.",
)

_PAIR_COLUMNS = (
    "Организация А",
    "Организация Б",
    "Дата",
    "Статус",
    "Сальдо по данным А",
    "Сальдо по данным Б",
    "Расхождение",
    "Замечания",
)
_PAIR_STATUSES = {
    PairStatus.MATCHED: "Сходится",
    PairStatus.DIFFERENT: "Расхождение",
    PairStatus.MISSING: "Нет отчёта",
    PairStatus.UNKNOWN: "Сумма не прочитана",
    PairStatus.HIDDEN: "Нет доступа ко второй стороне",
}


async def reconciliation_table(opened: OpenBooks, user: User, period_end: date) -> Table:
    """An amount that is not known is an empty cell, and the status says why."""
    async with opened as books:
        reconciliation = await reconcile(books, user, period_end)
    totals = [Decimal("0.00")] * 3

    def lines() -> Iterator[Line]:
        for a, b in reconciliation.pairs():
            pair = reconciliation.card(a, b)
            amounts = (pair.a_balance, pair.b_balance, pair.difference)
            totals[:] = [total + (amount or 0) for total, amount in zip(totals, amounts, strict=True)]
            notes = " ".join(
                f"{reconciliation.entities[each.legal_entity_id].name}: {each.message_ru}"
                for each in pair.warnings
            )
            names = (pair.entity_a_name, pair.entity_b_name)
            yield [*names, period_end, _PAIR_STATUSES[pair.status], *amounts, notes or None]

    async def batches() -> AsyncIterator[Iterable[Line]]:
        yield lines()

    return Table(
        f"Сверка {period_end}",
        _PAIR_COLUMNS,
        batches(),
        lambda: [[CONTROL_TOTAL, None, None, None, *totals, None]],
    )


async def original(uow: UnitOfWork, objects: ObjectStore, user: User, file_id: UUID) -> tuple[str, bytes]:
    """The file's name and bytes. Raises NotFound."""
    async with uow:
        file = found(await uow.files.get(file_id, visible_to=user))
    try:
        return file.name, await objects.get(file.object_key, file.size_bytes)
    except (ObjectMissing, ObjectTooLarge):
        raise NotFound(ORIGINAL_LOST()) from None
