"""What a card prints for one posting, and for all of them."""

from decimal import Decimal
from typing import NamedTuple

from cli.generator.cards.form import CardForm
from cli.generator.journal.entering import PURCHASE, SALE
from cli.generator.journal.records import Document, Posting, Side
from cli.generator.lines import BLANK, ZERO


class Figures(NamedTuple):
    """In roubles or in currency. The last two run on from item to item, each debit less credit."""

    debit: Decimal = ZERO
    credit: Decimal = ZERO
    net_turnover: Decimal = ZERO
    balance: Decimal = ZERO

    def then(self, debit: Decimal, credit: Decimal) -> "Figures":
        return Figures(debit, credit, self.net_turnover + debit - credit, self.balance + debit - credit)


class Item(NamedTuple):
    money: Figures
    in_currency: Figures
    currency: str | None = None
    #: None in the opening row and in the last one.
    posting: Posting | None = None


def document_text(posting: Posting, form: CardForm) -> str:
    """The document, and on the next line what was posted."""
    text = posting.text
    if incoming := posting.document.incoming:
        text += f" по вх.д. {incoming.short_number} от {incoming.date:%d.%m.%Y}"
    return f"{_title(posting.document, form)}\n{text}"


def analytics(posting: Posting, side: Side, form: CardForm) -> list[str]:
    name = form.spellings.get(side.counterparty or "", side.counterparty)
    lines = [line for line in (name, side.contract, side.item) if line]
    if form.layout == "kz":
        return [posting.division, *lines]
    if side.account.startswith(("60", "62")):
        # The third line is the document that the debt arose under, which accountants often leave blank.
        lines.append(_title(posting.document, form) if posting.document.kind in (SALE, PURCHASE) else BLANK)
    return lines


def _title(document: Document, form: CardForm) -> str:
    title = f"{document.kind} {document.number} от {document.date:%d.%m.%Y}"
    serial = int(document.short_number)
    return f"{title} {9 + serial % 9}:{serial * 7 % 60:02d}:{serial * 13 % 60:02d}" if form.times else title
