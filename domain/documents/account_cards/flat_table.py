"""Account cards as a flat table: one line a posting."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import chain

from domain.documents.result import RecognizedCard
from domain.kernel.accounts import normalize_account_code
from domain.kernel.amounts import ZERO, total
from domain.kernel.tables import CONTROL_TOTAL, UNREADABLE, Table, TableRow

POSTING_COLUMNS = (
    *("Организация", "Лист", "Начало периода", "Конец периода", "Счет карточки", "Строка"),
    *("Дата", "Документ", "Содержание", "Счет Дт", "Аналитика Дт", "Счет Кт", "Аналитика Кт"),
    *("Валюта", "В валюте, Дт", "В валюте, Кт", "Текущее сальдо, Дт минус Кт", "Дебет", "Кредит"),
)
PRINTED_COLUMNS = range(POSTING_COLUMNS.index("Дата"), len(POSTING_COLUMNS))


def cards_table(cards: Sequence[RecognizedCard]) -> Table:
    rows = chain.from_iterable(map(posting_lines, cards))
    return Table(
        "Карточка счета",
        POSTING_COLUMNS,
        rows,
        lambda: posting_totals(cards),
        printed_columns=PRINTED_COLUMNS,
    )


def posting_lines(card: RecognizedCard) -> Iterator[TableRow]:
    """In the order of `POSTING_COLUMNS`. What could not be read says so, since an empty cell would pass for zero."""
    header = card.header
    account = normalize_account_code(header.account_code_raw)
    leading = (header.organization_name, card.locator, header.period_start, header.period_end, account)
    for posting in card.postings:
        document, *description = (posting.document or "").split("\n")
        yield [
            *leading,
            posting.row_number,
            posting.date or UNREADABLE,
            document,
            "; ".join(description),
            normalize_account_code(posting.debit_account),
            "; ".join(posting.debit_analytics),
            normalize_account_code(posting.credit_account),
            "; ".join(posting.credit_analytics),
            posting.currency,
            posting.currency_debit,
            posting.currency_credit,
            posting.balance,
            _sum([posting.debit]),
            _sum([posting.credit]),
        ]


def posting_totals(cards: Sequence[RecognizedCard]) -> list[TableRow]:
    """One line a card, to compare with its own last row. Two cards may show one posting, so they are not added."""
    gap = [None] * (len(POSTING_COLUMNS) - 7)
    return [
        [
            CONTROL_TOTAL,
            card.locator,
            card.header.period_start,
            card.header.period_end,
            normalize_account_code(card.header.account_code_raw),
            *gap,
            _sum([posting.debit for posting in card.postings]),
            _sum([posting.credit for posting in card.postings]),
        ]
        for card in cards
    ]


def _sum(amounts: list[Decimal | None]) -> Decimal | str:
    known = total([ZERO, *amounts])
    return UNREADABLE if known is None else known
