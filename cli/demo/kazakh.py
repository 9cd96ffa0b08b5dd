"""The Kazakh subsidiary, in tenge and on its own chart. The parent has founded it, and aids it in tenge."""

from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from functools import cache
from itertools import pairwise

from cli.demo.books import ALPHA, KAPPA, YEAR
from cli.generator import Period, Report
from cli.generator.journal import Books, Contract, Group, Side, trial_balance
from cli.generator.journal.entering import (
    MANUAL,
    MONEY_IN,
    MONEY_OUT,
    MONTH_END,
    Journal,
    bank_account,
    kopecks,
)
from cli.generator.journal.finance import RETAINED_EARNINGS
from cli.generator.periods import month
from cli.generator.sound.inputs import Rate
from cli.generator.sound.kazakhstan import BANK, COST_OF_SALES, KAZAKH_OUTSIDERS, STOCK, with_kazakh_closing

TENGE = "KZT"
RATES = (
    Rate(TENGE, date(YEAR - 1, 12, 31), Decimal("15.50"), Decimal("15.30"), 100),
    Rate(TENGE, date(YEAR, 3, 31), Decimal("16.90"), Decimal("16.10"), 100),
    Rate(TENGE, date(YEAR, 6, 30), Decimal("16.40"), Decimal("16.70"), 100),
)
_FOUNDED_ON, _FIRST_RATE = RATES[0].period_end, RATES[0].closing / 100
_CAPITAL, _LENT = Decimal("20000000.00"), Decimal("12000000.00")
_COST = kopecks(_CAPITAL * _FIRST_RATE)
FOUNDING: dict[str, object] = {
    "date_from": _FOUNDED_ON,
    "percent": 100,
    "cost": _COST,
    "net_assets": _CAPITAL,
    "rate": _FIRST_RATE,
}

_AID = Contract(ALPHA, KAPPA, "Договор финансовой помощи № 7-К (KZT)", accounts=("76.09", "3390"))
_VAT = Decimal("0.16")


def financed_by_the_parent(group: Group) -> Group:
    """With the parent's side: the share, and the repayable aid, which it revalues each quarter."""
    journal, bank, lent = group.journal.continued(), bank_account(ALPHA), kopecks(_LENT * _FIRST_RATE)
    journal.voucher(ALPHA, MANUAL, _FOUNDED_ON).post(bank, RETAINED_EARNINGS, _COST + lent, "Ввод остатков")
    payment = journal.voucher(ALPHA, MONEY_OUT, _FOUNDED_ON, KAPPA)
    payment.post(Side("58.01.1", KAPPA.spelling), bank, _COST, "Взнос в уставный капитал")
    payment.post(_AID.receivable, bank, lent, "Финансовая помощь")
    for before, now in pairwise(RATES):
        gain, text = kopecks(_LENT * (now.closing - before.closing) / 100), "Переоценка валютных средств"
        voucher = _AID.at_seller(journal, MONTH_END, now.period_end)
        if gain > 0:
            voucher.post(_AID.receivable, Side("91.01", item="Курсовые разницы"), gain, text)
        else:
            voucher.post(Side("91.02", item="Курсовые разницы"), _AID.receivable, -gain, text)
    return replace(group, journal=journal)


@cache
def books() -> Books:
    journal = Journal([KAPPA])
    receipt = journal.voucher(KAPPA, MONEY_IN, _FOUNDED_ON, ALPHA)
    receipt.post(BANK, Side("5030", ALPHA.spelling), _CAPITAL, "Взнос в уставный капитал")
    receipt.post(BANK, _AID.payable, _LENT, "Финансовая помощь")
    for number in range(1, 7):
        _trade(journal, month(YEAR, number), Decimal(9_000_000 + 700_000 * number))
    inns = {each.spelling: each.inn for each in (ALPHA, *KAZAKH_OUTSIDERS)}
    postings = journal.postings[KAPPA.spelling]
    return Books(KAPPA, postings, inns, lambda own: with_kazakh_closing(own, monthly=True, open_year=None))


def reports(period: Period) -> list[Report]:
    """Its whole chart, and the accounts of its debts and its capital."""
    accounts = None, "1210", "3310", "3390", "5030"
    return [trial_balance(books(), period, account, in_tenge=True) for account in accounts]


def _trade(journal: Journal, days: Period, bought: Decimal) -> None:
    """A month's goods are bought, most of them are sold, and both invoices are paid in the next."""
    supplier, customer = KAZAKH_OUTSIDERS
    supplies = Contract(supplier, KAPPA, "Договор поставки № 11", accounts=("1210", "3310"))
    sales = Contract(KAPPA, customer, "Договор поставки № 12", accounts=("1210", "3310"))
    cost, revenue, wages = bought * 9 / 10, bought * 13 / 10, Decimal(1_800_000)
    vat, paid_on = Side("3130"), days.end + timedelta(days=10)

    purchase = supplies.at_buyer(journal, "Поступление ТМЗ и услуг", days.start + timedelta(days=4))
    purchase.post(STOCK, supplies.payable, bought, "Поступление")
    purchase.post(vat, supplies.payable, bought * _VAT, "НДС")
    supplies.at_buyer(journal, MONEY_OUT, paid_on).post(supplies.payable, BANK, bought * (1 + _VAT), "Оплата")

    sale = sales.at_seller(journal, "Реализация ТМЗ и услуг", days.start + timedelta(days=17))
    sale.post(sales.receivable, Side("6010"), revenue, "Реализация товаров")
    sale.post(sales.receivable, vat, revenue * _VAT, "НДС")
    sale.post(COST_OF_SALES, STOCK, cost, "Себестоимость")
    sales.at_seller(journal, MONEY_IN, paid_on).post(BANK, sales.receivable, revenue * (1 + _VAT), "Оплата")

    accrual = journal.voucher(KAPPA, MONTH_END, days.end)
    accrual.post(Side("7210"), Side("3350"), wages, "Начислена заработная плата")
    accrual.post(Side("7710"), Side("3110"), (revenue - cost - wages) / 5, "Корпоративный подоходный налог")
    journal.voucher(KAPPA, MONEY_OUT, paid_on).post(Side("3350"), BANK, wages, "Выплата заработной платы")
