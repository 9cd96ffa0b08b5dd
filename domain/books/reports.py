"""One document as the books take it: rows that add up to its accounts, with no money twice."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from sys import intern
from typing import TypeVar, cast

from msgspec import Struct

from domain.books.amounts import (
    NOTHING,
    ZEROS,
    Amounts,
    amounts_of,
    as_amounts,
    as_figures,
    column_sums,
    left_over,
    sides_of,
)
from domain.books.model import CLOSING, FIGURES, OPENING, TURNOVER, LineKind
from domain.books.sources import Source, StoredRow
from domain.directory.countries import ROUBLE
from domain.documents.osv.entry import Entry
from domain.documents.osv.flat_table import OTHER_FIELD
from domain.documents.result import MONEY_TYPES
from domain.kernel.accounts import Chart, chart_of
from domain.kernel.amounts import rounding_error

K = TypeVar("K")
# As it is read back, or as it was mapped.
SheetRow = StoredRow | Entry

# Stands for the counterparty among a row's grouping fields, whatever the report calls that field.
PARTY = "\0party"
_CURRENCY_ROW = "CUR"
_NO_ANALYTICS = ("счет", "счёт", "период")


# These three are made for nearly every row. They cannot be in a cycle, so the collector need not track them.
class Party(Struct, frozen=True, gc=False):
    name: str
    inn: str | None
    key: str
    entity_id: str | None
    row_number: int


class Place(Struct, frozen=True, gc=False):
    """What the rows above a row, and the row itself, say that it is about."""

    party: Party | None = None
    contract: str | None = None
    # Each grouping field with its value, the counterparty's included.
    path: tuple[tuple[str, str], ...] = ()
    party_field: str | None = None
    # The nearest account row that has only account rows above it.
    account_row: int | None = None

    @property
    def fields(self) -> frozenset[str]:
        return fields_of((self,))


def fields_of(places: Iterable[Place]) -> frozenset[str]:
    return frozenset(
        {PARTY if name == each.party_field else name for each in places for name, _ in each.path}
    )


class Leaf(Struct, gc=False):
    account: str
    kind: LineKind
    row_number: int
    name: str | None
    data_type: str
    place: Place
    amounts: Amounts
    currency_balance: Decimal | None = None
    # The names and amounts of its period rows, as «Обороты за Январь 26».
    periods: tuple[tuple[str, Amounts], ...] = ()
    # As it is stored.
    corresponding: str | None = None

    @property
    def is_empty(self) -> bool:
        return self.amounts == ZEROS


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
    top_rows: dict[str, Amounts] = field(default_factory=dict)

    @property
    def start(self) -> date:
        """`date.min` for a report from the beginning of the records."""
        return self.source.opens_on or date.min

    @property
    def end(self) -> date:
        return cast(date, self.source.period_end)

    @cached_property
    def currency(self) -> str | None:
        """One that states none is its company's. Roubles are only the default, so a foreign chart leaves it unknown."""
        if self.source.currency:
            return self.source.currency
        codes = [*self.leaves, *(account for account, _ in self.nesting), self.source.account]
        is_russian = self.source.account is None and any(codes) and chart_of(codes) is Chart.DOTTED
        return ROUBLE if is_russian else None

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
        self._under: dict[int | None, Amounts] = {}
        self._row_counts: Counter[int | None] = Counter()
        if self._title:
            report.nesting.add((self._title, None))

    def read(self, rows: Iterable[SheetRow]) -> Iterator[Leaf]:
        """The leaves among the next rows. Take them all before reading on: the sums are made after the last."""
        places, account_rows, title, kind = self._places, self._account_rows, self._title or "", LineKind.ROW
        under: defaultdict[int | None, list[Amounts]] = defaultdict(list)
        on_top: defaultdict[str, list[Amounts]] = defaultdict(list)
        for row in rows:
            number, level, row_type = row.row_number, row.level, row.row_type
            parent_level, above = places[row.parent_row_number]
            place = _descend(above, row, row_type) if level > parent_level else above
            places[number] = level, place
            is_account_row = row_type == "ACCOUNT" and not place.path
            if is_account_row and place is not above:
                self._outer[number] = above.account_row
            is_leaf = row.is_leaf
            if not (is_leaf or is_account_row):
                continue
            account, data_type = intern(row.account_code or title), intern(row.data_type)
            leaf = Leaf(account, kind, number, row.name, data_type, place, amounts_of(row))
            if data_type in MONEY_TYPES:
                outer = above.account_row
                if is_account_row:
                    outer = self._outer[place.account_row]
                    self._note_account(leaf, outer)
                    if not is_leaf:
                        account_rows[place.account_row] = leaf
                (under[outer] if outer in account_rows else on_top[account]).append(leaf.amounts)
            if is_leaf:
                leaf.corresponding = row.corresponding
                yield leaf
        self._add_sums(under, on_top)

    def _add_sums(
        self, under: Mapping[int | None, list[Amounts]], on_top: Mapping[str, list[Amounts]]
    ) -> None:
        _add_to(self._under, under)
        self._row_counts.update({at: len(rows) for at, rows in under.items()})
        _add_to(self._report.top_rows, on_top)

    def _note_account(self, row: Leaf, outer: int | None) -> None:
        parent = self._account_rows.get(outer)
        self._report.nesting.add((row.account, parent.account if parent else self._title))
        if name := (row.name or "").partition(",")[2].strip():
            self._report.account_names[row.account] = name

    def finish(self) -> list[Leaf]:
        """What each account's own row has beyond the rows under it, as 90.01 has its balance."""
        rounding = self._report.source.rounding
        rests = (
            _unexplained(row, self._under.get(at, ZEROS), rounding_error(rounding, self._row_counts[at] + 1))
            for at, row in self._account_rows.items()
        )
        return list(filter(None, rests))


