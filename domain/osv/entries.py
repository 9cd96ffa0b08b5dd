"""Recognised rows as entries."""

from collections.abc import Sequence
from functools import cache
from uuid import UUID

from domain.model.directory import Directory
from domain.model.errors import Refused
from domain.model.findings import Wording, storable
from domain.model.names import normalize_name
from domain.model.recognition import MONEY_TYPES, Row
from domain.osv.accounts import Chart, account_root, normalize_account_code
from domain.osv.entry import Entry
from domain.osv.leaves import is_further_indicator, leaf_row_numbers

REPEATED_ROW = Wording(
    "RESULT_INVALID",
    "The recognition result has two rows numbered {row_number}.",
    "В результате распознавания две строки с номером {row_number}.",
)
LOST_PARENT = Wording(
    "RESULT_INVALID",
    "In the recognition result, the parent of row {row_number} is not a row above it.",
    "В результате распознавания родитель строки {row_number} не найден среди строк выше.",
)

_Party = tuple[int | None, str | None, str | None]
_NO_PARTY: _Party = (None, None, None)


def map_entries(
    document_id: UUID,
    rows: Sequence[Row],
    directory: Directory,
    sheet: str | None,
    *,
    books_of: UUID | None = None,
    chart: Chart = Chart.DOTTED,
    any_form: bool = False,
) -> list[Entry]:
    """All rows but the totals, in sheet order. Raises Refused if they are not a tree.

    `books_of` and `any_form` are as in `Directory.resolve`.
    """
    body = sorted((row for row in rows if row.row_type != "TOTAL"), key=lambda row: row.row_number)
    leaves = leaf_row_numbers(body)
    # An entry's id is its document's with the row number as the last 32 bits. Ids then ascend
    # within a document, which makes the index several times cheaper to write than random ones.
    id_prefix = str(document_id)[:-8]

    @cache
    def account(raw: str | None) -> tuple[str | None, str | None, str | None, str | None]:
        raw = _text(raw)
        code = normalize_account_code(raw, chart)
        account_id = directory.account_id(code) if code else None
        return raw, code, account_root(code), str(account_id) if account_id else None

    entries: list[Entry] = []
    above: dict[int, tuple[Row, str, _Party]] = {}
    for row in body:
        number, parent, parent_id, party = row.row_number, None, None, _NO_PARTY
        if number in above:
            raise Refused(REPEATED_ROW(sheet=sheet, row_number=number))
        if row.parent_row_number is not None:
            if row.parent_row_number not in above:
                raise Refused(LOST_PARENT(sheet=sheet, row_number=number))
            parent, parent_id, party = above[row.parent_row_number]
        counterparty_id = None
        if row.row_type == "COUNTERPARTY":
            if not (parent and is_further_indicator(row, parent)):
                party = _party(row, directory, books_of, any_form)
            if row.data_type in MONEY_TYPES:
                counterparty_id = party[2]
        entry_id = f"{id_prefix}{number:08x}"
        above[number] = row, entry_id, party
        entries.append(
            Entry(
                entry_id,
                parent_id,
                number,
                row.parent_row_number,
                row.level,
                row.row_type,
                _text(row.name),
                _text(row.group_field),
                number in leaves,
                *account(row.account_code_raw),
                _text(row.data_type) or "",
                _text(row.counterparty_name),
                _text(row.counterparty_inn),
                counterparty_id,
                *party,
                row.opening_debit,
                row.opening_credit,
                row.turnover_debit,
                row.turnover_credit,
                row.closing_debit,
                row.closing_credit,
            )
        )
    return entries


def _party(row: Row, directory: Directory, books_of: UUID | None, any_form: bool) -> _Party:
    name = row.counterparty_name or row.name or ""
    entity_id = directory.resolve(name, row.counterparty_inn, books_of, any_form=any_form)
    return row.row_number, normalize_name(name), str(entity_id) if entity_id else None


def _text(text: str | None) -> str | None:
    return storable(text) if text and "\x00" in text else text
