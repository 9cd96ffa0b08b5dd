"""A group's reports as a folder of files, ready for `oborotka entities import` and `oborotka ingest`."""

import csv
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from cli.generator.cards import Card, pair_cards
from cli.generator.journal import MISTAKES, Company, Group, report_pack
from cli.generator.periods import quarter
from cli.generator.report import Report
from cli.generator.writers import FORMATS, write

COMPANIES_FILE = "companies.csv"
REPORTS_FOLDER = "reports"

NamedSheet = tuple[Company, str, Report | Card]


def with_mistakes(group: Group, kinds: Iterable[str]) -> Group:
    """Raises ValueError for an unknown kind, or if the group has no two members."""
    known = {str(kind): kind for kind in MISTAKES}
    for kind in kinds:
        if kind not in known:
            raise ValueError(f"the mistakes are {', '.join(MISTAKES)}")
        group = group.plant(known[kind])
    return group


def group_sheets(group: Group, *, cumulative: bool, cards: bool, **options: Any) -> Iterator[NamedSheet]:
    """What each member owes for each quarter, then the cards of the pairs with a mistake."""
    periods = [quarter(each.end.year, each.end.month // 3, cumulative=cumulative) for each in group.quarters]
    for period in periods:
        for company in group.members(period.end):
            for report in report_pack(group.books(company), period, inn=company.inn, **options):
                yield company, f"{period.end} ОСВ {report.form.account or 'общая'}", report
    pairs = (pair for each in group.planted if cards for pair in ((each.a, each.b), (each.b, each.a)))
    for company, partner in dict.fromkeys(pairs):
        for card in pair_cards(group.books(company), partner, periods[-1], inn=company.inn):
            yield company, f"{periods[-1].end} Карточка {card.form.account} {partner.name}", card


def write_group(
    folder: Path, group: Group, sheets: Iterable[NamedSheet], file_format: str, encoding: str
) -> int:
    """Write a file for each sheet, and the list of companies. Returns the number of sheets."""
    written = 0
    for company, name, sheet in sheets:
        content = write(sheet, file_format, encoding=encoding)
        place = folder / REPORTS_FOLDER / company.name
        place.mkdir(parents=True, exist_ok=True)
        (place / f"{name}{FORMATS[file_format]}").write_bytes(content)
        written += 1
    with (folder / COMPANIES_FILE).open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file, delimiter=";")
        table.writerow(("Наименование", "ИНН", "Филиал", "В группе с"))
        table.writerows((each.name, each.inn, each.branch, each.member_from) for each in group.companies)
    return written


def true_differences(group: Group) -> list[str]:
    """One line for each planted mistake."""
    return [
        f"{each.kind}: {each.a.name} and {each.b.name}, {each.debt_class}, {each.amount:,} in"
        f" {each.document.number} of {each.document.date}; adds {each.difference:,} to their difference"
        for each in group.planted
    ] or ["The companies' books agree."]