class ReportReader:
    """Takes all of a document's rows, by row number, in as many pages as there are."""

    def __init__(self, source: Source) -> None:
        self._report = Report(source)
        self._rows = RowReader(self._report)
        self._money: dict[int | None, Leaf] = {}

    def read(self, rows: Iterable[SheetRow]) -> None:
        rows = list(rows)
        others = self._report.other_leaves
        known = len(others)
        for leaf in self._rows.read(rows):
            if leaf.data_type in MONEY_TYPES:
                self._money[leaf.row_number] = leaf
            else:
                others.append(leaf)
        if len(others) > known:
            self._note_currency_balances(rows)
        for row in rows:
            if (
                row.row_type == "PERIOD"
                and row.data_type in MONEY_TYPES
                and row.parent_row_number in self._money
            ):
                self._money[row.parent_row_number].periods += ((row.name or "", amounts_of(row)),)

    def _note_currency_balances(self, rows: Iterable[SheetRow]) -> None:
        for row in rows:
            if (
                row.data_type == _CURRENCY_ROW
                and row.is_leaf
                and (item := self._money.get(row.parent_row_number))
            ):
                item.currency_balance = sides_of(amounts_of(row), CLOSING).net

    def finish(self) -> Report:
        report = self._report
        for account, leaves in groupby((*self._money.values(), *self._rows.finish()), attrgetter("account")):
            report.leaves.setdefault(account, []).extend(leaves)
        report.nesting.update((account, None) for account in report.leaves)
        return report


def read_report(source: Source, rows: Iterable[SheetRow]) -> Report:
    reader = ReportReader(source)
    reader.read(rows)
    return reader.finish()


def _descend(above: Place, row: SheetRow, row_type: str) -> Place:
    path = above.path
    if row_type == "ACCOUNT":
        return above if path else Place(account_row=row.row_number)
    if row_type == "PERIOD":
        return above
    party, contract, party_field = above.party, above.contract, above.party_field
    name, group_field = row.name or "", intern(row.group_field or OTHER_FIELD)
    if row_type == "COUNTERPARTY":
        known_as, linked = row.counterparty_name or name, str(row.party_id) if row.party_id else None
        party = Party(known_as, row.counterparty_inn, row.party_key or "", linked, row.row_number)
        party_field = group_field
    elif row_type == "CONTRACT":
        contract = name
    if path and path[-1][0] == group_field:
        # Catalogue folders put several levels into one field.
        path, name = path[:-1], f"{path[-1][1]} / {name}"
    return Place(party, contract, path + ((group_field, name),), party_field, above.account_row)  # noqa: RUF005


def _add_to(sums: dict[K, Amounts], more: Mapping[K, list[Amounts]]) -> None:
    for key, rows in more.items():
        sums[key] = column_sums(rows, sums.get(key, ZEROS))


def _unexplained(account_row: Leaf, under: Amounts, error: Decimal) -> Leaf | None:
    if account_row.amounts == under:
        return None
    own, sums = as_figures(account_row.amounts), as_figures(under)
    rest = {figure: left_over(own[figure], sums[figure], figure, error) for figure in FIGURES}
    if all(sides == NOTHING for sides in rest.values()):
        return None
    turnovers_only = rest[TURNOVER] == sums[OPENING] == sums[CLOSING] == NOTHING
    kind = LineKind.UNSPLIT if turnovers_only else LineKind.MISMATCH
    return Leaf(
        account_row.account,
        kind,
        account_row.row_number,
        None,
        account_row.data_type,
        Place(),
        as_amounts(rest),
    )


def all_leaves(reports: Iterable[Report]) -> Iterator[Leaf]:
    return (leaf for report in reports for leaves in report.leaves.values() for leaf in leaves)
