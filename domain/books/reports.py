"""One document as the books take it: rows that add up to its accounts, with no money twice."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property
from sys import intern
from typing import NamedTuple, cast

from domain.books.amounts import NOTHING, Figures, Sides, left_over
from domain.books.model import CLOSING, FIGURES, OPENING, TURNOVER, Figure, LineKind
from domain.model.documents import Total
from domain.model.recognition import MONEY_TYPES
from domain.osv.flat_table import OTHER_FIELD
from domain.reports.books import Source, StoredRow

# Stands for the counterparty among a row's grouping fields, whatever the report calls that field.
PARTY = "\0party"
_CURRENCY_ROW = "CUR"
_NO_ANALYTICS = ("счет", "счёт", "период")


class Party(NamedTuple):
    name: str
    inn: str | None
    key: str
    entity_id: str | None
    row_number: int


class Place(NamedTuple):
    """What the rows above a row, and the row itself, say that it is about."""

    party: Party | None = None
    contract: str | None = None
    # Each grouping field with its value, the counterparty's included.
    path: tuple[tuple[str, str], ...] = ()
    party_field: str | None = None
    # The nearest account row that has only account rows above it.
    account_row: int | None = None

    @property
    def fields(self) -> set[str]:
        return {PARTY if name == self.party_field else name for name, _ in self.path}


@dataclass(slots=True)
class Leaf:
    account: str
    kind: LineKind
    row_number: int
    name: str | None
    data_type: str
    place: Place
    figures: Figures
    currency_balance: Decimal | None = None

    @property
    def is_empty(self) -> bool:
        return all(sides == NOTHING for sides in self.figures.values())


@dataclass(eq=False)
class Report:
    source: Source
    # By the account that they stand on.
    leaves: dict[str, list[Leaf]] = field(default_factory=dict)
    # The leaves of НУ, quantities and the like, which are exported but never counted.
    other_leaves: list[Leaf] = field(default_factory=list)
    # Each account with the one that it is printed under.
    nesting: set[tuple[str, str | None]] = field(default_factory=set)
    account_names: dict[str, str] = field(default_factory=dict)
    # The money rows that stand under no account's row, added up by account.
    top_rows: dict[str, Figures] = field(default_factory=dict)

    @property
    def start(self) -> date:
        """`date.min` for a report from the beginning of the records."""
        return self.source.opens_on or date.min

    @property
    def end(self) -> date:
        return cast(date, self.source.period_end)

    @cached_property
    def has_analytics(self) -> bool:
        named = (name.casefold().partition(",")[0].strip() for name in self.source.group_schema)
        return any(name not in _NO_ANALYTICS for name in named) or any(
            leaf.place.path for leaves in self.leaves.values() for leaf in leaves
        )


class RowReader:
    """Turns a document's rows, in the order of the sheet, into leaves. It keeps no leaf, so it can stream."""

    def __init__(self, report: Report) -> None:
        self._report, self._title = report, report.source.account
        self._places: dict[int | None, tuple[int, Place]] = {None: (-1, Place())}
        self._outer: dict[int | None, int | None] = {None: None}
        self._account_rows: dict[int | None, Leaf] = {}
        # The sums of what stands straight under each account row: its sub-accounts, or its analytics' leaves.
        self._under: dict[int | None, Figures] = {}
        if self._title:
            report.nesting.add((self._title, None))

    def read(self, row: StoredRow) -> Leaf | None:
        parent_level, above = self._places[row.parent_row_number]
        is_item = row.level > parent_level
        place = _descend(above, row) if is_item else above
        self._places[row.row_number] = row.level, place
        if place.account_row == row.row_number:
            self._outer[row.row_number] = above.account_row
        is_money = row.data_type in MONEY_TYPES
        is_account_row = is_money and row.row_type == "ACCOUNT" and not place.path
        if not (row.is_leaf or is_account_row):
            return None
        leaf = _leaf(row, place, self._title)
        outer = above.account_row
        if is_account_row:
            outer = self._outer[place.account_row]
            self._note_account(leaf, outer)
            if not row.is_leaf:
                self._account_rows[place.account_row] = leaf
        elif not is_money:
            return leaf
        nothing = dict.fromkeys(FIGURES, NOTHING)
        if outer in self._account_rows:
            sums = self._under.setdefault(outer, nothing)
        else:
            sums = self._report.top_rows.setdefault(leaf.account, nothing)
        for figure, sides in leaf.figures.items():
            sums[figure] = sums[figure].plus(sides)
        return leaf if row.is_leaf else None

    def _note_account(self, row: Leaf, outer: int | None) -> None:
        parent = self._account_rows.get(outer)
        self._report.nesting.add((row.account, parent.account if parent else self._title))
        if name := (row.name or "").partition(",")[2].strip():
            self._report.account_names[row.account] = name

    def finish(self) -> list[Leaf]:
        """What each account's own row has beyond the rows under it, as 90.01 has its balance."""
        nothing = dict.fromkeys(Figure, NOTHING)
        rests = (_unexplained(row, self._under.get(at, nothing)) for at, row in self._account_rows.items())
        return list(filter(None, rests))


