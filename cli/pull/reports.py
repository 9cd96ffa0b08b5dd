"""From a line of the list to chase to the workbook that answers it."""

from collections.abc import Sequence
from functools import reduce

from cli.pull.cards import card_rows, refs_in
from cli.pull.reading import CompanyLedger
from cli.pull.records import Movement, Ref, Side, Total
from cli.pull.trial_balances import AccountTable, whole_chart
from cli.pull.workbook import ReportFile, SheetRow
from domain.chasing.settings import TITLES, WHOLE_CHART
from domain.chasing.views import ListedReport, ReportKind, ReportStatus
from domain.documents.account_cards.filters import counterparty_filter, is_among
from recognizer.table.tax_numbers import split_tax_number

_TAX_NUMBERS = {"RU": "ИНН", "KZ": "БИН", "BY": "УНП", "UA": "ЄДРПОУ"}
_SHORT_TITLES = {
    ReportKind.TRIAL_BALANCE: "ОСВ",
    ReportKind.TURNOVERS: "Обороты",
    ReportKind.CARD: "Карточка",
}
# A file's name may have 255 bytes, and a Russian letter takes two.
_LONGEST_IN_A_NAME = 35


class NotInThisBase(Exception):
    """The card is of a counterparty of which the base has nothing on that account."""


def workbook_for(report: ListedReport, ledger: CompanyLedger) -> ReportFile:
    """Raises PullFailed and NotInThisBase."""
    if report.account is None:
        table, widths = whole_chart(_own(report, ledger, ledger.chart(report.span))), [12, 50]
    elif report.kind is ReportKind.CARD:
        table, widths = _card(report, report.account, ledger), [12, 50, 40, 40]
    else:
        table, widths = _by_account(report, report.account, ledger), [60]
    return ReportFile(title_of(report), [*_heading(report, ledger), *table], widths)


def title_of(report: ListedReport) -> str:
    what = f"{_SHORT_TITLES[report.kind]} {report.account or 'общая'}"
    names = [name[:_LONGEST_IN_A_NAME] for name in (report.division, *report.counterparties[:1]) if name]
    return " ".join([report.inn, what, *names, f"{report.period_start} {report.period_end}"])


def _heading(report: ListedReport, ledger: CompanyLedger) -> list[SheetRow]:
    label, currency = _TAX_NUMBERS.get(ledger.company.entity.country), ledger.base.configuration.currency
    what = f"{TITLES[report.kind]} {report.account}" if report.account else WHOLE_CHART
    lines = [
        f"{report.name}, {label} {report.inn}" if label else report.name,
        f"{what} за {report.period_start:%d.%m.%Y} - {report.period_end:%d.%m.%Y}",
        report.division and f"Подразделение: {report.division}",
        "Выводимые данные: БУ (данные бухгалтерского учета)",
        currency and f"Единица измерения: {currency}",
        report.counterparties and f"Отбор: {counterparty_filter(report.counterparties)}",
    ]
    return [*(SheetRow([line], is_bold=at < 2) for at, line in enumerate(lines) if line), SheetRow([])]


def _own(report: ListedReport, ledger: CompanyLedger, totals: Sequence[Total]) -> list[Total]:
    return [total for total in totals if ledger.is_of(report.division, report.span, total.side)]


def _by_account(report: ListedReport, code: str, ledger: CompanyLedger) -> list[SheetRow]:
    table = AccountTable(code, report.grouping, _own(report, ledger, ledger.analytics(report.span, code)))
    corresponding = None
    if report.kind is ReportKind.TURNOVERS:
        corresponding = _own(report, ledger, ledger.corresponding(report.span, code))
    label = _TAX_NUMBERS.get(ledger.company.entity.country, "ИНН")
    return table.rows(ledger.base.names(table.refs(corresponding)), label, corresponding)


def _card(report: ListedReport, code: str, ledger: CompanyLedger) -> list[SheetRow]:
    totals, chosen = _own(report, ledger, ledger.analytics(report.span, code)), None
    if report.counterparties:
        chosen = _counterparties_named(report.counterparties, totals, ledger)
        totals = [total for total in totals if total.side.counterparty in chosen]
        # An empty card would say that there are no postings, while the books may only spell the name otherwise.
        if not chosen and report.status is not ReportStatus.RECEIVED:
            raise NotInThisBase

    def is_own(side: Side | None) -> bool:
        if side is None or not side.account.is_within(code):
            return False
        return (chosen is None or side.counterparty in chosen) and ledger.is_of(
            report.division, report.span, side
        )

    postings = [
        each for each in ledger.postings(report.span, code) if is_own(each.debit) or is_own(each.credit)
    ]
    whole = reduce(Movement.plus, (total.money for total in totals), Movement())
    return card_rows(whole, postings, is_own, ledger.base.names(refs_in(postings)))


def _counterparties_named(wanted: Sequence[str], totals: Sequence[Total], ledger: CompanyLedger) -> set[Ref]:
    """The books know a name without the tax number that may be written into it."""
    refs = {total.side.counterparty for total in totals if total.side.counterparty}
    names = ledger.base.names(refs)
    return {ref for ref in refs if is_among(split_tax_number(names[ref].text)[0], tuple(wanted))}
