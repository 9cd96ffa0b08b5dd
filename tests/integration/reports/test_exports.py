"""Flat tables, the reconciliation's table and the original upload."""

import csv
import io
import re
from datetime import datetime
from decimal import Decimal
from email.message import Message
from urllib.parse import unquote
from uuid import UUID

import openpyxl
import pytest

from cli.generator import Line, Movement, generate, write
from domain.books.exports.of_document import document_table
from domain.directory.sign_in import by_token
from domain.kernel.errors import Conflict
from tests.integration.pages.printing import print_to_pdf, texts_of_pages
from tests.integration.reports.group import Q2, owed, unreadable
from tests.support.installation import ADMIN_TOKEN

AMOUNTS = [
    f"{what}, {side}" for what in ("Сальдо на начало", "Оборот", "Сальдо на конец") for side in ("Дт", "Кт")
]
CLOSING_CREDIT = AMOUNTS[-1]
PERIOD = "/export?period_end=2026-03-31"


async def download(group, path, file_format, user=None):
    """The table's lines and its control totals, each by caption."""
    response = await group.rest.get(f"{path}{'&' if '?' in path else '?'}format={file_format}", headers=user)
    assert response.status_code == 200, response.text
    if file_format == "csv":
        lines = list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"), newline="")))
        totals = [line for line in lines if "Контрольный итог" in line.values()]
        return lines[: len(lines) - len(totals)], totals
    sheets = [list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(response.content))]
    return [[dict(zip(rows[0], row, strict=True)) for row in rows[1:]] for rows in sheets]


def columns(lines, *captions):
    return [tuple(line[caption] for caption in captions) for line in lines]


def amounts(line):
    return tuple(Decimal(str(line[caption])) for caption in AMOUNTS)


async def test_document_is_a_table_of_leaves_with_a_column_for_each_field_and_real_numbers(group):
    document = await group.alpha.sends(
        Line("60.01", "Бета", "Договор 1", opening="-1500.50", debit=500, others={"NU": Movement(-7)}),
        owed("60.02", "Гамма", "0.10", "Договор 2"),
        indicators=("BU", "NU"),
        period_rows=True,
    )
    path = f"/documents/{document['id']}/export"

    lines, totals = await download(group, path, "xlsx")

    assert columns(lines, "Счет", "Контрагенты", "Договоры", "Показатель", *AMOUNTS) == [
        ("60.01", "Бета", "Договор 1", "BU", 0, 1500.5, 500, 0, 0, 1000.5),
        ("60.02", "Гамма", "Договор 2", "BU", 0, 0, 0.1, 0, 0.1, 0),
    ]
    assert columns(totals, *AMOUNTS) == [(0, 1500.5, 500.1, 0, 0.1, 1000.5)]
    assert columns(lines[:1], "Организация", "ИНН", "Конец периода") == [
        (group.alpha.name, group.alpha.inn, datetime.fromisoformat("2026-03-31"))
    ]
    lines, totals = await download(group, f"{path}?all_indicators=true", "csv")
    assert columns(totals, "Показатель", CLOSING_CREDIT) == [("BU", "1000.50"), ("NU", "7.00")]
    assert len(lines) == 4


async def test_printed_line_has_its_company_account_and_amounts_on_one_page(group):
    document = await group.alpha.sends(owed("60.01", "Бета", "1500.50", "Договор поставки " * 5))
    paths = {"document.xlsx": f"/documents/{document['id']}/export?", "period.xlsx": f"{PERIOD}&"}
    books = {name: (await group.rest.get(f"{path}format=xlsx")).content for name, path in paths.items()}

    for name, pdf in print_to_pdf(books, locale="en-US").items():
        first, *others = texts_of_pages(pdf)
        assert re.search(r"Альфа.+60\.01 +Бета.+1,500\.50", first), name
        assert "Напечатаны не все колонки" in first
        assert all("Контроль" in page for page in others)


