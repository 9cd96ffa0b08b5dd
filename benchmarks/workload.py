"""What the benchmarks are given: invented files that know their true answer."""

from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from io import BytesIO
from multiprocessing import get_context
from random import Random
from typing import NamedTuple

import xlsxwriter

from cli.generator import Amounts, generate, invent_inn, quarter, write

ACCOUNTS = ("60", "62", "76", "66", "58")
_PARTNERS = 5


@dataclass(frozen=True)
class Size:
    rounds: int = 5
    # With the large file.
    long_rounds: int = 3
    # On a new installation each, mostly with the whole quarter's files.
    closes: int = 2
    entities: int = 200
    # For the parts that need only a piece of the close.
    entities_for_workers: int = 50
    files_each: int = 10
    # Of a group in which all trade with all.
    quarters: int = 8
    file_rows: int = 500
    # The plain script is timed on this many of the quarter's files a round: all would take minutes.
    script_files: int = 60
    # Likewise `insert().values()`, on this many of a document's rows.
    inserted_rows: int = 10_000
    small_rows: int = 200
    document_rows: int = 1_000
    medium_rows: int = 10_000
    large_rows: int = 100_000
    pdf_pages: int = 2_000
    picture_side: int = 8_888
    uploads: int = 200
    stored_rows: int = 10_000_000
    # The smaller end of each growth step.
    stored_files: int = 2_000
    directory_entities: int = 200


FULL = Size()
SHORT = Size(closes=1, entities_for_workers=30, quarters=2, uploads=100, stored_rows=1_000_000)
QUICK = Size(
    rounds=1,
    long_rounds=1,
    closes=1,
    entities=3,
    files_each=2,
    quarters=1,
    file_rows=100,
    script_files=2,
    inserted_rows=100,
    document_rows=100,
    medium_rows=250,
    large_rows=2_500,
    pdf_pages=6,
    picture_side=500,
    uploads=4,
    stored_rows=7_500,
    stored_files=5,
    directory_entities=10,
)


class Company(NamedTuple):
    name: str
    inn: str


class Sample(NamedTuple):
    """An xlsx file, with the number of rows to store and the column sums of its leaves."""

    owner: Company
    name: str
    content: bytes
    rows: int
    leaf_totals: Amounts


def company(number):
    return Company(f'ООО "Филиал {number}"', invent_inn(number + 1))


@cache
def sample(rows, owner=0, ordinal=0):
    """Each ordinal is a slot of its own. Some counterparties are companies of the group."""
    quarters, position = divmod(ordinal, len(ACCOUNTS))
    report = generate(
        seed=owner * 10_000 + ordinal,
        rows=rows,
        counterparties=[company(owner + step) for step in range(1, _PARTNERS + 1)],
        organization=company(owner).name,
        inn=company(owner).inn,
        account=ACCOUNTS[position],
        period=quarter(2000 + quarters // 4, quarters % 4 + 1),
    )
    name = f"ОСВ {ACCOUNTS[position]} №{ordinal}.xlsx"
    return Sample(company(owner), name, write(report), len(report.entries), report.leaf_totals())


def _files_of(size, owner):
    return [sample(size.file_rows, owner, ordinal) for ordinal in range(size.files_each)]


@cache
def quarter_files(size):
    """A list of files for each company. No two are alike, so no cache in the product is flattered."""
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        return list(pool.map(_files_of, [size] * size.entities, range(size.entities)))


def some_quarter_files(size):
    """Those of the first companies."""
    return quarter_files(replace(size, entities=min(size.entities, size.entities_for_workers)))


@cache
def lean_workbook(rows):
    """A label and six numbers a row, with no styles, as a script would write it. Also gives its count of rows."""
    random, body, total = Random(0), [], [0] * 6
    for party in range(rows // 4):
        contracts = [_kopecks(random) for _ in range(3)]
        sums = [sum(column) for column in zip(*contracts, strict=True)]
        total = [sum(pair) for pair in zip(total, sums, strict=True)]
        body.append((1, f"Поставщик {party} ООО", sums))
        body += [(2, f"Договор № {party}-{number}", each) for number, each in enumerate(contracts)]
    body = [(0, "60", total), *body, (0, "Итого", total)]
    head = (
        [company(0).name],
        ["Оборотно-сальдовая ведомость по счету 60 за 1 квартал 2026 г."],
        ["Счет", "Сальдо на начало периода", None, "Обороты за период", None, "Сальдо на конец периода"],
        ["Контрагенты", *["Дебет", "Кредит"] * 3],
        ["Договоры"],
    )
    with xlsxwriter.Workbook(target := BytesIO()) as book:
        sheet = book.add_worksheet()
        for index, cells in enumerate(head):
            sheet.write_row(index, 0, cells)
        for index, (level, label, amounts) in enumerate(body, start=len(head)):
            sheet.set_row(index, options={"level": level})
            sheet.write_row(index, 0, [label, *(amount / 100 for amount in amounts)])
    return target.getvalue(), len(body)


def _kopecks(random):
    opening, debit, credit = (random.randrange(10**8) for _ in range(3))
    closing = opening + debit - credit
    return [opening, 0, debit, credit, max(closing, 0), max(-closing, 0)]
