"""Tables as CSV and xlsx."""

import csv
import io
import re
from datetime import date
from decimal import Decimal
from zipfile import ZipFile

import openpyxl
import pytest
from python_calamine import CalamineWorkbook

from domain.kernel.tables import (
    BOLD,
    TITLE,
    Formula,
    OffBalanceRow,
    Stamp,
    Style,
    Styled,
    Table,
    Workbook,
    stamped,
)
from infra import spreadsheets, xlsx
from infra.spreadsheets import save_spreadsheet, stream_spreadsheet
from tests.integration.pages.printing import print_to_pdf, texts_of_pages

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


@pytest.fixture(params=["short", "long"])
def any_length(request, monkeypatch):
    """A long table's rows are written another way, which must give the same cells."""
    if request.param == "long":
        monkeypatch.setattr(spreadsheets, "LONG_ROWS", 0)


def saved(content, format="xlsx"):
    save_spreadsheet(content, format, target := io.BytesIO())
    return io.BytesIO(target.getvalue())


def written(format, lines, totals=()):
    return saved(Table("Таблица", ["Имя", "Сумма"], lines, lambda: totals), format)


def form(name="Баланс"):
    thousands = Style(number="thousands")
    rows = [
        [Styled("Запасы", Style(indent=1)), Styled(Decimal(1500), thousands)],
        [Styled("Резерв", Style(indent=1)), Styled(Decimal(-200), thousands)],
        [Styled("Итого", BOLD), Styled(Formula("=SUM(B3:B4)", Decimal(1300)), thousands._replace(bold=True))],
    ]
    above, below = [[Styled("=Баланс", TITLE, span=2)]], [[], [Styled("Руководитель ____", span=2)]]
    return Table(name, ["Показатель", "Сумма"], rows, above=above, below=below, widths=[40])


def test_every_name_is_the_same_text_in_a_workbook(any_length):
    sheet = openpyxl.load_workbook(written("xlsx", [[name, None] for name in HOSTILE])).active

    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in sheet["A"][1:]] == [
        (name, "s", None) for name in HOSTILE
    ]


def test_an_amount_is_stored_with_its_own_digits(any_length):
    amounts = ["0.00", "-1500.50", "0.10", "4.35", "99999999999999.99"]

    sheet = ZipFile(written("xlsx", [[None, Decimal(each)] for each in amounts])).read(
        "xl/worksheets/sheet1.xml"
    )

    assert re.findall(r"<v>(.*?)</v>", sheet.decode()) == amounts


def test_a_form_has_its_title_totals_and_signatures_around_the_table():
    sheet = openpyxl.load_workbook(saved(form())).active

    assert [cell.value for cell in sheet["A"]] == [
        "=Баланс",
        "Показатель",
        "Запасы",
        "Резерв",
        "Итого",
        None,
        "Руководитель ____",
    ]
    assert (sheet["A1"].data_type, {str(each) for each in sheet.merged_cells}) == ("s", {"A1:B1", "A7:B7"})
    assert (sheet["A3"].alignment.indent, sheet["A3"].font.b, sheet["B5"].font.b) == (1, False, True)
    assert (sheet["A1"].border.left.style, sheet["A3"].border.left.style) == (None, "thin")
    assert "(#,##0)" in sheet["B4"].number_format
    assert sheet["B5"].value == "=SUM(B3:B4)"
    assert openpyxl.load_workbook(saved(form()), data_only=True).active["B5"].value == 1300
    assert (sheet.print_title_rows, sheet.page_setup.orientation) == ("$2:$2", "portrait")


def test_a_form_in_csv_has_its_captions_first_and_the_values_of_its_formulas():
    lines = saved(form(), "csv").read().decode("utf-8-sig").splitlines()

    assert lines == [
        "Показатель,Сумма",
        "'=Баланс,",
        "Запасы,1500",
        "Резерв,-200",
        "Итого,1300",
        ",",
        "Руководитель ____,",
    ]


