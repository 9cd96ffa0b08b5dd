"""Tables as CSV and xlsx."""

import csv
import io
from datetime import date
from decimal import Decimal
from zipfile import ZipFile

import openpyxl
import pytest
import xlsxwriter

from infra import spreadsheets
from infra.spreadsheets import CsvWriter, XlsxWriter

HOSTILE = [
    "=1+1",
    "+1",
    "-1+1",
    "@SUM(A1)",
    "  =1+1",
    "\t=1+1",
    "{=1+1}",
    "Бета;=1+1;",
    'Бета;"=1+1"',
    "Бета\n=1+1",
    "<r><t>x</t></r>",
    "<r>&</r>",
    "mailto:nobody",
    "007",
]


def written(writer_type, lines, totals=()):
    target = io.BytesIO()
    writer = writer_type(target, ["Имя", "Сумма"])
    for line in lines:
        writer.write(line)
    writer.finish(totals)
    return io.BytesIO(target.getvalue())


def test_every_name_is_the_same_text_in_a_workbook():
    sheet = openpyxl.load_workbook(written(XlsxWriter, [[name, None] for name in HOSTILE])).active

    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet["A"][1:]] == [
        (name, "s", None) for name in HOSTILE
    ]


def test_a_sheet_is_what_xlsxwriter_would_write_cell_by_cell():
    texts = ["ООО «Альфа» & <Ко>", ' "a" ', "А\x01\x0b\uffffБ", "_x0041_", "a\nb", "😀", ""]
    amounts = ["0.00", "-1500.50", "1", "1E+3", "0.0000000001", "99999999999999.99", "123456789012345678.90"]
    lines = [[text, Decimal(amount)] for text, amount in zip(texts, amounts, strict=True)]
    lines += [[None, 1], [date(2026, 3, 31), date(1900, 1, 1)], [texts[0]]]
    with xlsxwriter.Workbook(reference := io.BytesIO(), {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.set_column(0, 1, 20)
        sheet.freeze_panes(1, 0)
        sheet.write_row(0, 0, ["Имя", "Сумма"], book.add_format({"bold": True}))
        styles = {
            Decimal: book.add_format({"num_format": "0.00"}),
            date: book.add_format({"num_format": "d"}),
        }
        for row, line in enumerate(lines, 1):
            for column, value in enumerate(line):
                write = sheet.write_string if isinstance(value, str) else sheet.write
                write(row, column, value, styles.get(type(value)))

    ours, theirs = (
        ZipFile(each).read("xl/worksheets/sheet1.xml").decode().replace(' xml:space="preserve"', "")
        for each in (written(XlsxWriter, lines), reference)
    )
    assert ours == theirs


@pytest.mark.parametrize("letter", ["я", "😀"])
def test_text_that_a_cell_cannot_hold_is_cut_and_says_so(letter):
    fits = letter * (32_767 // (len(letter.encode("utf-16-le")) // 2))

    sheet = openpyxl.load_workbook(written(XlsxWriter, [[fits], [fits + letter]])).active

    assert sheet["A2"].value == fits
    assert sheet["A3"].value.endswith(f"{letter}… [обрезано, всего знаков: {len(fits) + 1}]")
    assert len(sheet["A3"].value.encode("utf-16-le")) <= 2 * 32_767


def test_control_characters_do_not_break_a_workbook():
    sheet = openpyxl.load_workbook(written(XlsxWriter, [["А\x01\x0b\uffffБ", 1]])).active

    assert sheet["B2"].value == 1


@pytest.mark.parametrize("delimiter", [",", ";"])
def test_no_csv_cell_is_a_formula_whichever_delimiter_excel_assumes(delimiter):
    text = written(CsvWriter, [["Альфа", name] for name in HOSTILE]).read().decode("utf-8-sig")

    cells = [cell for line in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in line]

    assert len(cells) > len(HOSTILE)
    assert [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))] == []


def test_csv_keeps_ordinary_names_and_writes_amounts_as_plain_decimals():
    lines = [['ООО "Бета-Торг"; склад', Decimal("-1500.50")], ["a=b", Decimal("1E+4")]]

    text = written(CsvWriter, lines).read().decode()

    assert text == '\ufeffИмя,Сумма\r\n"ООО ""Бета-Торг""; склад",-1500.50\r\na=b,10000\r\n'


def test_lines_past_the_row_limit_of_a_sheet_go_on_to_the_next(monkeypatch):
    assert XlsxWriter(io.BytesIO(), ["Имя"])._sheet.xls_rowmax == spreadsheets._SHEET_ROWS
    monkeypatch.setattr(spreadsheets, "_SHEET_ROWS", 3)

    book = openpyxl.load_workbook(written(XlsxWriter, [["x", n] for n in range(1, 6)], [["Итог", 15]]))

    assert {sheet.title: [cell.value for cell in sheet["B"]] for sheet in book} == {
        "Данные": ["Сумма", 1, 2],
        "Данные 2": ["Сумма", 3, 4],
        "Данные 3": ["Сумма", 5],
        "Контроль": ["Сумма", 15],
    }
