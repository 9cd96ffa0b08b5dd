"""One document as a flat table, streamed."""

from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from datetime import date
from uuid import UUID

from domain.books.accounts import AccountTree
from domain.books.amounts import currency_of
from domain.books.lines import Line as BookRow
from domain.books.reports import Leaf, Report, RowReader
from domain.books.source_totals import own_total, remarks_on_total
from domain.books.table import CONTROL_COLUMNS, BookTable, Sum, status_in_words
from domain.model.access import SYSTEM, User, found
from domain.model.recognition import MONEY_TYPES
from domain.osv.flat_table import Line
from domain.ports.reports import OpenBooks, Table
from domain.reports.period_export import export_name
from domain.reports.scope import entities_in_scope
from domain.reports.stored_rows import batches_of


async def document_table(
    open_books: Callable[[], OpenBooks],
    user: User,
    document_id: UUID,
    all_indicators: bool,
    *,
    in_russian: bool = False,
) -> Table:
    """Its leaves, then what its accounts' own rows have beyond them. Raises NotFound."""
    async with open_books() as stored:
        source = found(await stored.source(user, document_id))
        entity = (await entities_in_scope(stored, user, source.legal_entity_id))[source.legal_entity_id]
        day = source.period_end or date.max
        group = {each.id: each for each in await stored.entities(SYSTEM) if each.is_member_on(day)}
        table = BookTable([source], await stored.accounts(), group, in_russian=in_russian)
        tree = AccountTree((account, None) for account in await stored.accounts_in(source))
    report = Report(source)
    reader = RowReader(report)
    currency = currency_of(source.currency, tree.chart)
    money: dict[Sum, None] = {}

    def lines(leaves: Iterable[Leaf]) -> Iterator[Line]:
        for leaf in leaves:
            is_money = leaf.data_type in MONEY_TYPES
            if is_money or all_indicators or not source.tells_of_money:
                into = Sum(leaf.data_type, currency, tree.is_off_balance(leaf.account))
                money.update({into: None} if is_money else {})
                row = BookRow(leaf.account, leaf.kind, leaf.place, leaf.amounts, report, leaf, report.start)
                yield table.line(entity, tree.chart, row, (source.opens_on, source.period_end), into)

    async def batches() -> AsyncIterator[Iterable[Line]]:
        async for rows in batches_of(open_books, source):
            yield lines(reader.read(rows))
        yield lines(reader.finish())
        for into in money:
            apart = into.is_off_balance
            totals = own_total(report, tree, off_balance=apart)
            table.compare(into, totals, remarks_on_total(report, tree, off_balance=apart))

    state = status_in_words(source).upper() if source.is_replaced or source.is_withdrawn else None
    name = export_name(source.account, entity.name, source.period_end, state)
    return Table(name, table.columns, batches(), table.control_totals, CONTROL_COLUMNS)
