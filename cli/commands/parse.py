"""`oborotka parse`: recognise one file, with no services."""

import atexit
import gc
import os
import sys
from contextlib import nullcontext
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

if TYPE_CHECKING:
    from domain.documents.result import RecognitionResult
    from domain.kernel.findings import Finding
    from domain.kernel.tables import Table
    from recognizer.recognize import Recognition


class Format(StrEnum):
    JSON = "json"
    CSV = "csv"
    XLSX = "xlsx"


class Content(StrEnum):
    BALANCES = "balances"
    POSTINGS = "postings"


def parse(
    file: Annotated[
        Path,
        typer.Argument(
            help="A trial balance or a card: xlsx, xls, ods, HTML or CSV; a trial balance also as PDF or a scan."
        ),
    ],
    output_format: Annotated[
        Format | None,
        typer.Option(
            "--format",
            case_sensitive=False,
            show_default="json, or as the output's extension says",
            help="json is the whole result; csv and xlsx are a flat table of the leaves or postings.",
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write here instead of to standard output.")
    ] = None,
    table: Annotated[
        Content | None,
        typer.Option(
            case_sensitive=False,
            show_default="balances, if the file has any",
            help="Which flat table to write of a file that holds both trial balances and account cards.",
        ),
    ] = None,
    statements: Annotated[
        bool,
        typer.Option(
            "--statements",
            help="Print the balance sheet and the P&L of a whole chart. As xlsx they are laid out like the forms.",
        ),
    ] = False,
    also: Annotated[
        list[Path] | None,
        typer.Option(
            help="With --statements: a report by account, or a folder of them, to settle more lines."
        ),
    ] = None,
) -> None:
    """Read a trial balance (ОСВ) or an account card and print it. Findings go to stderr; exit 1 if it is neither."""
    _trim_start_and_exit()
    from domain.kernel.errors import Outage, Refused
    from recognizer.recognize import collector_paused

    if also and not statements:
        raise typer.BadParameter("it needs --statements", param_hint="--also")
    if statements and table:
        raise typer.BadParameter("it does not go with --statements", param_hint="--table")
    output_format = output_format or _format_by_extension(output)
    if output_format is Format.XLSX and not output and sys.stdout.isatty():
        raise typer.BadParameter(
            "a workbook cannot be shown in a terminal; name a file", param_hint="--output"
        )
    try:
        files = _each_once([file, *(also or ())])
        if output and output.exists() and any(map(output.samefile, files)):
            raise typer.BadParameter("it would overwrite the file being read", param_hint="--output")
        with collector_paused():
            if statements:
                _write_statements(files, output, output_format)
            else:
                _convert(file, output, output_format or Format.JSON, table)
    except Refused as refusal:
        _fail(f"{file}: {_line(refusal.finding)}")
    except Outage as outage:
        _fail(f"{file}: {outage}")
    except MemoryError:
        _fail(
            f"{file}: MEMORY_LIMIT: There is not enough memory to read the file. Export the report in parts."
        )
    except BrokenPipeError:
        raise
    except OSError as error:
        _fail(f"{error.filename or file}: {error.strerror}")


def _format_by_extension(output: Path | None) -> Format | None:
    suffix = output.suffix.lower().lstrip(".") if output else ""
    return Format(suffix) if suffix in tuple(Format) else None


def _each_once(paths: list[Path]) -> list[Path]:
    """With the files of each folder but the first path's."""
    files = {paths[0].resolve(): paths[0]}
    for path in paths[1:]:
        inside = sorted(each for each in path.iterdir() if each.is_file()) if path.is_dir() else [path]
        for each in inside:
            files.setdefault(each.resolve(), each)
    return list(files.values())


def _trim_start_and_exit() -> None:
    """On a small file these are nearly all of the command's time."""
    # pydantic would look for plugins in every installed package.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    # Python's last collections would walk all the libraries, to free what the system takes back anyway.
    atexit.register(gc.freeze)


def _convert(file: Path, output: Path | None, output_format: Format, wanted: Content | None) -> None:
    recognition = _read(file)
    table = None if output_format is Format.JSON else _flat_table(recognition.result, wanted, file)
    with output.open("wb") if output else nullcontext(sys.stdout.buffer) as target:
        if table is None:
            target.writelines((recognition.to_json(), b"\n"))
        else:
            from infra.spreadsheets import save_spreadsheet

            save_spreadsheet(table, "xlsx" if output_format is Format.XLSX else "csv", target)


def _flat_table(result: "RecognitionResult", wanted: Content | None, file: Path) -> "Table":
    """It holds documents of one type. Says on stderr what that leaves out."""
    from domain.documents.account_cards.flat_table import cards_table
    from domain.documents.osv.flat_table import leaves_table
    from domain.documents.result import RecognizedCard

    cards = [each for each in result.documents if isinstance(each, RecognizedCard)]
    balances = [each for each in result.documents if not isinstance(each, RecognizedCard)]
    if wanted is None and cards and balances:
        typer.echo("The file also holds account cards; `--table postings` writes those.", err=True)
    if wanted is Content.POSTINGS or (wanted is None and cards and not balances):
        return cards_table(cards) if cards else _fail(f"{file}: It holds no account card.")
    return leaves_table(balances) if balances else _fail(f"{file}: It holds no trial balance.")


def _write_statements(files: list[Path], output: Path | None, output_format: Format | None) -> None:
    from cli.remote.reports.output import saving
    from cli.remote.reports.statements import statements_text
    from cli.runtime.terminal import printable
    from domain.statements import forms
    from domain.statements.of_files import statements_of_files
    from infra.spreadsheets import save_spreadsheet

    results = [(file.name, _read(file, is_among_others=len(files) > 1).to_json()) for file in files]
    statements = statements_of_files(results)
    heading = forms.heading_of(statements)
    with saving(output) as target:
        if output_format is Format.XLSX:
            save_spreadsheet(forms.statements_workbook(statements, heading), "xlsx", target)
        elif output_format is Format.CSV:
            save_spreadsheet(forms.flat_table(statements, heading), "csv", target)
        elif output_format is Format.JSON:
            target.write(statements.model_dump_json().encode() + b"\n")
        else:
            target.writelines(
                f"{printable(line)}\n".encode() for line in statements_text(statements, heading)
            )
    if not (output or output_format):
        more = "Add reports by account with `--also FILE`. " if statements.findings else ""
        typer.echo(f"\n{more}`-o statements.xlsx` saves these as forms to print.", err=True)


def _read(file: Path, *, is_among_others: bool = False) -> "Recognition":
    """Its findings go to stderr, and so does a refusal, which ends the command."""
    from domain.kernel.errors import Refused

    try:
        recognition = _recognize(file.read_bytes(), file.name)
    except Refused as refusal:
        _fail(f"{file}: {_line(refusal.finding)}")
    result = recognition.result
    for finding in (*result.warnings, *(check for each in result.documents for check in each.checks)):
        typer.echo(f"{file.name}: {_line(finding)}" if is_among_others else _line(finding), err=True)
    return recognition


def _recognize(data: bytes, name: str) -> "Recognition":
    """Tesseract is installed only when a page turns out to need it."""
    from domain.kernel.errors import Outage
    from recognizer.recognize import recognize

    try:
        return recognize(data, name)
    except Outage as outage:
        from recognizer.readers.scan import OcrEngineMissing

        # The installer needs Unix. Elsewhere the outage's own advice stands.
        if (
            not isinstance(outage, OcrEngineMissing)
            or os.environ.get("OBOROTKA_TESSERACT")
            or not _has_installer()
        ):
            raise
        from cli.programs.install import ensure_tesseract

        os.environ["OBOROTKA_TESSERACT"] = str(ensure_tesseract())
    return recognize(data, name)


def _has_installer() -> bool:
    try:
        import cli.programs.install  # noqa: F401
    except ImportError:
        return False
    return True


def _line(finding: "Finding") -> str:
    place = f" [{finding.sheet}]" if finding.sheet else ""
    return f"{finding.code}{place}: {finding.message}"


def _fail(message: str) -> NoReturn:
    typer.echo(message, err=True)
    raise typer.Exit(1)