@pytest.mark.parametrize(
    ("amounts", "orientation", "pages"), [(3, "portrait", 1), (8, "landscape", 1), (20, "landscape", 2)]
)
def test_every_table_prints_on_a4_at_a_size_that_can_be_read(amounts, orientation, pages):
    table = Table("Таблица", ["Имя", *["Сумма"] * amounts], [["Альфа", *[Decimal(1)] * amounts]])

    sheet = openpyxl.load_workbook(saved(table)).active

    setup = sheet.page_setup
    assert (setup.paperSize, setup.orientation, setup.fitToWidth or 1, setup.fitToHeight) == (
        9,
        orientation,
        pages,
        0,
    )
    assert sheet.sheet_properties.pageSetUpPr.fitToPage
    assert sheet.oddHeader.center.text == "Таблица"
    assert (sheet.print_title_rows, sheet.print_title_cols) == ("$1:$1", "$A:$A" if pages > 1 else None)


@pytest.mark.slow
def test_pages_across_repeat_the_names_and_never_part_a_debit_from_its_credit():
    def table(companies):
        captions = [Styled(f"Фирма{number}", span=2) for number in range(companies + 1)]
        return Table(
            f"Свод {companies}",
            ["Счёт", *["Дт", "Кт"] * (companies + 1)],
            [["Касса", *[Decimal(1)] * 2 * (companies + 1)]],
            upper_header=[["", *captions]],
            widths=[57],
            frozen_columns=1,
            printed_columns=range(1, 1 + 2 * companies),
        )

    counts = range(6, 16)
    (pdf,) = print_to_pdf(
        {"book.xlsx": saved(Workbook("Свод", list(map(table, counts)))).getvalue()}
    ).values()

    pages = texts_of_pages(pdf)
    assert all("Касса" in page and page.count("Дт") == page.count("Кт") > 0 for page in pages)
    assert sum(page.count("Дт") for page in pages) == sum(counts)


def test_long_text_wraps_in_a_row_that_is_tall_enough():
    sheet = openpyxl.load_workbook(written("xlsx", [["слово " * 25, 1], ["слово", 2]])).active

    assert sheet["A2"].alignment.wrap_text
    assert [sheet.row_dimensions[number].height for number in (2, 3)] == [45, None]


def test_a_long_table_looks_and_prints_as_a_short_one(monkeypatch):
    rows = [["слово " * 25, Decimal("1.50")], [" _x0041_ <&> ", date(2026, 6, 30)], [None, 7]]
    table = Table(
        "Таблица",
        ["Имя", "Сумма", *["Ш" * 99] * 3],
        rows,
        lambda: [["Итог", Decimal(1)]],
        printed_columns=range(1, 2),
    )

    def looks():
        file = saved(stamped(table, Stamp("версия 1", ["Подписано."], False)))
        sheets = []
        for sheet in openpyxl.load_workbook(file):
            cells = [
                (
                    cell.coordinate,
                    cell.number_format,
                    cell.alignment.wrap_text,
                    cell.alignment.horizontal,
                    cell.font.b,
                )
                for row in sheet
                for cell in row
            ]
            page = sheet.print_area, sheet.print_title_rows, sheet.oddHeader.center.text, sheet.freeze_panes
            sheets.append((sheet.title, cells, page, sheet.column_dimensions["A"].width))
        return sheets, CalamineWorkbook.from_filelike(io.BytesIO(file.getvalue())).get_sheet_by_index(
            0
        ).to_python()

    short = looks()
    monkeypatch.setattr(spreadsheets, "LONG_ROWS", 0)
    assert looks() == short


async def test_a_long_workbook_is_sent_before_its_last_rows_are_made():
    rows = (["Альфа", number] for number in range(10_000))
    chunks = stream_spreadsheet(Table("Таблица", ["Имя", "Сумма"], rows), "xlsx")

    assert (await anext(chunks)).startswith(b"PK")
    assert next(rows, None)
    await chunks.aclose()


