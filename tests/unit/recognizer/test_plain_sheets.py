"""The one-pass reader of xlsx gives exactly what calamine and the marks give, or leaves the sheet to them."""

import re
from random import Random
from xml.sax.saxutils import quoteattr

import pytest

from benchmarks.workload import lean_workbook
from cli.generator import generate, write
from domain.model.errors import Refused
from recognizer.formats import read_sheets
from recognizer.readers import xlsx_marks, xlsx_plain
from recognizer.readers.archive import Package
from recognizer.readers.xlsx_plain import PlainSheets
from recognizer.readers.xlsx_styles import Styles
from tests.unit.recognizer.test_files import SHEET, repacked

BOOK = write(generate(1, 15))
STRINGS, STYLES = "xl/sharedStrings.xml", "xl/styles.xml"
ONE = '<c r="A1"><v>1</v></c>'


def outcome(data):
    """By `repr`, which tells 1 from 1.0 and 0.0 from -0.0."""
    try:
        return [
            (repr(each), [[getattr(cell, "text", None) for cell in row] for row in each.rows])
            if isinstance(each.rows, list)
            else list(each.rows)
            for each in read_sheets(data, "a.xlsx")
        ]
    except Refused as refusal:
        return refusal.finding


def is_plain(data):
    """Also requires that the two ways of reading agree."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(xlsx_plain, "_MOST_UNPACKED_BYTES", 0)
        expected = outcome(data)
    assert outcome(data) == expected
    package = Package(data)
    return PlainSheets(package, Styles(package)).read(SHEET) is not None


def with_rows(rows, head="", book=BOOK):
    return repacked(book, SHEET, lambda _: f"<worksheet>{head}<sheetData>{rows}</sheetData></worksheet>")


def with_cells(cells, **options):
    return with_rows(f'<row r="1">{cells}</row>', **options)


def with_string(item):
    book = repacked(BOOK, STRINGS, lambda _: f"<sst>{item}<si><t>last</t></si></sst>")
    return with_cells('<c r="A1" t="s"><v>1</v></c><c r="C1" t="s"><v>0</v></c>', book=book)


def with_format(key, code=None):
    codes = f'<numFmts><numFmt numFmtId="{key}" formatCode={quoteattr(code)}/></numFmts>' if code else ""
    styles = f'<styleSheet>{codes}<cellXfs><xf/><xf numFmtId="{key}"/></cellXfs></styleSheet>'
    return with_cells('<c r="A1" s="1"><v>45000</v></c>', book=repacked(BOOK, STYLES, lambda _: styles))


@pytest.mark.parametrize("chunk_bytes", [2000, 256 * 1024])
@pytest.mark.parametrize(
    "form",
    [
        {},
        {"account": None, "numeric_codes": True},
        {"layout": "bgu", "merged_columns": True},
        {"indicators": ("BU", "NU", "QTY"), "signatures": True},
        {"text_amounts": "ru", "outline": False},
    ],
    ids=str,
)
def test_a_report_as_1c_writes_it_is_plain(monkeypatch, form, chunk_bytes):
    monkeypatch.setattr(xlsx_marks, "_CHUNK_BYTES", chunk_bytes)
    assert is_plain(write(generate(2, 60, **form)))


def test_a_workbook_as_excel_writes_it_is_plain():
    assert is_plain(lean_workbook(40)[0])


def test_space_between_the_tags_leaves_a_sheet_plain():
    assert is_plain(repacked(BOOK, SHEET, lambda xml: xml.replace("><", ">\r\n\t<")))


def test_the_rows_above_a_wider_one_are_widened(monkeypatch):
    monkeypatch.setattr(xlsx_marks, "_CHUNK_BYTES", 2000)
    wide = '<row r="40"><c r="Z40"><v>1</v></c></row></sheetData>'
    assert is_plain(repacked(BOOK, SHEET, lambda xml: xml.replace("</sheetData>", wide)))


@pytest.mark.parametrize(
    "rows",
    [
        "",
        '<row r="1"><c r="A1"/></row>',
        '<row r="3" outlineLevel="2"><c r="B3" s="1"/><c r="C3" s="11"><v>1</v></c><c r="K3"/></row>',
        f'<row r="1">{ONE}</row><row r="2" outlineLevel="1"/><row r="5"><c r="B5"><v>2</v></c></row>',
        f'<row r="1">{ONE}</row><row r="2" ht="3" /><row r="9"></row>',
    ],
)
def test_blank_rows_and_cells_are_plain(rows):
    assert is_plain(with_rows(rows))


@pytest.mark.parametrize("number", ["-0", "1.", ".5", "+1", "1E+3", "007", "1e999", "0.1000000000000000055"])
def test_a_number_in_any_spelling_is_plain(number):
    assert is_plain(with_cells(f'<c r="A1" t="n"><v>{number}</v></c>'))


@pytest.mark.parametrize(
    "cells",
    [
        *(f'<c r="A1"><v>{value}</v></c>' for value in ("1-2", "1_0", " 1", "nan", "", "#N/A")),
        *(f'<c r="A1" t="s"><v>{index}</v></c>' for index in ("-1", "99999", "1.0")),
        *(f'<c r="A1" t="{kind}"><v>1</v></c>' for kind in ("b", "e", "str", "d")),
        '<c r="A1"><f>B1</f></c>',
        '<c r="A1"><f>B1</f><v>1</v></c>',
        '<c r="A1" t="inlineStr"><is><t>a</t></is></c>',
        '<c r="A1" s="999"><v>1</v></c>',
        '<c r="A1"/><v>1</v></c>',
        '<c r="A1">',
        "<c><v>1</v></c>",
        '<c r="A2"><v>1</v></c>',
        '<c r="A11"><v>1</v></c>',
        '<c r="AA1"><v>1</v></c>',
        f'<c r="B1"><v>2</v></c>{ONE}',
        ONE * 2,
        f"<!--{ONE}-->",
    ],
)
def test_any_other_cell_is_left_to_calamine(cells):
    assert not is_plain(with_cells(cells))


@pytest.mark.parametrize(
    "rows",
    [
        f"<row>{ONE}</row>",
        f'<row r="1">{ONE}',
        f'<row r="1"/>{ONE}</row>',
        f'<row r="1" r="2">{ONE}</row>',
        f"<row r=\"1\" outlineLevel='2'>{ONE}</row>",
        f'<row r="2"/><row r="1">{ONE}</row>',
        f'<row r="1">{ONE}</row>' * 2,
        '<row r="5000"><c r="A5000"><v>1</v></c></row>',
        f'<row r="1">{ONE}</row><row r="1048577"/>',
    ],
)
def test_any_other_row_is_left_to_calamine(rows):
    assert not is_plain(with_rows(rows))


@pytest.mark.parametrize("head", ['<dimension ref="A0"/>', "<cols>", "<!--", "<sheetData/>"])
def test_a_doubtful_head_is_left_to_calamine(head):
    assert not is_plain(with_cells(ONE, head=head))


def test_a_sheet_that_is_cut_short_is_not_plain():
    assert not is_plain(repacked(BOOK, SHEET, lambda xml: xml[: xml.rindex("<row")]))


@pytest.mark.parametrize("space", ["", ' xml:space="preserve"'])
@pytest.mark.parametrize(
    "text",
    ["", " ", "\n a\t\xa0 ", "a\r\nb\rc\x85d", "&#10;a&#13;&#10;b", "&amp;lt;&quot;&apos;&gt;&lt;", "a_x_b>"],
)
def test_text_is_unescaped_and_trimmed_as_calamine_does_it(text, space):
    assert is_plain(with_string(f"<si><t{space}>{text}</t></si>"))


@pytest.mark.parametrize(
    "item",
    [
        *(f"<si><t>{text}</t></si>" for text in ("a_x0410_", "&#1040;", "&nbsp;", "<![CDATA[a]]>", "&lt;\0")),
        "<si><r><t>a</t></r><r><t>b</t></r></si>",
        "<si/>",
        "<!--<si><t>a</t></si>--><si><t>b</t></si>",
    ],
)
def test_any_other_string_is_left_to_calamine(item):
    assert not is_plain(with_string(item))


def test_strings_in_another_encoding_are_left_to_calamine():
    assert not is_plain(repacked(BOOK, STRINGS, lambda xml: xml.replace("UTF-8", "windows-1251")))


def test_no_built_in_date_passes_for_a_number():
    plain = {key for key in range(60) if is_plain(with_format(key))}
    assert plain == {*range(14), *range(37, 45), 48, 49}


@pytest.mark.parametrize("code", ["General", "00", r"#,##0.00;[Red]\-#,##0.00", '0".Н"', '[$-419]0" руб."'])
def test_a_number_under_its_own_format_is_plain(code):
    assert is_plain(with_format(164, code))


@pytest.mark.parametrize(("key", "code"), [(164, "dd.mm.yyyy"), (164, "[h]"), (4, "mmm"), (14, "0")])
def test_a_number_that_may_be_a_date_is_left_to_calamine(key, code):
    assert not is_plain(with_format(key, code))


def test_a_slip_anywhere_in_the_rows_gives_the_same_outcome_both_ways():
    random = Random(0)

    def slip(xml):
        at = random.randrange(*re.search("<sheetData>.*</sheetData>", xml, re.S).span())
        return xml[:at] + random.choice(["", *'<>/" 019ABs-']) + xml[at + random.randrange(2) :]

    assert {is_plain(repacked(BOOK, SHEET, slip)) for _ in range(150)} == {True, False}