class ReportReader:
    """Takes all of a document's rows, by row number, in as many pages as there are."""

    def __init__(self, source: Source) -> None:
        self._report = Report(source)
        self._rows = RowReader(self._report)
        self._money: dict[int | None, Leaf] = {}

    def read(self, rows: Iterable[StoredRow]) -> None:
        for row in rows:
            if (leaf := self._rows.read(row)) is None:
                continue
            if row.data_type in MONEY_TYPES:
                self._money[row.row_number] = leaf
                continue
            self._report.other_leaves.append(leaf)
            if row.data_type == _CURRENCY_ROW and (item := self._money.get(row.parent_row_number)):
                item.currency_balance = leaf.figures[Figure.CLOSING].net

    def finish(self) -> Report:
        report = self._report
        for leaf in (*self._money.values(), *self._rows.finish()):
            report.leaves.setdefault(leaf.account, []).append(leaf)
        report.nesting.update((account, None) for account in report.leaves)
        return report


def read_report(source: Source, rows: Iterable[StoredRow]) -> Report:
    reader = ReportReader(source)
    reader.read(rows)
    return reader.finish()


def _descend(above: Place, row: StoredRow) -> Place:
    if row.row_type == "ACCOUNT":
        return above if above.path else above._replace(account_row=row.row_number)
    if row.row_type == "PERIOD":
        return above
    party, contract, path, party_field, account_row = above
    name, group_field = row.name or "", intern(row.group_field or OTHER_FIELD)
    if row.row_type == "COUNTERPARTY":
        known_as, linked = row.counterparty_name or name, str(row.party_id) if row.party_id else None
        party = Party(known_as, row.counterparty_inn, row.party_key or "", linked, row.row_number)
        party_field = group_field
    elif row.row_type == "CONTRACT":
        contract = name
    if path and path[-1][0] == group_field:
        # Catalogue folders put several levels into one field.
        path, name = path[:-1], f"{path[-1][1]} / {name}"
    return Place(party, contract, (*path, (group_field, name)), party_field, account_row)


def _leaf(row: StoredRow, place: Place, title_account: str | None) -> Leaf:
    account, data_type = intern(row.account_code or title_account or ""), intern(row.data_type)
    return Leaf(account, LineKind.ROW, row.row_number, row.name, data_type, place, figures_of(row))


def figures_of(row: StoredRow | Total) -> Figures:
    return {
        OPENING: Sides(row.opening_debit, row.opening_credit),
        TURNOVER: Sides(row.turnover_debit, row.turnover_credit),
        CLOSING: Sides(row.closing_debit, row.closing_credit),
    }


def _unexplained(account_row: Leaf, sums: Figures) -> Leaf | None:
    rest = {figure: left_over(account_row.figures[figure], sums[figure], figure) for figure in Figure}
    if all(sides == NOTHING for sides in rest.values()):
        return None
    turnovers_only = rest[Figure.TURNOVER] == sums[Figure.OPENING] == sums[Figure.CLOSING] == NOTHING
    kind = LineKind.UNSPLIT if turnovers_only else LineKind.MISMATCH
    return Leaf(account_row.account, kind, account_row.row_number, None, account_row.data_type, Place(), rest)


def all_leaves(reports: Iterable[Report]) -> Iterator[Leaf]:
    return (leaf for report in reports for leaves in report.leaves.values() for leaf in leaves)
