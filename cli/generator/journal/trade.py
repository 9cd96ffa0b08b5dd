"""Sales, purchases, payments and advances under a contract, as each party books them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from random import Random

from cli.generator.journal.entering import (
    MANUAL,
    MONEY_IN,
    MONEY_OUT,
    PURCHASE,
    SALE,
    Journal,
    Voucher,
    bank_account,
    kopecks,
    some_roubles,
    vat_in,
)
from cli.generator.journal.records import HEAD_OFFICE, Company, Side
from cli.generator.periods import Period, month

STOCK = Side("41.01", item="Кабель ВВГ 3х2,5")
VAT_DUE = Side("68.02", item="Налог (взносы): начислено / уплачено")
_SERVICES_BOUGHT = Side("26", item="Услуги сторонних организаций")


@dataclass(frozen=True)
class Contract:
    seller: Company
    buyer: Company
    name: str
    #: What the buyer's accountant calls it, if not the same.
    buyers_name: str | None = None
    #: Goods, or else services.
    goods: bool = False
    #: The seller's account, then the buyer's.
    accounts: tuple[str, str] = ("62.01", "60.01")
    #: Every invoice is for this amount, as with a subscription.
    fee: Decimal | None = None
    #: Whether the buyer keeps advances on 60.02, or posts them straight to the debt.
    buyer_keeps_advances: bool = True
    #: Whether the receiving side types in the other's document number («по вх.д.»).
    quotes_numbers: bool = True
    division: str = HEAD_OFFICE
    #: Nothing is invoiced in the quarters that end before this day.
    since: date = date.min

    @property
    def is_loan(self) -> bool:
        """Then the seller is the lender."""
        return self.accounts[0] == "58.03"

    @cached_property
    def receivable(self) -> Side:
        return Side(self.accounts[0], self.buyer.spelling, self.name)

    @cached_property
    def payable(self) -> Side:
        return Side(self.accounts[1], self.seller.spelling, self.buyers_name or self.name)

    def at_seller(self, journal: Journal, kind: str, day: date, answering: Voucher | None = None) -> Voucher:
        return self._voucher(journal, self.seller, self.buyer, kind, day, answering)

    def at_buyer(self, journal: Journal, kind: str, day: date, answering: Voucher | None = None) -> Voucher:
        return self._voucher(journal, self.buyer, self.seller, kind, day, answering)

    def _voucher(
        self,
        journal: Journal,
        owner: Company,
        other: Company,
        kind: str,
        day: date,
        answering: Voucher | None,
    ) -> Voucher:
        event = answering.event if answering else None
        incoming = answering.document if answering and self.quotes_numbers else None
        return journal.voucher(owner, kind, day, other, event, incoming=incoming, division=self.division)


def sell(journal: Journal, contract: Contract, day: date, gross: Decimal, kind: str = SALE) -> Voucher:
    """The seller's half of an invoice."""
    sale = contract.at_seller(journal, kind, day)
    line, text = ("Опт", "Реализация товаров") if contract.goods else ("Услуги", "Реализация услуг")
    vat = vat_in(gross, day)
    sale.post(contract.receivable, Side("90.01.1", item=line), gross, text)
    sale.post(Side("90.03", item=line), VAT_DUE, vat, text)
    if contract.goods:
        # Inside the group goods move at cost, so that no stock holds unrealised profit.
        inside = contract.buyer.spelling in journal.postings
        cost = gross - vat if inside else kopecks((gross - vat) * Decimal("0.7"))
        sale.post(Side("90.02.1", item=line), STOCK, cost, text)
    return sale


def buy(
    journal: Journal, contract: Contract, day: date, gross: Decimal, sale: Voucher, kind: str = PURCHASE
) -> Voucher:
    """The buyer's half of an invoice: the price and its VAT are two postings."""
    purchase = contract.at_buyer(journal, kind, day, sale)
    asset, text = (STOCK, "Поступление товаров") if contract.goods else (_SERVICES_BOUGHT, "Оказание услуг")
    vat = vat_in(gross, sale.document.date)
    input_vat = Side("19.03" if contract.goods else "19.04", contract.payable.counterparty)
    purchase.post(asset, contract.payable, gross - vat, text)
    purchase.post(input_vat, contract.payable, vat, text)
    purchase.post(VAT_DUE, input_vat, vat, "НДС принят к вычету")
    return purchase


def invoice(journal: Journal, contract: Contract, day: date, gross: Decimal, lag: int = 0) -> None:
    """Both halves. The buyer books it `lag` days later, but within the month."""
    buy(journal, contract, within_month(day, lag), gross, sell(journal, contract, day, gross))