async def test_document_of_several_batches_is_exported_to_the_kopeck(group):
    report = generate(seed=2, rows=2300)
    document = await group.alpha.sends_report(report)

    lines, (total,) = await download(group, f"/documents/{document['id']}/export", "csv")

    assert [int(line["Строка"]) for line in lines] == [row.row_number for row in report.leaves()]
    assert amounts(total) == tuple(map(sum, zip(*map(amounts, lines), strict=True))) == report.leaf_totals()


async def test_export_streams_and_fails_rather_than_end_short_when_its_document_goes(group):
    document = await group.alpha.sends_report(generate(seed=2, rows=3300))
    backend = group.desk.app.state.backend
    admin = (await by_token(backend.uow(), ADMIN_TOKEN)).user
    table = await document_table(backend.snapshot, admin, UUID(document["id"]), False)
    chunks = backend.spreadsheet(table, "csv")
    assert (await anext(chunks) + await anext(chunks)).count(b"\n") > 500

    await group.rest.json("DELETE", f"/files/{document['stored_file_id']}", 204)

    with pytest.raises(Conflict):
        await anext(chunks)


async def test_period_holds_each_sub_account_once_from_its_most_detailed_full_report(group):
    suppliers = owed("60.01", "Бета", -100, "Договор 1"), owed("60.02", "Гамма", -20)
    goods = Line("41.01", credit=3, analytics={"Номенклатура": "Гвозди"})
    chart = (*suppliers, goods, owed("62.01", "Бета", -4000), owed("76.АВ", "Бета", -50000))
    await group.alpha.sends(owed("60.01", "Заменённая", -1))
    await group.alpha.sends(*suppliers)
    await group.alpha.sends(suppliers[0], account="60.01")
    await group.alpha.sends(goods)
    await group.alpha.sends(*chart, fields=())
    await group.alpha.sends(*suppliers, period=Q2)
    await group.beta.sends(owed("60.01", "Альфа", -600000))

    lines, (total,) = await download(group, PERIOD, "xlsx")

    assert columns(lines, "Счет", "Контрагенты", "Номенклатура", "Оборот, Кт") == [
        ("41.01", None, "Гвозди", 3),
        ("60.01", "Бета", None, 100),
        ("60.02", "Гамма", None, 20),
        ("62.01", None, None, 4000),
        ("76.АВ", None, None, 50000),
        ("60.01", "Альфа", None, 600000),
    ]
    assert total[CLOSING_CREDIT] == 654123
    own, (total,) = await download(group, PERIOD, "xlsx", await group.moscow_viewer())
    assert (own, total[CLOSING_CREDIT]) == (lines[:-1], 54123)
    assert len((await download(group, f"{PERIOD}&entity_id={group.beta.id}", "csv"))[0]) == 1


async def test_report_found_to_run_from_january_gives_the_quarter_less_the_first(group):
    await group.alpha.sends(Line("60.01", "Бета", opening=-10, credit=1))
    await group.alpha.sends(Line("60.01", "Бета", opening=-10, credit=2), period=Q2)

    lines, _ = await download(group, "/export?period_end=2026-06-30", "csv")

    assert columns(lines, "Начало периода", "Оборот, Кт", "Статус") == [
        ("2026-04-01", "1.00", "Требует проверки")
    ]


async def test_unreadable_amount_is_no_number_in_its_line_or_in_the_total(group):
    report = group.alpha.report(owed("60.01", "Бета", -1), owed("60.01", "Гамма", -2))
    await group.alpha.sends_recognized(unreadable(report, "Гамма", "closing_credit"))

    lines, totals = await download(group, PERIOD, "xlsx")

    assert [line[CLOSING_CREDIT] for line in lines + totals] == [1, "не прочитано", "не прочитано"]


