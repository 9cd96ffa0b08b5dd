"""The balances that the checks are made on. The codes are those of the Russian chart."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, Protocol
from uuid import UUID

from domain.books.model import AccountBalance, BookFinding, Books, Figure, LineKind
from domain.kernel.accounts import is_within
from domain.kernel.amounts import ZERO, in_words, rounding_error
from domain.kernel.findings import Wording


class Balances:
    """An amount that is not known counts as nothing here: the books have a finding of their own about it."""

    def __init__(self, books: Books) -> None:
        self.summary, self.span = books.summary, books.span
        # An account and its sub-accounts begin alike, so a check need not look through the whole chart.
        self._by_beginning: defaultdict[str, list[AccountBalance]] = defaultdict(list)
        for item in books.summary.items:
            if item.is_leaf and not item.is_off_balance:
                self._by_beginning[item.account[:2]].append(item)

    def leaves(self, *accounts: str) -> Iterator[AccountBalance]:
        for beginning in sorted({each[:2] for each in accounts}):
            for item in self._by_beginning[beginning]:
                if any(is_within(item.account, each) for each in accounts if each.startswith(beginning)):
                    yield item

    def knows(self, *accounts: str, figure: Figure = Figure.CLOSING) -> bool:
        """Whether the whole chart gives this figure, and every amount of it on these accounts could be read."""
        is_read = all(None not in item.sides(figure) for item in self.leaves(*accounts))
        return None in self.summary.coverage[figure].sent and is_read

    def sides(self, *accounts: str, figure: Figure = Figure.CLOSING) -> tuple[Decimal, Decimal]:
        """Debits and credits, added up apart."""
        debits = credits = ZERO
        for item in self.leaves(*accounts):
            debit, credit = item.sides(figure)
            debits, credits = debits + (debit or ZERO), credits + (credit or ZERO)
        return debits, credits

    def net(self, *accounts: str, figure: Figure = Figure.CLOSING) -> Decimal:
        """Debit less credit. What rounding to thousands can explain is nothing."""
        debit, credit = self.sides(*accounts, figure=figure)
        error = rounding_error(self.summary.rounding, len(list(self.leaves(*accounts))))
        return debit - credit if abs(debit - credit) > error else ZERO

    def by_account(self, *accounts: str, figure: Figure = Figure.CLOSING) -> dict[str, Decimal]:
        """Debit less credit of each finest account, as its own report has it."""
        balances: dict[str, Decimal] = {}
        for item in self.leaves(*accounts):
            debit, credit = item.sides(figure)
            if item.kind is not LineKind.MISMATCH and debit is not None and credit is not None:
                balances[item.account] = balances.get(item.account, ZERO) + debit - credit
        return balances


class Row(Protocol):
    document_id: UUID

    @property
    def row_number(self) -> int | None: ...


def doubt(
    wording: Wording, account: str | None, amount: Decimal, row: Row | None = None, **values: Any
) -> BookFinding:
    told = wording(
        account=account, amount=in_words(abs(amount)), row_number=row.row_number if row else None, **values
    )
    return BookFinding(
        **told.model_dump(),
        account=account,
        amount=abs(amount),
        document_ids=[row.document_id] if row else [],
    )
