"""One run of `oborotka report`: the options that the reports share, what was asked for, and where it goes."""

import inspect
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from functools import cached_property, wraps
from pathlib import Path
from typing import Annotated, Any, NamedTuple
from uuid import UUID

import typer

from cli.commands.options import DATE_FORMATS
from cli.remote.client import Client, company_by_inn, open_client
from cli.remote.reports.output import saving, write_report
from cli.remote.reports.printed import PrintedReport
from cli.runtime.terminal import configured
from domain.kernel.errors import NotFound
from domain.kernel.findings import Wording

NO_PERIOD = Wording(
    "NOT_FOUND", "No company that you see has a report yet.", "У доступных вам организаций ещё нет отчётов."
)
SPREADSHEETS = ("csv", "csv-ru", "xlsx")
_BY_EXTENSION = {".txt": "table", ".json": "json", ".csv": "csv", ".xlsx": "xlsx", ".zip": "zip"}
# The options that a report of no one period does not take.
PERIOD_OPTIONS = ("end", "version", "live")


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    CSV_RU = "csv-ru"
    XLSX = "xlsx"


End = Annotated[
    datetime | None,
    typer.Option("--period-end", formats=DATE_FORMATS, show_default="the period that the console opens"),
]
Start = Annotated[datetime | None, typer.Option("--period-start", formats=DATE_FORMATS)]
Entity = Annotated[str | None, typer.Option(metavar="INN", help="Only this company.")]
Inn = Annotated[str, typer.Argument(metavar="INN")]
As = Annotated[
    Format | None,
    typer.Option(
        "--format",
        case_sensitive=False,
        show_default="by the output's extension",
        help="csv-ru is for Excel under Russian settings.",
    ),
]
To = Annotated[
    Path | None, typer.Option("--output", "-o", dir_okay=False, help="Save here instead of printing.")
]
Version = Annotated[
    int | None, typer.Option(min=1, help="Of the period's close, as `report closes` lists them.")
]
Live = Annotated[bool, typer.Option("--live", help="Today's figures, though the period is signed.")]
AllIndicators = Annotated[
    bool, typer.Option("--all-indicators", help="Add НУ, quantities and other such rows.")
]


@dataclass
class Request:
    client: Client
    period_end: datetime | None
    version: int | None
    file_format: str

    @cached_property
    def end(self) -> date:
        """As given, or else the period that the console opens first. That choice is told on stderr."""
        if self.period_end:
            return self.period_end.date()
        if (default := self.client.get("/periods", limit=1)["default_period_end"]) is None:
            raise NotFound(NO_PERIOD())
        typer.echo(f"The period ends on {default}. Name another with --period-end.", err=True)
        return date.fromisoformat(default)

    def company(self, inn: str | None) -> UUID | None:
        return None if inn is None else company_by_inn(self.client.entities(), inn).id


class Export(NamedTuple):
    """A file that the API makes. Where it has one for a report, that is the fuller."""

    path: str
    query: Mapping[str, Any] = {}


_Report = Callable[..., PrintedReport | Export]


class Reports(typer.Typer):
    def report(
        self, *, formats: Sequence[str] = ("table", "json", *SPREADSHEETS), without: Collection[str] = ()
    ) -> Callable[[_Report], None]:
        """For a function of a `Request` and of the report's own options. The command has the shared ones after those."""

        def declare(report: _Report) -> None:
            def command(
                end: End = None,
                version: Version = None,
                live: Live = False,
                form: As = None,
                output: To = None,
                **own: object,
            ) -> None:
                file_format = _format_of(form, output, formats)
                with configured() as settings, open_client(settings) as client, saving(output) as target:
                    client.always_ask(version=version, live=live or None)
                    answer = report(Request(client, end, version, file_format), **own)
                    if isinstance(answer, Export):
                        client.download(answer.path, target, format=file_format, **answer.query)
                    else:
                        write_report(answer.with_basis(), file_format, target)

            _request, *own = inspect.signature(report).parameters.values()
            *shared, _own = inspect.signature(command).parameters.values()
            options = [*own, *(each for each in shared if each.name not in without)]
            command.__signature__ = inspect.Signature(options)  # type: ignore[attr-defined]
            self.command()(wraps(report)(command))

        return declare


def _format_of(form: Format | None, output: Path | None, allowed: Sequence[str]) -> str:
    """As given, or else by the output's extension, or else the first allowed."""
    chosen = form or (_BY_EXTENSION.get(output.suffix.lower()) if output else allowed[0])
    if chosen is None or chosen not in allowed:
        hint = "--format" if form else "--output"
        raise typer.BadParameter(f"this report comes as {', '.join(allowed)}", param_hint=hint)
    if chosen in ("xlsx", "zip") and not output and sys.stdout.isatty():
        raise typer.BadParameter(
            f"{chosen} cannot be shown in a terminal; name a file", param_hint="--output"
        )
    return str(chosen)
