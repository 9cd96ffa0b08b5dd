"""The one search for usual rows gives the marks that the general searches give, or leaves the rows to them."""

from io import BytesIO
from zipfile import ZipFile

import pytest

from benchmarks.workload import lean_workbook
from cli.generator import generate, write
from recognizer.readers import xlsx_marks
from recognizer.readers.xlsx_marks import scan_marks
from tests.unit.recognizer.test_files import SHEET

ONE = '<c r="A1" s="3"><v>1</v></c>'


def is_usual(xml):
    """Also requires that the two ways of scanning agree."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(xlsx_marks, "_usual_rows", lambda _: None)
        expected = scan_marks(BytesIO(xml))
    assert scan_marks(BytesIO(xml)) == expected
    return xlsx_marks._usual_rows(xml) is not None


def sheet_of(workbook):
    return ZipFile(BytesIO(workbook)).read(SHEET)


def with_rows(rows):
    return f"<worksheet><cols><col/></cols><sheetData>{rows}</sheetData><rowBreaks/></worksheet>".encode()


@pytest.mark.parametrize("chunk_bytes", [2000, 256 * 1024])
@pytest.mark.parametrize(
    "form", [{}, {"layout": "bgu", "merged_columns": True}, {"indicators": ("BU", "NU", "QTY")}], ids=str
)
def test_the_rows_of_1c_are_usual_with_or_without_space_between_the_tags(monkeypatch, form, chunk_bytes):
    monkeypatch.setattr(xlsx_marks, "_CHUNK_BYTES", chunk_bytes)
    xml = sheet_of(write(generate(2, 60, **form)))
    assert is_usual(xml)
    assert is_usual(xml.replace(b"><", b">\r\n\t<"))


def test_the_rows_of_excel_are_usual():
    assert is_usual(sheet_of(lean_workbook(40)[0]))


@pytest.mark.parametrize(
    "rows",
    [
        "",
        '<row r="3" outlineLevel="2"><c r="B3" s="1"/><c r="C3" t="n" s=\'11\'><v>1</v></c><c r="Z3"/></row>',
        f'<row r="1">{ONE}</row><row r="2" outlineLevel="1"/><row r="5"><c r="B5"><v>2</v></c></row>',
        f'<row r="2"/><row r="1">{ONE}</row>',
        f'<row r="1">{ONE}<c r="B1" t="e"><v>#N/A</v></c></row>',
        '<row r="20000"><c r="A20000"><v>1</v></c></row>',
    ],
    ids=["none", "empty cells first", "gaps", "out of order", "an error", "far down"],
)
def test_gaps_and_errors_are_found_among_usual_rows(rows):
    assert is_usual(with_rows(rows))


@pytest.mark.parametrize("before", ["", ONE])
@pytest.mark.parametrize(
    "cell",
    [
        '<c r="B1"><f>A1</f></c>',
        '<c r="B1"><f>A1</f><v>1</v></c>',
        '<c r="B1" t="inlineStr"><is><t>a</t></is></c>',
        '<c r="B1" s="4"></c>',
        "<c><v>1</v></c>",
        '<c s="1" r="B1"/>',
        '<c r="B1000000"><v>1</v></c>',
        '<c r="XFD1"><v>1</v></c>',
        '<x:c r="XFD1"><x:v>1</x:v></x:c>',
    ],
)
def test_any_other_cell_is_left_to_the_general_searches(before, cell):
    assert not is_usual(with_rows(f'<row r="1">{before}{cell}</row>'))


@pytest.mark.parametrize(
    "row", ["<row/>", '<row ht="1" r="7"/>', "<row r='7'/>", '<row r="07"/>', '<row r="7"']
)
def test_any_other_row_is_left_to_the_general_searches(row):
    assert not is_usual(with_rows(f'<row r="1">{ONE}</row>{row}'))


def test_a_formula_far_down_is_found_after_usual_rows(monkeypatch):
    monkeypatch.setattr(xlsx_marks, "_CHUNK_BYTES", 2000)
    last = b'<row r="99"><c r="B99"><f>A1</f></c></row></sheetData>'
    xml = sheet_of(write(generate(2, 60))).replace(b"</sheetData>", last)
    assert not is_usual(xml)
    assert scan_marks(BytesIO(xml)).faults == {(98, 1): "=A1"}
