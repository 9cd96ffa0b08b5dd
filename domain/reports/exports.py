"""The tables that can be downloaded, and the original upload."""

from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from uuid import UUID

from domain.model.access import User, found
from domain.model.directory import LegalEntity
from domain.model.documents import DocumentStatus
from domain.model.errors import NotFound
from domain.model.findings import Wording
from domain.model.recognition import MONEY_TYPES
from domain.osv.flat_table import CONTROL_TOTAL, FlatTable, Line
from domain.ports.objects import ObjectMissing, ObjectStore, ObjectTooLarge
from domain.ports.records import UnitOfWork
from domain.ports.reports import OpenBooks, Table
from domain.reports.books import Source, StoredRow
from domain.reports.cards import PairStatus
from domain.reports.reconciliation import reconcile
from domain.reports.scope import entities_in_scope
from domain.reports.selection import for_totals, select
from domain.reports.stored_rows import batches_of

ORIGINAL_LOST = Wording(
    "ORIGINAL_MISSING",
    "The storage no longer holds this file as it was uploaded.",
    "В хранилище больше нет этого файла в том виде, в каком он был загружен.",
)

_LEADING = ("Организация", "ИНН", "Файл", "Статус", "Отбор", "Начало периода", "Конец периода")
_DOCUMENT_STATUSES = {
    DocumentStatus.RECOGNIZED: "Распознан",
    DocumentStatus.NEEDS_CHECK: "Требует проверки",
    DocumentStatus.CONFIRMED: "Подтверждён",
}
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


async def document_table(
    open_books: Callable[[], OpenBooks], user: User, document_id: UUID, all_indicators: bool
) -> Table:
    async with open_books() as books:
        source = found(await books.source(user, document_id))
        entities = await entities_in_scope(books, user, source.legal_entity_id)
    name = _name(source.account, entities[source.legal_entity_id].name, source.period_end)
    return _flat(name, open_books, entities, {source: None}, all_indicators)


async def period_table(
    open_books: Callable[[], OpenBooks],
    user: User,
    period_end: date,
    entity_id: UUID | None,
    all_indicators: bool,
) -> Table:
    async with open_books() as books:
        entities = await entities_in_scope(books, user, entity_id)
        slices = await books.slices(await books.current(entities, [period_end]))
    place = {each: number for number, each in enumerate(entities)}
    accounts: defaultdict[Source, set[str]] = defaultdict(set)
    counted = select(slices, for_totals).counted
    for part in sorted(counted, key=lambda part: (place[part.source.legal_entity_id], part.account)):
        accounts[part.source].add(part.account)
    name = _name(entities[entity_id].name if entity_id else None, period_end)
    return _flat(name, open_books, entities, accounts, all_indicators)


def _name(*parts: object) -> str:
    return " ".join(str(part)[:80] for part in ("ОСВ", *parts) if part)


def _flat(
    name: str,
    open_books: Callable[[], OpenBooks],
    entities: Mapping[UUID, LegalEntity],
    accounts: Mapping[Source, Collection[str] | None],
    all_indicators: bool,
) -> Table:
    """`accounts` are those to take from each document; None is all."""
    flat = FlatTable(_LEADING, (field for source in accounts for field in source.group_schema))

    def lines(source: Source, rows: list[StoredRow]) -> Iterator[Line]:
        entity, taken = entities[source.legal_entity_id], accounts[source]
        about = (entity.name, entity.inn, source.file_name, _DOCUMENT_STATUSES[source.status], source.filter)
        leading = (*about, source.opens_on, source.period_end)
        for row in rows:
            wanted = (
                row.is_leaf
                and (all_indicators or row.data_type in MONEY_TYPES or not source.tells_of_money)
                and (taken is None or (row.account_code or source.account or "") in taken)
            )
            if line := flat.line(row, is_leaf=wanted, leading=leading):
                yield line

    async def batches() -> AsyncIterator[Iterable[Line]]:
        for source in accounts:
            flat.start_document()
            async for rows in batches_of(open_books, source):
                yield lines(source, rows)

    return Table(name, flat.columns, batches(), flat.control_totals)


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
