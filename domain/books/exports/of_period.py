"""The books of a period as one flat table, a company at a time."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Iterator, Mapping
from uuid import UUID

from msgspec import Struct

from domain.books.amounts import as_amounts
from domain.books.composition import Composition
from domain.books.exports.lines import ExportLine, Names, SourceTotals, TotalKey, group_fields
from domain.books.exports.source_totals import outermost_sums, remarks_on_total, total_of_sources
from domain.books.exports.table import CONTROL_COLUMNS, ExportRows
from domain.books.ledger import Ledger
from domain.books.lines import ComposedLine
from domain.books.model import Figure
from domain.books.versions import relevant
from domain.kernel.periods import Span
from domain.kernel.tables import Table, TableRow

_BATCH = 2000


class ExportHead(Struct):
    """What must be known of every company before the first row is written."""

    name: str
    inn: str
    group_fields: list[str]
    has_reports: bool
    has_reports_to_the_end: bool


class ExportedBooks(Struct):
    lines: list[ExportLine]
    # НУ and quantities.
    other_lines: list[ExportLine]
    totals: list[SourceTotals]


def export_name(*account_sums: object) -> str:
    return " ".join(str(account_sum)[:80] for account_sum in ("ОСВ", *account_sums) if account_sum)


async def export_heads(ledger: Ledger, span: Span) -> dict[UUID, ExportHead]:
    heads = {}
    for each, entity in ledger.entities.items():
        sources = sorted(relevant(ledger.sources[each], span), key=lambda source: source.account or "")
        fields = dict.fromkeys(name for source in sources for name in group_fields(source))
        reaches_the_end = any(source.period_end == span.end for source in sources)
        heads[each] = ExportHead(entity.name, entity.inn, list(fields), bool(sources), reaches_the_end)
    return heads


async def exported_books(ledger: Ledger, span: Span) -> dict[UUID, list[ExportedBooks]]:
    """Every line at the full depth of its reports, so ask for one company at a time."""
    names = await Names.on(ledger.uow, span.end)
    exported: dict[UUID, list[ExportedBooks]] = {}
    for each, entity in ledger.entities.items():
        exported[each] = []
        for composition in (await ledger.composer().of_divisions(ledger.sources[each], span)).values():
            exported[each].append(await asyncio.to_thread(_exported, composition, span, names, entity.name))
    return exported


def flat_table(
    name: str,
    heads: Mapping[UUID, ExportHead],
    books_of: Callable[[UUID], Awaitable[list[ExportedBooks]]],
    *,
    all_indicators: bool,
    in_russian: bool,
) -> Table:
    """`books_of` is called for a company when its turn comes, so nothing is held for a slow reader."""
    table = ExportRows(
        (field for head in heads.values() for field in head.group_fields), in_russian=in_russian
    )

    async def batches() -> AsyncIterator[Iterable[TableRow]]:
        for each, head in heads.items():
            for books in await books_of(each):
                lines = sorted(books.lines + books.other_lines, key=_place) if all_indicators else books.lines
                for start in range(0, len(lines), _BATCH):
                    yield (table.row(head.name, head.inn, line) for line in lines[start : start + _BATCH])
                for totals in books.totals:
                    table.compare(totals)

    return Table(
        name,
        table.columns,
        batches(),
        table.control_totals,
        CONTROL_COLUMNS,
        printed_columns=table.printed_columns,
    )


def _place(line: ExportLine) -> tuple[str, bool, int]:
    return line.account, line.row_number is None, line.row_number or 0


def _exported(composition: Composition, span: Span, names: Names, company: str) -> ExportedBooks:
    summary, tree = composition.summary, composition.columns[Figure.CLOSING].tree

    def line(row: ComposedLine, data_type: str, dates: Span) -> ExportLine:
        into = TotalKey(data_type, summary.currency, tree.is_off_balance(row.account))
        return names.line(row, summary.chart, dates, into)

    money_type = composition.money_type
    kinds = sorted({tree.is_off_balance(row.account) for row in composition.lines})
    return ExportedBooks(
        [line(row, money_type, span) for row in composition.lines],
        [
            line(row, data_type, Span(row.report.start, row.report.end))
            for row, data_type in _other_rows(composition)
        ],
        [_source_totals(composition, company, off_balance) for off_balance in kinds],
    )


def _other_rows(composition: Composition) -> Iterator[tuple[ComposedLine, str]]:
    """НУ and quantities are not composed: they come as the report that closes their account has them."""
    closing = composition.columns[Figure.CLOSING]
    for report in dict.fromkeys(each.report_sum.reports[0] for each in closing.by_account.values()):
        for leaf in report.other_leaves:
            account_sum = closing.holding(leaf.account)
            if account_sum and account_sum.report_sum.reports[0] is report:
                yield (
                    ComposedLine(leaf.account, leaf.kind, leaf.place, leaf.amounts, report, leaf),
                    leaf.data_type,
                )


def _source_totals(composition: Composition, company: str, off_balance: bool) -> SourceTotals:
    totals = {
        figure: total_of_sources(composition.columns[figure], off_balance=off_balance) for figure in Figure
    }
    return SourceTotals(
        TotalKey(composition.money_type, composition.summary.currency, off_balance),
        as_amounts(totals),
        [f"{company}: {note}" for note in dict.fromkeys(_notes(composition, off_balance))],
        tuple(figure for figure in Figure if _is_on_no_line(composition, figure, off_balance)),
    )


def _is_on_no_line(composition: Composition, figure: Figure, off_balance: bool) -> bool:
    """Whether some line lacks the figure, and no line of its account or of one above it holds that amount."""
    column = composition.columns[figure]
    for account in {line.account for line in composition.lines if figure in line.lacking}:
        is_held = any(map(column.covers, column.tree.lineage(account)))
        if not is_held and column.tree.is_off_balance(account) == off_balance:
            return True
    return False


def _notes(composition: Composition, off_balance: bool) -> Iterator[str]:
    """A note may repeat."""
    for column in composition.columns.values():
        for report_sum in outermost_sums(column):
            for report in report_sum.reports:
                yield from remarks_on_total(report, column.tree, off_balance=off_balance)
    if not off_balance:
        yield from (each.russian for each in composition.summary.findings if each.code != "NO_WHOLE_CHART")
