"""Printing or saving a report, once all of it has come."""

import json
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import typer

from cli.remote.reports.sheet import Cell, Sheet
from cli.runtime.terminal import fail, printable


@contextmanager
def saving(output: Path | None) -> Iterator[IO[bytes]]:
    """What is written reaches the file, or standard output, only if the block ends well.

    The file is written to, never replaced: it may be a link, a pipe or a device, or be private.
    """
    with TemporaryFile() as whole:
        yield whole
        whole.seek(0)
        if output is None:
            shutil.copyfileobj(whole, sys.stdout.buffer)
            return
        try:
            with output.open("wb") as target:
                shutil.copyfileobj(whole, target)
        except OSError as error:
            fail(f"{output}: {error.strerror}")
    typer.echo(printable(f"Saved {output}"), err=True)


def write_sheet(sheet: Sheet, file_format: str, target: IO[bytes]) -> None:
    if file_format == "json":
        target.write(json.dumps(sheet.answer, ensure_ascii=False, indent=2).encode() + b"\n")
    elif file_format == "table":
        target.writelines(f"{printable(line)}\n".encode() for line in _aligned(sheet))
    else:
        from infra.spreadsheets import WRITERS, RussianCsvWriter

        writer = {**WRITERS, "csv-ru": RussianCsvWriter}[file_format](target, list(sheet.columns))
        for line in sheet.lines():
            writer.write(line)
        # A workbook has a sheet for the notes. In CSV they would pass for rows.
        writer.finish([[note] for note in (sheet.title, *sheet.notes)] if file_format == "xlsx" else ())
        typer.echo(printable("\n".join((sheet.title, *sheet.notes))), err=True)


def _aligned(sheet: Sheet) -> Iterator[str]:
    """As wide as it needs to be: a table that is fitted to the terminal would cut figures short."""
    lines = sheet.lines()
    texts = [list(sheet.columns), *([_shown(cell) for cell in line] for line in lines)]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    numeric = [
        any(line[column] is None or isinstance(line[column], int | Decimal) for line in lines)
        for column in range(len(widths))
    ]
    yield from (sheet.title, "")
    for line in texts:
        cells = zip(line, widths, numeric, strict=True)
        yield "  ".join(
            text.rjust(width) if right else text.ljust(width) for text, width, right in cells
        ).rstrip()
    yield from ("", f"{len(lines)} line(s).", *sheet.notes)
    if any(None in line for line in lines):
        yield "? is an amount that is not known."


def _shown(cell: Cell) -> str:
    if isinstance(cell, Decimal):
        return f"{cell:,f}"
    return "?" if cell is None else str(cell).replace("\n", " ")
