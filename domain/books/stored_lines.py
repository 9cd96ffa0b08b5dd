"""The lines of a composition, at the depth at which they are kept."""

from collections import defaultdict
from collections.abc import Hashable
from uuid import UUID

from domain.books.amounts import UNKNOWN, add_up
from domain.books.columns import Column
from domain.books.composition import Composition
from domain.books.lines import Line
from domain.books.model import CLOSING, FIGURES, BookLine
from domain.model.names import legal_form


def stored_lines(composition: Composition) -> list[BookLine]:
    """Those on a company of the directory stay as they are. The others add up by account and counterparty."""
    kept: defaultdict[Hashable, list[Line]] = defaultdict(list)
    for number, line in enumerate(composition.lines):
        party = line.place.party
        if party and party.entity_id:
            kept[number].append(line)
        else:
            kept[
                line.account, line.kind, party and (party.name, party.inn), line.report.source.filter
            ].append(line)
    closing = composition.columns[CLOSING]
    return [_book_line(lines, closing, is_a_row=isinstance(key, int)) for key, lines in kept.items()]


def _book_line(lines: list[Line], closing: Column, *, is_a_row: bool) -> BookLine:
    """The sum of `lines`, which stands where the first of them does."""
    line = lines[0]
    party, leaf = line.place.party, line.leaf
    own_row = leaf.row_number if leaf else None
    row_above = party.row_number if party else line.place.account_row
    closes_here = is_a_row and leaf is not None and leaf.figures[CLOSING] == line.sides(CLOSING)
    is_filtered = line.report.source.filter is not None
    opening, turnover, balance = (
        map(line.sides, FIGURES)
        if len(lines) == 1
        else [add_up([each.figures.get(figure, UNKNOWN) for each in lines]) for figure in FIGURES]
    )
    return BookLine(
        line.account,
        line.kind,
        line.report.source.id,
        (own_row or row_above) if is_a_row else (row_above or own_row),
        *opening,
        *turnover,
        *balance,
        name=leaf.name if leaf and is_a_row else party and party.name,
        counterparty_name=party and party.name,
        counterparty_inn=party and party.inn,
        counterparty_key=party and party.key,
        counterparty_id=UUID(party.entity_id) if party and party.entity_id else None,
        contract=line.place.contract if is_a_row else None,
        currency=_currency(line) if is_a_row else None,
        currency_balance=leaf.currency_balance if leaf and closes_here else None,
        is_derived=line.is_derived,
        is_filtered=is_filtered,
        is_off_balance=closing.tree.is_off_balance(line.account),
        is_partial=is_filtered and not closing.covers(line.account),
        legal_form=party and legal_form(party.name),
    )


def _currency(line: Line) -> str | None:
    return next((value for name, value in line.place.path if name.casefold().startswith("валют")), None)
