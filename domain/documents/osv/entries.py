"""Recognised rows as entries."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from operator import attrgetter, itemgetter
from typing import Any
from uuid import UUID

from domain.directory.model import Directory
from domain.directory.names import normalize_name
from domain.documents.osv.entry import Entry
from domain.documents.osv.leaves import is_further_indicator, leaf_row_numbers
from domain.documents.result import MONEY_TYPES, Row
from domain.kernel.accounts import Chart, account_root, normalize_account_code
from domain.kernel.errors import Refused
from domain.kernel.findings import Wording, storable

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
_TEXT_FIELDS = (
    "name",
    "group_field",
    "account_code_raw",
    "data_type",
    "counterparty_name",
    "counterparty_inn",
)
_texts = itemgetter(*map(Entry._fields.index, _TEXT_FIELDS))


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
    body = sorted([row for row in rows if row.row_type != "TOTAL"], key=attrgetter("row_number"))
    leaves = leaf_row_numbers(body)
    # An entry's id is its document's with the row number as the last 32 bits, so it need not be stored.
    id_prefix = str(document_id)[:-8]

    @cache
    def account(raw: str | None) -> tuple[str | None, str | None, str | None]:
        code = normalize_account_code(_text(raw), chart)
        account_id = directory.account_id(code) if code else None
        return code, account_root(code), str(account_id) if account_id else None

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
        entry_id = id_prefix + number.to_bytes(4).hex()
        above[number] = row, entry_id, party
        code, root, account_id = account(row.account_code_raw)
        party_row_number, party_key, party_id = party
        values = (
            entry_id,
            parent_id,
            number,
            row.parent_row_number,
            row.level,
            row.row_type,
            row.name,
            row.group_field,
            number in leaves,
            row.account_code_raw,
            code,
            root,
            account_id,
            row.data_type,
            row.counterparty_name,
            row.counterparty_inn,
            counterparty_id,
            party_row_number,
            party_key,
            party_id,
            row.opening_debit,
            row.opening_credit,
            row.turnover_debit,
            row.turnover_credit,
            row.closing_debit,
            row.closing_credit,
            None,
        )
        entries.append(tuple.__new__(Entry, values))
    has_nul = "\x00" in "".join(filter(None, chain.from_iterable(map(_texts, entries))))
    return list(map(_storable, entries)) if has_nul else entries


def relink_entries(entries: list[Entry], directory: Directory, books_of: UUID, any_form: bool) -> list[Entry]:
    """Stored entries, with each counterparty linked as `map_entries` would link it now."""
    links: dict[int | None, str | None] = {None: None}
    relinked = []
    for entry in entries:
        if entry.party_row_number == entry.row_number:
            _, _, links[entry.row_number] = _party(entry, directory, books_of, any_form)
        link = links[entry.party_row_number]
        if link == entry.party_id:
            relinked.append(entry)
        else:
            is_own_row = entry.row_type == "COUNTERPARTY" and entry.data_type in MONEY_TYPES
            relinked.append(entry._replace(party_id=link, counterparty_id=link if is_own_row else None))
    return relinked


def _party(row: Row | Entry, directory: Directory, books_of: UUID | None, any_form: bool) -> _Party:
    name = row.counterparty_name or row.name or ""
    entity_id = directory.resolve(name, row.counterparty_inn, books_of, any_form=any_form)
    return row.row_number, normalize_name(name), str(entity_id) if entity_id else None


def _storable(entry: Entry) -> Entry:
    texts: dict[str, Any] = dict(zip(_TEXT_FIELDS, map(_text, _texts(entry)), strict=True))
    return entry._replace(**texts)


def _text(text: str | None) -> str | None:
    return storable(text) if text and "\x00" in text else text
