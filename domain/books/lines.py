"""The three figures of the books, brought together line by line."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date

from domain.books.amounts import NOTHING, UNKNOWN, Sides
from domain.books.columns import Column
from domain.books.model import Figure, LineKind
from domain.books.readings import Part, Shelf, Term
from domain.books.reports import PARTY, Leaf, Place, Report

# The closing balance comes first: a line is shown where that one stands.
_LATEST_FIRST = (Figure.CLOSING, Figure.TURNOVER, Figure.OPENING)


@dataclass(slots=True)
class Line:
    """A row of the books, at the full depth of its reports."""

    account: str
    kind: LineKind
    place: Place
    # A figure is absent where it is not known for this line, though it may be for its account.
    figures: dict[Figure, Sides]
    report: Report
    # The row of that report, if the line is one.
    leaf: Leaf | None
    start: date
    is_derived: bool = False

    def sides(self, figure: Figure) -> Sides:
        return self.figures.get(figure, UNKNOWN)


def join_columns(shelf: Shelf, columns: Mapping[Figure, Column]) -> list[Line]:
    """By account; within one, in the order of its report, with what is left unexplained at the end."""
    whole_rows = {account for account in columns[Figure.CLOSING].parts if _from_one_report(columns, account)}
    lines = [
        line for account in whole_rows for line in _rows_as_they_are(columns[Figure.CLOSING].parts[account])
    ]
    merger = _Merger(shelf, columns)
    for figure in _LATEST_FIRST:
        for account, part in columns[figure].parts.items():
            if account not in whole_rows:
                merger.add_part(figure, part)
        for whole, kind, amounts in columns[figure].rests():
            merger.add_rest(figure, whole, kind, amounts)
    lines += merger.lines()
    return sorted(lines, key=lambda line: (line.account, line.kind is not LineKind.ROW))


def _from_one_report(columns: Mapping[Figure, Column], account: str) -> bool:
    report = columns[Figure.CLOSING].parts[account].reading.reports[0]
    parts = ((figure, column.parts.get(account)) for figure, column in columns.items())
    return all(part and part.reading.terms == (Term(report, figure),) for figure, part in parts)


def _rows_as_they_are(part: Part) -> Iterator[Line]:
    for term, leaf in part.rows():
        yield Line(leaf.account, leaf.kind, leaf.place, leaf.figures, term.report, leaf, part.reading.start)


class _Merger:
    """Lines whose figures come from several reports. No figure is split more finely than the closing balance."""

    def __init__(self, shelf: Shelf, columns: Mapping[Figure, Column]) -> None:
        self._shelf, self._columns = shelf, columns
        self._closing = columns[Figure.CLOSING]
        self._lines: dict[Hashable, Line] = {}

    def add_part(self, figure: Figure, part: Part) -> None:
        reading = part.reading
        for term, leaf in part.rows():
            account, fields, is_coarser = self._depth(figure, part, leaf)
            place = _narrowed(leaf.place, fields)
            kind = LineKind.UNSPLIT if is_coarser and leaf.kind is LineKind.ROW else leaf.kind
            new = Line(
                account, kind, place, {}, term.report, leaf if place is leaf.place else None, reading.start
            )
            line = self._lines.setdefault(self._key(new), new)
            amounts = UNKNOWN if part.is_void else leaf.figures[term.figure]
            line.figures[figure] = line.figures.get(figure, NOTHING).plus(amounts, term.sign)
            line.is_derived |= reading.is_derived

    def add_rest(self, figure: Figure, whole: Part, kind: LineKind, amounts: Sides) -> None:
        new = Line(whole.account, kind, Place(), {}, whole.reading.reports[-1], None, whole.reading.start)
        line = self._lines.setdefault(self._key(new), new)
        line.figures[figure] = line.figures.get(figure, NOTHING).plus(amounts)
        line.is_derived |= whole.reading.is_derived

    def lines(self) -> Iterator[Line]:
        for line in self._lines.values():
            for figure in Figure:
                if figure not in line.figures and (amounts := self._without_a_row(line, figure)):
                    line.figures[figure] = amounts
            turnover = self._columns[Figure.TURNOVER].holding(line.account)
            line.is_derived |= turnover is not None and turnover.reading.is_derived
            if any(line.sides(figure) != NOTHING for figure in Figure):
                yield line

    def _depth(self, figure: Figure, part: Part, leaf: Leaf) -> tuple[str, frozenset[str], bool]:
        """The account and fields that the row is kept under, and whether the closing balance goes deeper."""
        account = leaf.account if len(part.reading.terms) == 1 else part.account
        fields = part.fields or frozenset()
        closing = self._closing.holding(account)
        if closing is None:
            is_lump = any(self._shelf.tree.within(each, account) for each in self._closing.parts)
            return account, frozenset() if is_lump else fields, is_lump
        if closing is part:
            return account, fields, False
        if not self._closing.covers(account):
            account = closing.account
        if part.account != account and self._shelf.tree.within(part.account, account):
            fields = self._columns[figure].fields_on(account) or frozenset()
        finest = closing.fields or frozenset()
        return account, fields & finest, finest > fields

    def _key(self, line: Line) -> Hashable:
        place = line.place
        path = frozenset(pair for pair in place.path if pair[0] != place.party_field)
        return line.account, line.kind, self._shelf.parties.identity(place.party), path

    def _without_a_row(self, line: Line, figure: Figure) -> Sides | None:
        """Zero where the figure's reports would have shown the line; None where they cannot tell."""
        column = self._columns[figure]
        part = column.holding(line.account)
        if part and part.is_void:
            return UNKNOWN
        if part and part.reading.filter and line.place.path:
            return NOTHING if part.reading.filter == line.report.source.filter else None
        if not column.covers(line.account):
            return NOTHING if part and part.reading.filter else None
        fields = part.fields if part else column.fields_on(line.account)
        return NOTHING if fields is None or line.place.fields <= fields else None


def _narrowed(place: Place, fields: frozenset[str]) -> Place:
    if place.fields <= fields:
        return place
    party_field = place.party_field if PARTY in fields else None
    path = tuple(pair for pair in place.path if pair[0] in fields or pair[0] == party_field)
    contract = place.contract if any(value == place.contract for _, value in path) else None
    return Place(place.party if party_field else None, contract, path, party_field)