async def test_names_that_begin_as_formulas_stay_text(group):
    await group.alpha.sends(owed("60.01", "=1+1", -1, "@SUM(A1)"), name="+2.xlsx")

    workbook = openpyxl.load_workbook(io.BytesIO((await group.rest.get(PERIOD)).content))
    lines, _ = await download(group, PERIOD, "csv")

    kinds = {cell.value: cell.data_type for cell in workbook.active[2]}
    assert [kinds[name] for name in ("=1+1", "@SUM(A1)", "+2.xlsx")] == ["s"] * 3
    assert columns(lines, "Контрагенты", "Договоры", "Файл") == [("'=1+1", "'@SUM(A1)", "'+2.xlsx")]


async def test_reconciliation_is_exported_with_unknown_amounts_left_empty(group):
    await group.alpha.sends(Line("62.01", "Бета", opening="10.50"), owed("62.01", "Гамма", 200))
    await group.beta.sends(Line("60.01", "Альфа", opening=-10))
    figures = ("Сальдо по данным А", "Сальдо по данным Б", "Расхождение")

    lines, totals = await download(group, "/reconciliation/export?period_end=2026-03-31", "xlsx")

    assert columns(lines, "Организация Б", "Статус", *figures, "Замечания") == [
        (group.beta.name, "Расхождение", 10.5, -10, 0.5, None),
        (group.gamma.name, "Нет ведомости", 200, None, None, 'ООО "Гамма": Нет полного отчёта по счёту 60.'),
    ]
    assert columns(totals, *figures) == [(10.5, -10, 0.5), (200, 0, None)]


@pytest.mark.parametrize("path", ["/export", "/reconciliation/export"])
@pytest.mark.parametrize("file_format", ["csv", "xlsx"])
async def test_period_without_documents_is_a_table_without_lines(group, path, file_format):
    assert (await download(group, f"{path}?period_end=2026-03-31", file_format))[0] == []


def saved_as(response):
    header = Message()
    header["Content-Disposition"] = disposition = response.headers["content-disposition"]
    assert disposition.isascii() and disposition.isprintable()
    assert [key for key, _ in header.get_params(header="Content-Disposition")] == [
        "attachment",
        "filename",
        "filename",
    ]
    return unquote(disposition.partition("filename*=UTF-8''")[2])


async def test_original_comes_back_byte_for_byte_under_its_name_and_never_as_a_page(group):
    content = write(group.alpha.report(owed("60.01", "Бета", -1)), "html")
    event = await group.desk.event(group.alpha.entity, content, name='ОСВ "60"; x=1 100%.html')
    await group.desk.deliver(event)
    await group.desk.drain()
    document = await group.rest.document(event.file_id)

    original = await group.rest.get(f"/files/{event.file_id}/original")
    table = await group.rest.get(f"/documents/{document['id']}/export")

    assert (original.content, saved_as(original)) == (content, "ОСВ _60_; x=1 100%.html")
    assert original.headers["content-type"] == "application/octet-stream"
    assert original.headers["x-content-type-options"] == "nosniff"
    assert saved_as(table) == "ОСВ 60 ООО _Альфа_ 2026-03-31.xlsx"


async def test_downloads_of_another_branch_are_not_found(group):
    document = await group.beta.sends(owed("60.01", "Альфа", -1))
    viewer = await group.moscow_viewer()

    for path in (
        f"/documents/{document['id']}/export",
        f"/files/{document['stored_file_id']}/original",
        f"{PERIOD}&entity_id={group.beta.id}",
    ):
        await group.rest.json("GET", path, 404, headers=viewer)


async def test_original_that_the_storage_lost_says_so(group):
    file_id = (await group.alpha.sends(owed("60.01", "Бета", -1)))["stored_file_id"]
    await group.desk.sql("UPDATE stored_file SET object_key = object_key || '.gone'")

    problem = await group.rest.json("GET", f"/files/{file_id}/original", 404)

    assert problem["detail"]["code"] == "ORIGINAL_MISSING"
