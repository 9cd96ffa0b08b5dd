"""`oborotka generate`: write invented trial balances to try the product with."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from cli import generator
from cli.generator.form import Layout
from cli.generator.group_files import (
    COMPANIES_FILE,
    REPORTS_FOLDER,
    group_sheets,
    true_differences,
    with_mistakes,
    write_group,
)
from cli.generator.journal import MISTAKES, invent_group

_ROWS = 200
_ORGANIZATION = 'ООО "Альфа"'
_FORMAT_OF_EXTENSION = {".tsv": "tsv", ".htm": "html"} | {
    extension: name for name, extension in reversed(generator.FORMATS.items())
}


def generate(
    path: Annotated[Path, typer.Argument(help="The file to write, or with --group the folder.")],
    seed: Annotated[int, typer.Option(help="The same seed gives the same file.")] = 0,
    rows: Annotated[int, typer.Option(min=1, max=1_000_000, help="About how many rows.")] = _ROWS,
    file_format: Annotated[
        str | None,
        typer.Option("--format", help=f"{', '.join(generator.FORMATS)}. By default, as the extension says."),
    ] = None,
    encoding: Annotated[str, typer.Option(help="Of CSV, TSV and HTML.")] = "utf-8-sig",
    layout: Annotated[Layout, typer.Option(help="Бухгалтерия 3.0, БГУ, 8.2/УПП or 7.7.")] = "bp3",
    organization: Annotated[str, typer.Option(help="The name above the title.")] = _ORGANIZATION,
    inn: Annotated[str | None, typer.Option(help="The organisation's INN.")] = None,
    account: Annotated[
        str | None, typer.Option(help='An account, or "all". By default 60, or 101.00 in БГУ.')
    ] = None,
    year: Annotated[int, typer.Option(min=2000, max=2099)] = 2026,
    quarter: Annotated[int, typer.Option(min=1, max=4)] = 1,
    cumulative: Annotated[bool, typer.Option("--cumulative", help="From 1 January.")] = False,
    indicators: Annotated[str | None, typer.Option(help="BU, then any of NU,PR,VR,QTY,CUR.")] = None,
    fields: Annotated[str | None, typer.Option(help="Grouping fields, such as Контрагенты,Договоры.")] = None,
    period_rows: Annotated[bool, typer.Option("--period-rows", help="A row for each month.")] = False,
    spoil: Annotated[bool, typer.Option("--spoil", help="Change one amount, as if by hand.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Overwrite the file if it exists.")] = False,
    group: Annotated[
        int | None,
        typer.Option(
            min=1, max=300, help="Write the reports of a group of so many companies, up to --quarter."
        ),
    ] = None,
    mistakes: Annotated[
        str | None, typer.Option(help=f"With --group, plant these: {', '.join(MISTAKES)}.")
    ] = None,
    cards: Annotated[
        bool, typer.Option("--cards", help="With --group, add account cards for the pairs with a mistake.")
    ] = False,
) -> None:
    """Write an invented ОСВ as 1C would export it, or a whole group's, and print the true answer."""
    if group:
        if any((rows != _ROWS, organization != _ORGANIZATION, inn, account, fields, period_rows, spoil)):
            raise typer.BadParameter(
                "--rows, --organization, --inn, --account, --fields, --period-rows and --spoil are for one file"
            )
        if layout == "bgu":
            raise typer.BadParameter("a group's journal is not kept in the budget chart of accounts")
        if cards and not mistakes:
            raise typer.BadParameter("--cards are written for the pairs that --mistakes makes differ")
        with _as_bad_parameter():
            if path.exists() and any(path.iterdir()) and not force:
                raise typer.BadParameter(f"{path} is not empty; --force writes into it")
            invented = with_mistakes(
                invent_group(seed, group, year=year, quarters=quarter), _listed(mistakes or "")
            )
            form = {"layout": layout, "indicators": _listed((indicators or "BU").upper())}
            sheets = group_sheets(invented, cumulative=cumulative, cards=cards, **form)
            written = write_group(path, invented, sheets, (file_format or "xlsx").lower(), encoding)
        typer.echo(
            f"{path}: {COMPANIES_FILE} with {group} companies, and {written} files in {REPORTS_FOLDER}"
        )
        for line in true_differences(invented):
            typer.echo(line)
        return
    if mistakes or cards:
        raise typer.BadParameter("--mistakes and --cards need --group")
    if path.exists() and not force:
        raise typer.BadParameter(f"{path} exists; --force overwrites it")
    options: dict[str, Any] = {}
    if account:
        options["account"] = None if account.lower() == "all" else account
    if indicators:
        options["indicators"] = _listed(indicators.upper())
    with _as_bad_parameter():
        report = generator.generate(
            seed,
            rows,
            layout=layout,
            organization=organization,
            inn=inn,
            period=generator.quarter(year, quarter, cumulative=cumulative),
            fields=None if fields is None else _listed(fields),
            period_rows=period_rows,
            **options,
        )
        if spoil:
            report = generator.spoil(report, seed)
        chosen = file_format or _FORMAT_OF_EXTENSION.get(path.suffix.lower(), "")
        path.write_bytes(generator.write(report, chosen.lower(), encoding=encoding))
    typer.echo(f"{path}: {len(report.entries)} rows and the total")
    for name, amount in report.total()._asdict().items():
        typer.echo(f"  {name:<16}{amount:>22,}")
    if changed := report.spoiled:
        typer.echo(f"Row {changed.row_number}, {changed.field}: {changed.was} is retyped as {changed.now}")


@contextmanager
def _as_bad_parameter() -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, OSError) as error:
        raise typer.BadParameter(str(error)) from error


def _listed(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(",") if name.strip())
