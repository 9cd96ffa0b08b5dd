"""The lines of a composition, at the depth at which they are kept."""

from collections.abc import Hashable
from dataclasses import replace
from uuid import UUID

from domain.books.columns import Column
from domain.books.composition import Composition
from domain.books.lines import Line
from domain.books.model import BookLine, Figure
from domain.books.reports import Place
from domain.model.names import legal_form


def stored_lines(composition: Composition) -> list[BookLine]:
    """Those on a company of the directory stay as they are. The others add up by account and counterparty."""
    kept: dict[Hashable, Line] = {}
    for number, line in enumerate(composition.lines):
        party = line.place.party
        if party and party.entity_id:
            kept[number] = line
            continue
        key = line.account, line.kind, party and (party.name, party.inn), line.report.source.filter
        if same := kept.get(key):
            same.figures = {figure: same.sides(figure).plus(line.sides(figure)) for figure in Figure}
        else:
            kept[key] = replace(line, place=Place(party, account_row=line.place.account_row))
    closing = composition.columns[Figure.CLOSING]
    return [_book_line(line, closing, is_a_row=isinstance(key, int)) for key, line in kept.items()]


def _book_line(line: Line, closing: Column, *, is_a_row: bool) -> BookLine:
    party, leaf = line.place.party, line.leaf
    own_row = leaf.row_number if leaf else None
    row_above = party.row_number if party else line.place.account_row
    closes_here = is_a_row and leaf is not None and leaf.figures[Figure.CLOSING] == line.sides(Figure.CLOSING)
    is_filtered = line.report.source.filter is not None
    return BookLine(
        line.account,
        line.kind,
        line.report.source.id,
        (own_row or row_above) if is_a_row else (row_above or own_row),
        *line.sides(Figure.OPENING),
        *line.sides(Figure.TURNOVER),
        *line.sides(Figure.CLOSING),
        name=leaf.name if leaf and is_a_row else party and party.name,
        counterparty_name=party and party.name,
        counterparty_inn=party and party.inn,
        counterparty_key=party and party.key,
        counterparty_id=UUID(party.entity_id) if party and party.entity_id else None,
        contract=line.place.contract,
        currency=next(
            (value for name, value in line.place.path if name.casefold().startswith("валют")), None
        ),
        currency_balance=leaf.currency_balance if leaf and closes_here else None,
        is_derived=line.is_derived,
        is_filtered=is_filtered,
        is_off_balance=closing.tree.is_off_balance(line.account),
        is_partial=is_filtered and not closing.covers(line.account),
        legal_form=party and legal_form(party.name),
    )
