"""Runs the generator's command, and reads its files with other people's libraries."""

import csv
import io
from decimal import Decimal

import lxml.html
import typer
import xlrd
from python_calamine import CalamineWorkbook
from typer.testing import CliRunner

from cli.generator.command import generate as generate_command


def cells(data, file_format):
    if file_format in ("xls", "xls95"):
        sheet = xlrd.open_workbook(file_contents=data, encoding_override="cp1251").sheet_by_index(0)
        return [sheet.row_values(index) for index in range(sheet.nrows)]
    if file_format == "html":
        page = lxml.html.fromstring(data)
        for line_break in page.iter("br"):
            line_break.tail = f"\n{line_break.tail or ''}"
        return [[cell.text_content() for cell in row][:-2] for row in page.iter("tr")]
    if file_format in ("csv", "tsv"):
        text = io.StringIO(data.decode("utf-8-sig"), newline="")
        return list(csv.reader(text, delimiter=";" if file_format == "csv" else "\t"))
    return CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0).to_python()


def number(cell):
    return round(Decimal(str(cell).replace("\xa0", "").replace(",", ".").strip() or 0), 2)


def run(*arguments):
    app = typer.Typer()
    app.command()(generate_command)
    return CliRunner().invoke(app, [str(argument) for argument in arguments])
