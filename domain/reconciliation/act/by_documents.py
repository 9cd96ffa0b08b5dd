"""The act of a traced pair: both companies' documents side by side."""

import heapq
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from itertools import zip_longest

from domain.kernel.amounts import ZERO, total
from domain.kernel.errors import Conflict
from domain.kernel.findings import Wording
from domain.kernel.tables import BOLD, UNREADABLE, Table, TableRow, Value, styled
from domain.reconciliation.act.table import TURNOVERS, act_table, balance_row
from domain.reconciliation.matching.entries import JournalEntry
from domain.reconciliation.matching.items import Item, ItemEffect, ItemStatus, Rule
from domain.reconciliation.matching.references import title_of
from domain.reconciliation.postings.matched import MatchedPair
from domain.reconciliation.postings.presenting import note_on
from domain.reconciliation.postings.tracing import request_for

NOTHING_COMPARED = Wording(
    "CARDS_NEEDED",
    "No postings of these two companies were compared. Upload both companies' account cards for the period.",
    "Проводки этих организаций не сверялись. Загрузите карточки счетов обеих организаций за период.",
)

_STATUSES = {
    ItemStatus.MATCHED: "Сходится",
    ItemStatus.ONLY_A: "Только у А",
    ItemStatus.ONLY_B: "Только у Б",
    ItemStatus.AMOUNT_DIFFERS: "Суммы расходятся",
}
_AMOUNT_COLUMNS = 2, 3, 6, 7
_IN_DOUBT = "Требует проверки"


def act_by_documents(matched: MatchedPair) -> Table:
    """Raises Conflict while a card is needed: an act without it would blame the wrong documents."""
    figures = matched.figures
    if figures.needed_cards or not figures.cards:
        raise Conflict(request_for(figures.needed_cards) if figures.needed_cards else NOTHING_COMPARED())

    balances = [*matched.openings, *matched.closings]
    largest = max([matched.volume, *(abs(each) for each in balances if each)])
    dates = f"за {figures.period_start:%d.%m.%Y} – {figures.period_end:%d.%m.%Y}"
    return act_table(dates, _lines(matched), [each.russian for each in figures.findings], largest)


def _lines(matched: MatchedPair) -> Iterator[TableRow]:
    yield balance_row("Сальдо начальное", matched.openings)
    turnovers: dict[int, Value] = dict.fromkeys(_AMOUNT_COLUMNS, ZERO)
    for item in _by_date(matched):
        for line in _item_lines(matched, item):
            for column, so_far in turnovers.items():
                turnovers[column] = _added(so_far, line[column])
            yield line
    a_debit, a_credit, b_debit, b_credit = turnovers.values()
    sums = [None, TURNOVERS, a_debit, a_credit, None, TURNOVERS, b_debit, b_credit]
    yield styled([*sums, matched.figures.unmatched_amount], BOLD)

    closings, rests = matched.closings, []
    for opening, change, closing in zip(matched.openings, matched.changes, closings, strict=True):
        so_far = total([opening, change])
        rests.append(None if closing is None or so_far is None else closing - so_far)
    if any(rests):
        yield balance_row("Изменение сальдо, которого нет в сверенных карточках", rests)
    yield balance_row("Сальдо конечное", closings)


def _by_date(matched: MatchedPair) -> Iterator[Item]:
    """The unmatched items are in order of dates, and so are the matched ones after them."""
    items, count = matched.items, matched.figures.unmatched_count
    runs = items.between(0, count), items.between(count, matched.figures.total)
    return heapq.merge(*runs, key=lambda item: (item.a or item.b)[0].day or date.max)


def _added(so_far: Value, cell: Value) -> Value:
    if isinstance(so_far, Decimal) and isinstance(cell, Decimal):
        return so_far + cell
    return so_far if cell is None else UNREADABLE


def _item_lines(matched: MatchedPair, item: Item) -> Iterator[list[Value]]:
    note = note_on(matched, item)
    status = _STATUSES[item.status]
    if item.status is ItemStatus.MATCHED and not item.is_certain:
        status = _IN_DOUBT
    elif item.rule is Rule.REVERSED:
        status = "Сторнировано"
    outcome: list[Value] = [item.difference or None, f"{status}. {note.russian}" if note else status]
    for a, b in zip_longest(_side_cells(item, 0), _side_cells(item, 1), fillvalue=[None] * 4):
        yield [*a, *b, *outcome]
        outcome = [None, status]


def _side_cells(item: Item, side: int) -> list[list[Value]]:
    """The date, document, debit and credit of each of A's entries (0) or of B's (1)."""
    rows: list[list[Value]] = []
    for entry in item.b if side else item.a:
        amounts: list[Value]
        if item.kind is not ItemEffect.DEBT:
            amounts = [(-entry.amount if side else entry.amount) if entry.is_readable else UNREADABLE] * 2
        elif _is_debit(entry):
            amounts = [entry.amount if entry.is_readable else UNREADABLE, None]
        else:
            amounts = [None, -entry.amount if entry.is_readable else UNREADABLE]
        rows.append([entry.day, title_of(entry.postings[0].document), *amounts])
    return rows


def _is_debit(entry: JournalEntry) -> bool:
    """A reversal stays in the column of what it reverses, with a minus."""
    return (entry.amount > 0) != entry.is_reversal if entry.is_readable else entry.postings[0].debit is None
