"""An xlsx file to the result's JSON, as `oborotka parse` makes it, beside the libraries that only read cells.

Then each format at ten times the size, with the shapes that once cost more than their filled cells.
"""

from functools import partial
from io import BytesIO

import openpyxl
from python_calamine import CalamineWorkbook

from benchmarks.figures import Series, heading, require_equal, show_ratio, show_time
from benchmarks.workload import sample
from cli.generator import FORMATS, generate, near_miss, write
from domain.model.recognition import AMOUNT_FIELDS, RecognitionResult
from domain.osv.leaves import leaf_row_numbers
from recognizer.recognize import recognize


def _ours(content):
    return recognize(content, "ОСВ.xlsx").to_json()


def _calamine(content):
    return len(CalamineWorkbook.from_filelike(BytesIO(content)).get_sheet_by_index(0).to_python(False))


def _read_only(content):
    sheet = openpyxl.load_workbook(BytesIO(content), read_only=True, data_only=True).worksheets[0]
    # 1C states a sheet's size as one cell, and this mode would believe it.
    sheet.reset_dimensions()
    return sum(1 for _ in sheet.iter_rows(values_only=True))


def _full_load(content):
    sheet = openpyxl.load_workbook(BytesIO(content), data_only=True).worksheets[0]
    return sum(1 for _ in sheet.iter_rows(values_only=True))


async def run(bench):
    size = bench.size
    for way in (_ours, _calamine, _read_only, _full_load):
        way(sample(100).content)
    for rows, rounds in ((size.medium_rows, size.rounds), (size.large_rows, size.long_rounds)):
        given = sample(rows)
        document = _compare(f"An invented file of {rows:,} rows", given.content, rounds)
        body = [row for row in document.rows if row.row_type != "TOTAL"]
        numbers = leaf_row_numbers(body)
        leaves = [row for row in body if row.row_number in numbers]
        totals = tuple(sum(getattr(row, field) for row in leaves) for field in AMOUNT_FIELDS)
        require_equal("rows and sums", (len(body), totals), (given.rows, tuple(given.leaf_totals)))
    for path in bench.workbooks:
        _compare(path.name, path.read_bytes(), size.rounds)
    heading(f"Time for each row or character at ten times the size, from {size.medium_rows // 2:,} rows")
    for label, make in _SHAPES.items():
        _growth(label, make, size.medium_rows // 2, size.long_rounds)


def _report(file_format, rows):
    report = generate(1, rows)
    return f"a{FORMATS[file_format]}", write(report, file_format), len(report.rows)


def _card(file_format, rows):
    return f"a{FORMATS[file_format]}", write(near_miss("account_card", rows=rows), file_format), rows


def _stray_cell(rows):
    name, content, count = _report("xlsx", rows)
    book = openpyxl.load_workbook(BytesIO(content))
    book.active["AL1000000"] = "x"
    book.save(target := BytesIO())
    return name, target.getvalue(), count


def _long_spaces(rows):
    name, content, count = _report("html", 20)
    return name, content + b"<p>a" + b" " * 1000 * rows + b"b\n</p>", count


def _pasted_reports(rows):
    name, content, count = _report("csv", 20)
    return name, content.removeprefix(b"\xef\xbb\xbf") * (rows // 20), count * (rows // 20)


# Each gives a file's name, its bytes, and the rows or postings in it. A sheet of Excel 95 has only 16,384 rows.
_TABLE_FORMATS = [file_format for file_format in FORMATS if file_format != "xls95"]
_SHAPES = {
    **{f"a trial balance, {each}": partial(_report, each) for each in _TABLE_FORMATS},
    "a trial balance, xls95, from a quarter of that": lambda rows: _report("xls95", rows // 4),
    **{f"an account card, {each}": partial(_card, each) for each in _TABLE_FORMATS},
    "xlsx with a stray cell far down": _stray_cell,
    "HTML with a long run of spaces": _long_spaces,
    "CSV of many reports under each other": _pasted_reports,
}


def _growth(label, make, rows, rounds):
    files = {make(rows * times): (times, Series()) for times in (1, 10)}
    for _ in range(rounds):
        for (name, content, count), (times, series) in files.items():
            with series.timing(per=times):
                recognition = recognize(content, name)
                recognition.to_json()
            documents = recognition.result.documents
            read = sum(len(each.rows) + len(getattr(each, "postings", ())) for each in documents)
            require_equal(label, (read, [check for each in documents for check in each.checks]), (count, []))
    (_, small), (_, large) = files.values()
    show_ratio(label, large / small, at_most=1.3)


def _compare(title, content, rounds):
    """Returns the first document, in which every sum holds."""
    ours, calamine, read_only, full_load = Series(), Series(), Series(), Series()
    rows_read = []
    for _ in range(rounds):
        with ours.timing():
            result = _ours(content)
        for way, times in ((_calamine, calamine), (_read_only, read_only)):
            with times.timing():
                rows_read.append(way(content))
    # Once, since it can take longer than all the rest together.
    with full_load.timing():
        rows_read.append(_full_load(content))
    document = RecognitionResult.model_validate_json(result).documents[0]
    require_equal("failed checks", document.checks, [])
    require_equal("every reference read to the end", min(rows_read) >= document.rows[-1].row_number, True)

    heading(f"{title}: {len(document.rows):,} rows, {len(content) / 10**6:.1f} MB")
    show_time("ours", ours)
    show_time("python-calamine", calamine)
    show_time("openpyxl, read-only", read_only)
    show_time("openpyxl, full load", full_load)
    show_ratio("our time against calamine's", ours / calamine, at_most=4)
    show_ratio("our time against the read-only pass", ours / read_only, at_most=1)
    show_ratio("our time against the full load", ours / full_load[0])
    return document
