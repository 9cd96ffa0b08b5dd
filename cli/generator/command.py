"""`oborotka generate`: write an invented trial balance to try the product with."""

from pathlib import Path
from typing import Annotated, Any

import typer

from cli import generator
from cli.generator.form import Layout

_FORMAT_OF_EXTENSION = {".tsv": "tsv", ".htm": "html"} | {
    extension: name for name, extension in reversed(generator.FORMATS.items())
}


def generate(
    path: Annotated[Path, typer.Argument(dir_okay=False, help="The file to write.")],
    seed: Annotated[int, typer.Option(help="The same seed gives the same file.")] = 0,
    rows: Annotated[int, typer.Option(min=1, max=1_000_000, help="About how many rows.")] = 200,
    file_format: Annotated[
        str | None,
        typer.Option("--format", help=f"{', '.join(generator.FORMATS)}. By default, as the extension says."),
    ] = None,
    encoding: Annotated[str, typer.Option(help="Of CSV, TSV and HTML.")] = "utf-8-sig",
    layout: Annotated[Layout, typer.Option(help="Бухгалтерия 3.0, БГУ, 8.2/УПП or 7.7.")] = "bp3",
    organization: Annotated[str, typer.Option(help="The name above the title.")] = 'ООО "Альфа"',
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
) -> None:
    """Write an invented ОСВ as 1C would export it, and print its true totals."""
    if path.exists() and not force:
        raise typer.BadParameter(f"{path} exists; --force overwrites it")
    options: dict[str, Any] = {}
    if account:
        options["account"] = None if account.lower() == "all" else account
    if indicators:
        options["indicators"] = _listed(indicators.upper())
    try:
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
    except (ValueError, LookupError, OSError) as error:
        raise typer.BadParameter(str(error)) from error
    typer.echo(f"{path}: {len(report.entries)} rows and the total")
    for name, amount in report.total()._asdict().items():
        typer.echo(f"  {name:<16}{amount:>22,}")
    if changed := report.spoiled:
        typer.echo(f"Row {changed.row_number}, {changed.field}: {changed.was} is retyped as {changed.now}")


def _listed(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(",") if name.strip())
