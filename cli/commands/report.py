"""`oborotka report`: prints or saves each report and export, through the REST API."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Annotated
from uuid import UUID

import typer

from cli.commands.options import DATE_FORMATS
from cli.remote.client import open_client
from cli.remote.reports import books, closes, group
from cli.remote.reports.request import Request
from cli.runtime.terminal import configured

report = typer.Typer(help="Print or save a report or an export.", no_args_is_help=True)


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
AllIndicators = Annotated[
    bool, typer.Option("--all-indicators", help="Add НУ, quantities and other such rows.")
]


@contextmanager
def _asking(end: datetime | None, form: Format | None, output: Path | None) -> Iterator[Request]:
    with configured() as settings, open_client(settings) as client:
        yield Request(client, end, form and form.value, output)


@report.command()
def periods(form: As = None, output: To = None) -> None:
    """The dates for which there are reports."""
    with _asking(None, form, output) as asked:
        asked.show(lambda: books.periods(asked.client))


@report.command()
def trial_balance(
    entity: Annotated[str, typer.Option(metavar="INN", help="The company.")],
    start: Start = None,
    end: End = None,
    form: As = None,
    output: To = None,
) -> None:
    """A company's books, from the start of the quarter unless told, with their findings and sources."""
    with _asking(end, form, output) as asked:
        company, first_day = asked.company(entity), start.date() if start else None
        asked.show(
            lambda: books.trial_balance(asked.client, company, first_day, asked.end),
            f"/legal-entities/{company}/trial-balance/export",
            {"period_start": first_day, "period_end": asked.end},
        )


@report.command()
def completeness(end: End = None, form: As = None, output: To = None) -> None:
    """What each company has sent, and what it owes."""
    with _asking(end, form, output) as asked:
        asked.show(lambda: books.completeness(asked.client, asked.end))


@report.command()
def missing(end: End = None, entity: Entity = None, form: As = None, output: To = None) -> None:
    """The list of reports to chase."""
    with _asking(end, form, output) as asked:
        company = asked.company_if_any(entity)
        asked.show(
            lambda: books.missing(asked.client, asked.end, company),
            "/missing-reports/export",
            {"period_end": asked.end, "entity_id": company},
        )


@report.command()
def pending(entity: Entity = None, form: As = None, output: To = None) -> None:
    """Files that no report counts: in work, failed or waiting."""
    with _asking(None, form, output) as asked:
        asked.show(lambda: books.pending(asked.client, asked.company_if_any(entity)))


@report.command()
def continuity(end: End = None, entity: Entity = None, form: As = None, output: To = None) -> None:
    """Opening balances that are not the previous closing ones, and what could not be compared."""
    with _asking(end, form, output) as asked:
        asked.show(lambda: books.continuity(asked.client, asked.end, asked.company_if_any(entity)))


@report.command()
def unlinked(end: End = None, entity: Entity = None, form: As = None, output: To = None) -> None:
    """Counterparties that are linked to no company of the group."""
    with _asking(end, form, output) as asked:
        asked.show(lambda: books.unlinked(asked.client, asked.end, asked.company_if_any(entity)))


@report.command()
def export(
    start: Start = None,
    end: End = None,
    entity: Entity = None,
    all_indicators: AllIndicators = False,
    form: As = None,
    output: To = None,
) -> None:
    """The period's rows as one flat table, with control totals."""
    with _asking(end, form, output) as asked:
        asked.download(
            "/export",
            period_start=start and start.date(),
            period_end=asked.end,
            entity_id=asked.company_if_any(entity),
            all_indicators=all_indicators,
            allow_empty=False,
        )


@report.command()
def document(id: UUID, all_indicators: AllIndicators = False, form: As = None, output: To = None) -> None:
    """One document's rows as a flat table, with its control total."""
    with _asking(None, form, output) as asked:
        asked.download(f"/documents/{id}/export", all_indicators=all_indicators)


