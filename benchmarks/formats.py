"""Each format at ten times the size, with the shapes that once cost more than their filled cells."""

from functools import partial
from io import BytesIO

import openpyxl

from benchmarks.figures import Series, heading, require_equal, show_ratio
from cli.generator import FORMATS, generate, near_miss, write
from recognizer.recognize import recognize


async def run(bench):
    size = bench.size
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