def test_off_balance_rows_are_in_no_column_that_people_sum(any_length):
    book = openpyxl.load_workbook(written("xlsx", [["51", 1], OffBalanceRow(["001", 2]), ["60", 3]]))

    assert {sheet.title: [cell.value for cell in sheet["B"][1:]] for sheet in book} == {
        "Данные": [1, 3],
        "Забалансовые счета": [2],
    }


def test_any_name_can_name_a_sheet():
    names = ["'А/Б [1]?'", "Альфа", "альфа", "", "😀" * 40]

    book = openpyxl.load_workbook(saved(Workbook("Отчетность", [form(name) for name in names])))

    assert book.sheetnames == ["А Б  1", "Альфа", "альфа 2", "Лист", "😀" * 13]


@pytest.mark.parametrize("letter", ["я", "😀"])
def test_text_that_a_cell_cannot_hold_is_cut_and_says_so(letter, any_length):
    fits = letter * (32_767 // (len(letter.encode("utf-16-le")) // 2))

    sheet = openpyxl.load_workbook(written("xlsx", [[fits], [fits + letter]])).active

    assert sheet["A2"].value == fits
    assert sheet["A3"].value.endswith(f"{letter}… [обрезано, всего знаков: {len(fits) + 1}]")
    assert len(sheet["A3"].value.encode("utf-16-le")) <= 2 * 32_767


def test_control_characters_do_not_break_a_workbook(any_length):
    sheet = openpyxl.load_workbook(written("xlsx", [["А\x01\x0b\uffffБ", 1]])).active

    assert sheet["B2"].value == 1


@pytest.mark.parametrize("delimiter", [",", ";"])
def test_no_csv_cell_is_a_formula_whichever_delimiter_excel_assumes(delimiter):
    text = written("csv", [["Альфа", name] for name in HOSTILE]).read().decode("utf-8-sig")

    cells = [cell for line in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in line]

    assert len(cells) > len(HOSTILE)
    assert [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))] == []


def test_csv_keeps_ordinary_names_and_writes_amounts_as_plain_decimals():
    lines = [['ООО "Бета-Торг"; склад', Decimal("-1500.50")], ["a=b", Decimal("1E+4")]]

    text = written("csv", lines).read().decode()

    assert text == '\ufeffИмя,Сумма\r\n"ООО ""Бета-Торг""; склад",-1500.50\r\na=b,10000\r\n'


def test_lines_past_the_row_limit_of_a_sheet_go_on_to_the_next(monkeypatch, any_length):
    monkeypatch.setattr(xlsx, "SHEET_ROWS", 6)

    book = openpyxl.load_workbook(written("xlsx", [["x", n] for n in range(1, 12)], [["Итог", 15]]))

    assert {sheet.title: [cell.value for cell in sheet["B"]] for sheet in book} == {
        "Данные": ["Сумма", 1, 2, 3, 4, 5],
        "Данные 2": ["Сумма", 6, 7, 8, 9, 10],
        "Данные 3": ["Сумма", 11],
        "Контроль": ["Сумма", 15],
    }


@pytest.mark.parametrize("is_warning", [False, True])
def test_stamp_is_on_every_printed_page_and_a_warning_is_in_a_csv_for_excel_too(is_warning):
    stamp = Stamp("версия 1", ["Подписано.", "Есть вопросы."], is_warning)
    content = stamped(Workbook("Отчёт", [form(), form("Результаты")]), stamp)

    book = openpyxl.load_workbook(saved(content))

    assert {sheet.oddHeader.center.text for sheet in book} == {"версия 1"}
    assert [row[0] for row in book.worksheets[-1].values] == ["версия 1", *stamp.lines]
    assert saved(content, "csv-ru").read().decode().endswith("Подписано. Есть вопросы.;\r\n") == is_warning
    assert "Подписано" not in saved(content, "csv").read().decode()
    assert content.name == "Отчёт (версия 1)"