@report.command()
def reconciliation(
    end: End = None,
    entity: Entity = None,
    unresolved: Annotated[
        bool, typer.Option("--unresolved", help="Only the pairs that block sign-off.")
    ] = False,
    version: Version = None,
    form: As = None,
    output: To = None,
) -> None:
    """Each pair of the group's companies: as it stands or, with --version, as it was signed."""
    if version and (entity or unresolved):
        raise typer.BadParameter("a signed reconciliation is given whole", param_hint="--version")
    with _asking(end, form, output) as asked:
        client = asked.client
        if version:
            close = closes.find_close(client, asked.end, version)
            path, title = (
                f"/closes/{close['id']}/reconciliation",
                f"Reconciliation on {closes.close_label(close)}",
            )
            asked.show(lambda: group.reconciliation(client.whole(path), title))
            return
        query = {
            "period_end": asked.end,
            "entity_id": asked.company_if_any(entity),
            "unresolved": unresolved or None,
        }
        asked.show(
            lambda: group.reconciliation(
                client.whole("/reconciliation", **query), f"Reconciliation on {asked.end}"
            ),
            "/reconciliation/export",
            query=query,
        )


@report.command()
def pair(a: Inn, b: Inn, end: End = None, form: As = None, output: To = None) -> None:
    """Two companies' balances by class and by contract, with the warnings and explanations."""
    with _asking(end, form, output) as asked:
        asked.show(lambda: group.pair(asked.client, asked.end, asked.company(a), asked.company(b)))


@report.command()
def consolidation(end: End = None, version: Version = None, form: As = None, output: To = None) -> None:
    """The consolidated trial balance: as it stands or, with --version, as it was signed."""
    with _asking(end, form, output) as asked:
        client = asked.client
        if version:
            close = closes.find_close(client, asked.end, version)
            path, title = (
                f"/closes/{close['id']}/consolidation",
                f"Consolidation on {closes.close_label(close)}",
            )
            asked.show(lambda: group.consolidation(client.get(path), title))
            return
        query = {"period_end": asked.end}
        asked.show(
            lambda: group.consolidation(
                client.get("/consolidation", **query), f"Consolidation on {asked.end}"
            ),
            "/consolidation/export",
            query=query,
            exported=["xlsx"],
        )


@report.command()
def eliminations(end: End = None, form: As = None, output: To = None) -> None:
    """The rows that the consolidation eliminates."""
    with _asking(end, form, output) as asked:
        asked.show(lambda: group.group_lines(asked.client, "eliminations", asked.end))


@report.command()
def unreconciled(end: End = None, form: As = None, output: To = None) -> None:
    """The debts inside the group that stay in the consolidation."""
    with _asking(end, form, output) as asked:
        asked.show(lambda: group.group_lines(asked.client, "unreconciled", asked.end))


@report.command()
def adjustments(end: End = None, form: As = None, output: To = None) -> None:
    """The manual entries of the consolidation."""
    with _asking(end, form, output) as asked:
        asked.show(lambda: group.adjustments(asked.client, asked.end))


@report.command()
def checklist(end: End = None, form: As = None, output: To = None) -> None:
    """The steps of the close, and what still blocks each."""
    with _asking(end, form, output) as asked:
        asked.show(lambda: closes.checklist(asked.client, asked.end))


@report.command("closes")
def list_closes(form: As = None, output: To = None) -> None:
    """The signed periods, with every version."""
    with _asking(None, form, output) as asked:
        asked.show(lambda: closes.closes(asked.client))


@report.command()
def changes(end: End = None, version: Version = None, form: As = None, output: To = None) -> None:
    """What a close changed against its version before."""
    with _asking(end, form, output) as asked:
        asked.show(lambda: closes.changes(asked.client, closes.find_close(asked.client, asked.end, version)))


@report.command()
def pack(end: End = None, version: Version = None, output: To = None) -> None:
    """The auditor's zip of a signed period."""
    with _asking(end, None, output) as asked:
        asked.download(f"/closes/{closes.find_close(asked.client, asked.end, version)['id']}/pack", ["zip"])
