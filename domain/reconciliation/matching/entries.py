"""What one company's cards say of its debt to another, document by document."""

from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from uuid import UUID

from msgspec import Struct

from domain.documents.account_cards.rows import PostingRow
from domain.kernel.accounts import is_within, root_of
from domain.reconciliation.matching.references import Reference, heading_of, own_reference, quoted_reference

_ZERO = Decimal("0.00")
_MONEY_ACCOUNTS = ("50", "51", "52", "55", "57")


class Movement(Struct, gc=False, array_like=True):
    """A posting that changes the debt."""

    document_id: UUID
    row_number: int
    # Debit less credit. None if it could not be read.
    amount: Decimal | None
    # The debt's account, and that of the posting's other side.
    account: str
    against: str


Posted = tuple[Movement, PostingRow]


class JournalEntry(Struct, eq=False, gc=False, array_like=True):
    """The postings of one document: a buyer books the price and its VAT apart, and the seller as one."""

    day: date | None
    own: Reference | None
    quoted: Reference | None
    is_payment: bool
    is_reversal: bool
    amount: Decimal = _ZERO
    is_readable: bool = True
    movements: list[Movement] = []
    # One for each movement. They are left out until the matching is over.
    postings: Sequence[PostingRow] = ()


def entries_of(posted: Iterable[Posted]) -> list[JournalEntry]:
    """By date. A posting that names no document, or whose amount is unreadable, stands alone."""
    entries: dict[object, JournalEntry] = {}
    for number, (movement, posting) in enumerate(posted):
        amount = movement.amount
        heading, quoted = heading_of(posting.document), quoted_reference(posting.document)
        is_reversal = (posting.debit or 0) < 0 or (posting.credit or 0) < 0
        own = own_reference(heading)
        # The hash stands for the heading, of which each key would otherwise keep a copy.
        key = (hash(heading), posting.date, quoted, is_reversal, amount > 0) if own and amount else number
        if key not in entries:
            is_payment = root_of(movement.against) in _MONEY_ACCOUNTS
            day = posting.date or (own.day if own else None)
            entries[key] = JournalEntry(
                day, own, quoted, is_payment, is_reversal, is_readable=amount is not None
            )
        entry = entries[key]
        if amount:
            # Most documents have one posting, whose amount then takes no more memory.
            entry.amount = entry.amount + amount if entry.movements else amount
        entry.movements.append(movement)
    return sorted(entries.values(), key=lambda entry: entry.day or date.max)


def sales_in(movements: Iterable[Movement]) -> Decimal | None:
    """The revenue from the other company, with its VAT, as 90.01 holds it."""
    amounts = [each.amount for each in movements if is_within(each.against, "90.01")]
    return None if None in amounts else sum(filter(None, amounts), _ZERO)
