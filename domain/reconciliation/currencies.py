"""The comparison in currency, which tells a difference in rates from a difference in the debt."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal

from domain.books.model import BookLine
from domain.directory.classes import is_in_currency
from domain.directory.countries import currency_named
from domain.reconciliation.contracts import Aligned, Contract, align
from domain.reconciliation.views import CurrencyBalance

# A currency's code or, where the reports name none, the contract.
_Currency = tuple[str | None, str | None]


def compare_currencies(a_lines: list[BookLine], b_lines: list[BookLine]) -> list[CurrencyBalance]:
    """One row for each named currency. Amounts in an unnamed one are compared within a contract, never added."""
    if not (_in_currency(a_lines) and _in_currency(b_lines)):
        return []
    amounts: defaultdict[_Currency, tuple[list[Decimal], list[Decimal]]] = defaultdict(lambda: ([], []))
    for row in _with_the_last_two_paired(align(_in_currency(a_lines), _in_currency(b_lines))):
        for currency, side, amount in _amounts_of(row):
            amounts[currency][side].append(amount)
    rows = []
    for (code, contract), (ours, theirs) in sorted(amounts.items(), key=lambda item: str(item[0])):
        a, b = _balance(ours, a_lines, code), _balance(theirs, b_lines, code)
        difference = None if a is None or b is None else a + b
        rows.append(
            CurrencyBalance(currency=code, contract=contract, a_balance=a, b_balance=b, difference=difference)
        )
    return rows


def _amounts_of(row: Aligned) -> Iterator[tuple[_Currency, int, Decimal]]:
    """Each line's currency, side and balance. Side 0 is A."""
    sides = [contract.lines if contract else [] for contract in (row.a, row.b)]
    named = {currency_code(line) for lines in sides for line in lines} - {None}
    # If the two sides name just one currency for the contract, the unnamed amounts are in it too.
    usual = named.pop() if len(named) == 1 else None
    name = (row.a and row.a.name) or (row.b and row.b.name) or None
    for side, lines in enumerate(sides):
        for line in lines:
            code = currency_code(line) or usual
            yield (code, None if code else name), side, line.currency_balance or Decimal(0)


def _in_currency(lines: Iterable[BookLine]) -> list[BookLine]:
    return [line for line in lines if is_kept_in_currency(line) and currency_code(line) != "RUB"]


def is_kept_in_currency(line: BookLine) -> bool:
    """A report with «Вал.» prints an empty one under a rouble line too."""
    is_shown = line.currency_balance or line.currency or is_in_currency(line.account)
    return line.currency_balance is not None and bool(is_shown)


def currency_code(line: BookLine) -> str | None:
    """1C's classifier gives a code, a number and a name, and a report may print any of them."""
    name = (line.currency or "").strip()
    return currency_named(name) or name.upper() or None


def _with_the_last_two_paired(rows: list[Aligned]) -> list[Aligned]:
    """If each side has one contract in currency left, they are each other's."""
    alone = [row for row in rows if row.by is None]
    ours: list[Contract] = [row.a for row in alone if row.a]
    theirs: list[Contract] = [row.b for row in alone if row.b]
    if len(ours) == len(theirs) == 1:
        return [*(row for row in rows if row.by), Aligned(ours[0], theirs[0], None)]
    return rows


def _balance(amounts: list[Decimal], lines: list[BookLine], code: str | None) -> Decimal | None:
    """Not known while some of the side's currency debt has no «Вал.» row, or may be in this currency unnamed."""
    if any(is_in_currency(line.account) and line.currency_balance is None and line.balance for line in lines):
        return None
    if not amounts and (code is None or not all(map(currency_code, _in_currency(lines)))):
        return None
    return sum(amounts, Decimal(0))
