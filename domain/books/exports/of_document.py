"""One document as a flat table, streamed."""

from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from datetime import date
from uuid import UUID

from domain.books.account_tree import AccountTree
from domain.books.amounts import as_amounts, currency_of
from domain.books.exports.lines import Names, SourceTotals, TotalKey, group_fields, status_in_words
from domain.books.exports.of_period import export_name
from domain.books.exports.source_totals import own_total, remarks_on_total
from domain.books.exports.table import CONTROL_COLUMNS, ExportRows
from domain.books.lines import ComposedLine
from domain.books.loading import PAGE_ROWS, next_rows
from domain.books.ports import UnitOfWork
from domain.books.reports import Leaf, Report, RowReader
from domain.documents.result import MONEY_TYPES
from domain.kernel.access import User, found
from domain.kernel.tables import Table, TableRow


async def document_table(
    snapshots: Callable[[], UnitOfWork],
    user: User,
    document_id: UUID,
    all_indicators: bool,
    *,
    in_russian: bool = False,
) -> Table:
    """Its leaves, then what its accounts' own rows have beyond them. Raises NotFound."""
    async with snapshots() as uow:
        source = found(await uow.sources.get(document_id, visible_to=user))
        entity = found(await uow.directory.get(source.legal_entity_id))
        names = await Names.on(uow, source.period_end or date.max)
        tree = AccountTree((account, None) for account in await uow.sources.accounts_in(source))
    table = ExportRows(group_fields(source), in_russian=in_russian, off_balance_apart=source.account is None)
    report = Report(source)
    reader = RowReader(report)
    currency = currency_of(source.kept_by(entity).currency, tree.chart)
    money: dict[TotalKey, None] = {}

    def lines(leaves: Iterable[Leaf]) -> Iterator[TableRow]:
        for leaf in leaves:
            is_money = leaf.data_type in MONEY_TYPES
            if is_money or all_indicators or not source.tells_of_money:
                into = TotalKey(leaf.data_type, currency, tree.is_off_balance(leaf.account))
                money.update({into: None} if is_money else {})
                row = ComposedLine(leaf.account, leaf.kind, leaf.place, leaf.amounts, report, leaf)
                line = names.line(row, tree.chart, (source.opens_on, source.period_end), into)
                yield table.row(entity.name, entity.inn, line)

    async def batches() -> AsyncIterator[Iterable[TableRow]]:
        after_row = -1
        for _ in range(0, source.entry_count, PAGE_ROWS):
            # No connection is held between pages, however slow the reader.
            async with snapshots() as uow:
                rows = await next_rows(uow, source, after_row)
            after_row = rows[-1].row_number
            yield lines(reader.read(rows))
        yield lines(reader.finish())
        for into in money:
            apart = into.is_off_balance
            totals = own_total(report, tree, off_balance=apart)
            notes = list(remarks_on_total(report, tree, off_balance=apart))
            table.compare(SourceTotals(into, as_amounts(totals), notes))

    state = status_in_words(source).upper() if source.is_replaced or source.is_withdrawn else None
    name = export_name(source.account, entity.name, source.period_end, state)
    return Table(
        name,
        table.columns,
        batches(),
        table.control_totals,
        CONTROL_COLUMNS,
        printed_columns=table.printed_columns,
    )