def mistyped_invoice(journal: Journal, contract: Contract, day: date, gross: Decimal, lag: int = 0) -> None:
    """The buyer types ten times the amount, reverses that, and books the invoice again."""
    sale, booked = sell(journal, contract, day, gross), within_month(day, lag)
    buy(journal, contract, booked, gross * 10, sale)
    buy(journal, contract, within_month(booked, 1), -gross * 10, sale, MANUAL)
    buy(journal, contract, within_month(booked, 1), gross, sale)


def reverse(journal: Journal, contract: Contract, day: date, gross: Decimal) -> None:
    """Both parties take an invoice back by a reversal (сторно)."""
    buy(journal, contract, day, -gross, sell(journal, contract, day, -gross, MANUAL), MANUAL)


def pay(journal: Journal, contract: Contract, day: date, amount: Decimal) -> Voucher:
    payment = contract.at_buyer(journal, MONEY_OUT, day)
    payment.post(contract.payable, bank_account(contract.buyer), amount, "Оплата по договору")
    return payment


def receive(
    journal: Journal, contract: Contract, day: date, amounts: Sequence[Decimal], payment: Voucher
) -> Voucher:
    """The seller spreads one payment over the invoices that it settles."""
    receipt = contract.at_seller(journal, MONEY_IN, day, payment)
    for amount in amounts:
        receipt.post(bank_account(contract.seller), contract.receivable, amount, "Оплата по договору")
    return receipt


def prepaid_invoice(journal: Journal, contract: Contract, paid: date, shipped: date, gross: Decimal) -> None:
    """An advance with its VAT, then the invoice that it is set off against."""
    received = contract.receivable._replace(account="62.02")
    given = contract.payable._replace(account="60.02") if contract.buyer_keeps_advances else contract.payable
    sellers_vat, buyers_vat = received._replace(account="76.АВ"), given._replace(account="76.ВА")
    vat = vat_in(gross, paid)

    payment = contract.at_buyer(journal, MONEY_OUT, paid)
    payment.post(given, bank_account(contract.buyer), gross, "Предоплата по договору")
    payment.post(VAT_DUE, buyers_vat, vat, "НДС с выданного аванса")
    receipt = contract.at_seller(journal, MONEY_IN, paid, payment)
    receipt.post(bank_account(contract.seller), received, gross, "Предоплата по договору")
    receipt.post(sellers_vat, VAT_DUE, vat, "НДС с полученного аванса")

    sale = sell(journal, contract, shipped, gross)
    sale.post(received, contract.receivable, gross, "Зачет аванса")
    sale.post(VAT_DUE, sellers_vat, vat, "Вычет НДС с полученного аванса")
    purchase = buy(journal, contract, shipped, gross, sale)
    if contract.buyer_keeps_advances:
        purchase.post(contract.payable, given, gross, "Зачет аванса")
    purchase.post(buyers_vat, VAT_DUE, vat, "Восстановление НДС с выданного аванса")


def trade(
    journal: Journal, rng: Random, contract: Contract, quarters: Sequence[Period], invoices: int
) -> None:
    """So many invoices in each quarter, and their payments. The two books agree at every month's end."""
    days = sorted(some_day(rng, quarter) for quarter in quarters for _ in range(invoices))
    unpaid: list[Decimal] = []
    for day in days:
        gross = contract.fee or some_roubles(rng, 10_000, 900_000)
        luck = rng.random()
        book = mistyped_invoice if luck > 0.95 else invoice
        book(journal, contract, day, gross, lag=rng.choice((0, 0, 1, 3)))
        if luck < 0.05:
            reverse(journal, contract, within_month(day, 4), gross)
            continue
        unpaid.append(gross)
        if luck < 0.7:
            due = day + timedelta(days=rng.randint(5, 60))
            payment = pay(journal, contract, due, sum(unpaid, Decimal(0)))
            receive(journal, contract, within_month(due, rng.choice((0, 0, 1))), unpaid, payment)
            unpaid = []


def prepay(journal: Journal, rng: Random, contract: Contract, quarters: Sequence[Period]) -> None:
    """An advance that is open at each quarter's end."""
    for quarter in quarters:
        paid, shipped = (quarter.end + timedelta(days=sign * rng.randint(2, 25)) for sign in (-1, 1))
        prepaid_invoice(journal, contract, paid, shipped, some_roubles(rng, 50_000, 500_000))


def some_day(rng: Random, period: Period) -> date:
    return period.start + timedelta(days=rng.randint(0, (period.end - period.start).days))


def within_month(day: date, lag: int) -> date:
    return min(day + timedelta(days=lag), month(day.year, day.month).end) if lag else day
