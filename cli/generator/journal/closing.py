"""The closing entries of each month and year, which follow from the other postings."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from itertools import groupby
from operator import attrgetter

from cli.generator.journal.entering import MONTH_END
from cli.generator.journal.records import Document, Posting, Side
from cli.generator.lines import ZERO
from cli.generator.periods import month

_RESULT_ACCOUNTS = ("26", "90", "91", "99")
_PROFIT = Side("99.01.1")


def with_closing_entries(postings: Iterable[Posting]) -> list[Posting]:
    """The postings by date. Each month's result goes to 99; on 31 December 90, 91 and 99 are emptied."""
    ledger = _Results()
    by_date = sorted(postings, key=attrgetter("date"))
    for (year, number), entered in groupby(by_date, lambda posting: (posting.date.year, posting.date.month)):
        for posting in entered:
            ledger.add(posting)
        ledger.close(month(year, number).end)
    return ledger.postings


class _Results:
    def __init__(self) -> None:
        self.postings: list[Posting] = []
        #: Debit less credit, in the accounting ledger and in the tax one.
        self._balances: dict[Side, list[Decimal]] = defaultdict(lambda: [ZERO, ZERO])

    def add(self, posting: Posting) -> None:
        self.postings.append(posting)
        for side, sign in ((posting.debit, 1), (posting.credit, -1)):
            if side.account.startswith(_RESULT_ACCOUNTS):
                balance = self._balances[side]
                balance[0] += sign * posting.amount
                balance[1] += sign * posting.tax_amount

    def close(self, day: date) -> None:
        for cost in self._sides("26"):
            self._move(day, [cost], cost, Side("90.08.1"), "Закрытие счета 26")
        for root in ("90", "91"):
            self._move(day, self._sides(root), Side(f"{root}.09"), _PROFIT, f"Закрытие счета {root}")
        if day.month == 12:
            for root in ("90", "91"):
                result = Side(f"{root}.09")
                for side in self._sides(root):
                    if side != result:
                        self._move(day, [side], side, result, "Реформация баланса")
            self._move(day, [_PROFIT], _PROFIT, Side("84.01"), "Реформация баланса")

    def _sides(self, root: str) -> list[Side]:
        return [side for side in self._balances if side.is_under(root)]

    def _move(self, day: date, sides: list[Side], source: Side, target: Side, text: str) -> None:
        """Bring the joint balance of `sides` to zero, by a posting between `source` and `target`."""
        amount, tax = (sum((self._balances[side][ledger] for side in sides), ZERO) for ledger in (0, 1))
        document = Document(MONTH_END, f"0000-{day.month:06d}", day)
        if amount < 0:
            self.add(Posting(day, document, text, source, target, -amount, -tax))
        elif amount or tax:
            self.add(Posting(day, document, text, target, source, amount, tax))
