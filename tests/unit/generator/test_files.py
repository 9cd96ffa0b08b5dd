"""Other people's libraries find the truth in the generator's files, and the files have 1C's habits."""

import io
import re
import subprocess
import sys
import zipfile

import openpyxl
import pytest
import xlrd
from python_calamine import CalamineWorkbook

from cli.generator import FORMATS, NEAR_MISSES, amounts_of, generate, near_miss, write
from tests.unit.generator.reading import cells, number, run

REPORT = generate(1, 120, indicators=("BU", "NU"))


@pytest.mark.parametrize("file_format", FORMATS)
def test_every_format_holds_each_row_at_its_number(file_format):
    table = cells(write(REPORT, file_format), file_format)
    for row in REPORT.rows:
        label, indicator, *amounts = table[row.row_number - 1]
        assert (label, indicator) == ((row.name, "БУ") if row.data_type == "BU" else ("", "НУ"))
        assert tuple(map(number, amounts)) == amounts_of(row)


@pytest.mark.parametrize("file_format", FORMATS)
def test_a_seed_gives_the_same_bytes_and_another_seed_others(file_format):
    first, again, other = (write(generate(seed, layout="bgu"), file_format) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("file_format", ["xls", "xls95"])
def test_xls_keeps_the_outline(file_format):
    book = xlrd.open_workbook(
        file_contents=write(REPORT, file_format), formatting_info=True, logfile=io.StringIO()
    )
    marks = book.sheet_by_index(0).rowinfo_map
    assert [marks[row.row_number - 1].outline_level for row in REPORT.rows] == [r.level for r in REPORT.rows]
    assert (book.biff_version, book.codepage) == ((80, 1200) if file_format == "xls" else (70, None))


def test_xlsx_has_the_habits_of_1c():
    report = generate(1, 200, layout="bgu")
    data = write(report)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        xml = archive.read("xl/worksheets/sheet1.xml").decode()
        assert not any(name.startswith("docProps") for name in archive.namelist())
    assert re.search(r'<dimension ref="P\d+"/>', xml)
    assert re.search(r"<v>\d+\.\d\d000000\d+</v>", xml)
    sheet = openpyxl.load_workbook(io.BytesIO(data)).active
    top = report.rows[0].row_number
    assert f"A{top}:D{top + 1}" in map(str, sheet.merged_cells.ranges)
    assert sheet.cell(top - 3, 11).value == "Сальдо на начало периода"
    assert [sheet.row_dimensions[r.row_number].outlineLevel for r in report.rows] == [
        r.level for r in report.rows
    ]
    assert sheet.row_dimensions[sheet.max_row].hidden


@pytest.mark.parametrize(
    ("option", "parts"), [("inline_strings", []), ("capital_parts", ["xl/SharedStrings.xml"])]
)
def test_xlsx_variants_hold_the_same_cells(option, parts):
    data = write(REPORT, **{option: True})
    assert [name for name in zipfile.ZipFile(io.BytesIO(data)).namelist() if "Strings" in name] == parts
    assert cells(data, "xlsx") == cells(write(REPORT), "xlsx")


def test_a_numeric_code_keeps_its_zeros_in_its_format():
    report = generate(1, account="08", numeric_codes=True)
    sheet = openpyxl.load_workbook(io.BytesIO(write(report))).active
    codes = [sheet.cell(row.row_number, 1) for row in report.rows[:2]]
    assert [(cell.value, cell.number_format) for cell in codes] == [(8, "00"), (8.03, "00.00")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1251"])
def test_csv_has_the_line_break_and_the_no_break_spaces(encoding):
    text = write(REPORT, "csv", encoding=encoding).decode(encoding)
    assert '"Показа-\nтели"' in text
    assert re.search("\\d\xa0\\d{3},\\d\\d;", text)


def test_a_workbook_takes_several_sheets_and_text_does_not():
    sheets = [REPORT, *map(near_miss, NEAR_MISSES)]
    assert len(CalamineWorkbook.from_filelike(io.BytesIO(write(sheets, "ods"))).sheet_names) == 4
    with pytest.raises(ValueError, match="one sheet"):
        write(sheets, "csv")


def test_the_generator_knows_nothing_of_the_recogniser():
    code = "import sys, cli.generator.command; sys.exit('recognizer' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_the_command_writes_what_the_extension_says_and_prints_the_total(tmp_path):
    path = tmp_path / "ОСВ.xls"
    result = run(path, "--seed", 1, "--rows", 120, "--indicators", "bu,nu")
    assert path.read_bytes() == write(REPORT, "xls")
    assert f"{REPORT.total().turnover_debit:,}" in result.output


@pytest.mark.parametrize(
    "arguments", [["kept.csv"], ["a.doc"], ["a.csv", "--indicators", "NU"], ["a.csv", "--encoding", "ascii"]]
)
def test_the_command_refuses_bad_arguments_and_touches_nothing(tmp_path, arguments):
    (tmp_path / "kept.csv").write_text("mine")
    assert run(tmp_path / arguments[0], *arguments[1:]).exit_code == 2
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"kept.csv": "mine"}
