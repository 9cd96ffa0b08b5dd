"""The ways in which two companies' books come to differ. Each adds a deal that one side books wrongly."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from typing import Literal, get_args

from cli.generator.journal.entering import Journal, Voucher, kopecks
from cli.generator.journal.finance import lend
from cli.generator.journal.records import Company, Document
from cli.generator.journal.trade import Contract, buy, invoice, pay, receive, sell
from cli.generator.lines import ZERO

Mistake = Literal[
    "not_booked",
    "booked_twice",
    "next_period",
    "wrong_amount",
    "wrong_company",
    "payment_in_transit",
    "goods_in_transit",
    "loan_as_advance",
    "turnover_differs",
]
MISTAKES: tuple[Mistake, ...] = get_args(Mistake)


@dataclass(frozen=True)
class Planted:
    """What a mistake does to one pair."""

    kind: Mistake
    #: The seller or the lender. Its books are right.
    a: Company
    b: Company
    period_end: date
    debt_class: str
    #: Of the deal.
    amount: Decimal
    #: What it adds to the sum of the pair's balances, each debit less credit. Zero if they still agree.
    difference: Decimal
    #: The first document of the deal: the invoice or the payment.
    document: Document
    #: `Posting.event` of the postings that lack a true counterpart by `period_end`.
    events: tuple[int, ...]


def plant(
    journal: Journal, kind: Mistake, contract: Contract, period_end: date, amount: Decimal, third: Company
) -> list[Planted]:
    """One record, or two when an invoice is booked under a `third` company of the group."""
    day, after = period_end - timedelta(days=12), period_end + timedelta(days=3)

    def planted(difference: Decimal, *vouchers: Voucher, debt_class: str = "TRADE") -> Planted:
        pair = (contract.seller, contract.buyer, period_end, debt_class)
        events = tuple(voucher.event for voucher in vouchers)
        return Planted(kind, *pair, amount, difference, vouchers[0].document, events)

    if kind == "loan_as_advance":
        loan = Contract(contract.seller, contract.buyer, "Договор займа № 77-З", accounts=("58.03", "62.02"))
        return [planted(ZERO, lend(journal, loan, day, amount), debt_class="LOAN")]
    if kind == "payment_in_transit":
        invoice(journal, contract, day, amount)
        payment = pay(journal, contract, period_end, amount)
        receive(journal, contract, period_end + timedelta(days=1), [amount], payment)
        return [planted(amount, payment)]
    if kind == "goods_in_transit":
        contract, day = replace(contract, goods=True), period_end - timedelta(days=1)

    sale = sell(journal, contract, day, amount)
    match kind:
        case "not_booked":
            return [planted(amount, sale)]
        case "next_period" | "goods_in_transit":
            buy(journal, contract, after, amount, sale)
            return [planted(amount, sale)]
        case "booked_twice":
            for lag in (0, 2):
                buy(journal, contract, day + timedelta(days=lag), amount, sale)
            return [planted(-amount, sale)]
        case "wrong_amount":
            typed = kopecks(amount * Decimal("0.9"))
            buy(journal, contract, day, typed, sale)
            return [planted(amount - typed, sale)]
        case "wrong_company":
            buy(journal, replace(contract, seller=third), day, amount, sale)
            stray = [replace(planted(-amount, sale), a=third)] if third.spelling in journal.postings else []
            return [planted(amount, sale), *stray]
        case "turnover_differs":
            # The buyer has paid, but has booked neither the invoice nor the payment.
            unbooked = pay(Journal(()), contract, day + timedelta(days=6), amount)
            unbooked.event = journal.new_event()
            return [
                planted(ZERO, sale, receive(journal, contract, unbooked.document.date, [amount], unbooked))
            ]
    raise ValueError(f"the mistakes are {', '.join(MISTAKES)}")
