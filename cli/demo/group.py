"""The files that the invented group hands in, with the faults planted in its second quarter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any

from cli.demo import kazakh
from cli.demo.books import (
    ALPHA,
    BETA,
    COMPANIES,
    DELTA,
    GAMMA,
    KAPPA,
    OMEGA,
    PURCHASE_OF_OMEGA,
    SIGMA,
    YEAR,
    Company,
    sound_group,
    with_sale,
)
from cli.generator import FORMATS, Report, quarter, spoil, write
from cli.generator.cards import pair_cards
from cli.generator.journal import Group, report_pack

UNBOOKED_INVOICE = Decimal("184500.00")
BACKDATED_SALE = Decimal("36000.00")
UNKNOWN_SPELLING = "СигмаЭн (электроэнергия)"

PLANTED = (
    f"{OMEGA.name} joined the group on 1 April, and has not sent account 62.",
    f"Account 60 of {DELTA.name} does not add up: one figure was retyped.",
    f"Account 62 of {SIGMA.name} is {BACKDATED_SALE} above its whole chart and where the first quarter closed.",
    f"{BETA.name} calls {SIGMA.name} «{UNKNOWN_SPELLING}», so they differ until that is an alias.",
    f"Goods for {UNBOOKED_INVOICE} are in transit from {ALPHA.name} to {GAMMA.name}: a difference to explain.",
    f"{BETA.name} sent account 62 twice; the second version replaced the first.",
)

HOLDINGS: dict[Company, dict[str, object]] = {
    OMEGA: {"date_from": OMEGA.member_from, **PURCHASE_OF_OMEGA._asdict()},
    KAPPA: kazakh.FOUNDING,
}
"""The parent's, as a user would enter them."""

_SECOND_QUARTER = quarter(YEAR, 2)
_Reports = dict[str | None, Report]
"""By account. None is the whole chart."""


@dataclass(frozen=True)
class DemoFile:
    company: Company
    name: str
    period_end: date
    #: Oldest first.
    versions: list[bytes]
    confirmed: bool


@cache
def demo_group() -> Group:
    """The Russian companies' books as they truly are: sound, but for the goods in transit."""
    return kazakh.financed_by_the_parent(sound_group()).plant(
        "goods_in_transit", ALPHA, GAMMA, amount=UNBOOKED_INVOICE
    )


def demo_files() -> Iterator[DemoFile]:
    for number, period in enumerate(demo_group().quarters, 1):
        for company in COMPANIES:
            if company.is_member(period.end):
                yield from _files_of(company, number)
        yield _file(KAPPA, number, kazakh.reports(period))


def corrected_files() -> Iterator[DemoFile]:
    """What the second quarter needs to be signed, beside the alias and the explanation."""
    for company, account in ((OMEGA, "62"), (DELTA, "60"), (SIGMA, "62")):
        yield _file(company, 2, [_report(demo_group(), company, account)])


def card_files() -> Iterator[DemoFile]:
    """The account cards of the two companies that differ, each filtered to the other."""
    for company, partner in ((ALPHA, GAMMA), (GAMMA, ALPHA)):
        cards = pair_cards(demo_group().books(company), partner, _SECOND_QUARTER)
        name = f"Карточки счетов за 2 кв. {YEAR}{FORMATS[company.file_format]}"
        yield DemoFile(
            company, name, _SECOND_QUARTER.end, [write(cards, company.file_format)], confirmed=False
        )


def _files_of(company: Company, number: int) -> Iterator[DemoFile]:
    group = demo_group()
    pack = report_pack(group.books(company), quarter(YEAR, number), **_habits(company))
    reports: _Reports = {report.form.account: report for report in pack}
    if number == 2:
        _plant(reports, company)
    if (company, number) == (BETA, 2):
        yield _file(BETA, 2, [_report(group.before_correction(), BETA, "62")], [reports.pop("62")])
    if company.file_format == "html":  # It holds one sheet.
        yield from (_file(company, number, [report]) for report in reports.values())
    else:
        yield _file(company, number, list(reports.values()))


def _plant(reports: _Reports, company: Company) -> None:
    if company is OMEGA:
        del reports["62"]
    elif company is DELTA:
        row = next(row for row in reversed(reports["60"].leaves()) if row.turnover_credit)
        reports["60"] = spoil(
            reports["60"], row_number=row.row_number, field="turnover_credit", by="27000.00"
        )
    elif company is SIGMA:
        # The report was made while a sale stood in March by mistake. It has since been deleted.
        reports["62"] = _report(
            with_sale(demo_group(), SIGMA, date(YEAR, 3, 31), BACKDATED_SALE), SIGMA, "62"
        )


def _report(group: Group, company: Company, account: str) -> Report:
    return group.report(company, _SECOND_QUARTER, account, **_habits(company))


def _habits(company: Company) -> dict[str, Any]:
    return {
        "indicators": ("BU", "NU") if company is GAMMA else ("BU",),
        "spellings": {SIGMA.spelling: UNKNOWN_SPELLING} if company is BETA else {},
        "netted": False,
    }


def _file(company: Company, number: int, *versions: Sequence[Report]) -> DemoFile:
    accounts = ", ".join(report.form.account or "общая" for report in versions[-1])
    return DemoFile(
        company,
        f"ОСВ {accounts} за {number} кв. {YEAR}{FORMATS[company.file_format]}",
        quarter(YEAR, number).end,
        [write([_on_named_sheet(report) for report in reports], company.file_format) for reports in versions],
        confirmed=number == 1 or company is ALPHA,
    )


def _on_named_sheet(report: Report) -> Report:
    name = f"Счет {report.form.account}" if report.form.account else "Все счета"
    return replace(report, form=replace(report.form, sheet_name=name))
