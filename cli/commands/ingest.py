"""`oborotka ingest`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from cli.runtime.terminal import configured


def ingest(
    paths: Annotated[
        list[Path], typer.Argument(exists=True, metavar="PATH...", help="Files, or folders of them.")
    ],
    entity: Annotated[
        str | None,
        typer.Option(
            metavar="INN", help="Whose files they are. Without it, each goes to the company in its header."
        ),
    ] = None,
    period_end: Annotated[
        datetime | None,
        typer.Option(formats=["%Y-%m-%d", "%d.%m.%Y"], help="The last day that the reports should cover."),
    ] = None,
    wait: Annotated[
        float, typer.Option(min=0, help="Stop waiting after this many seconds without an outcome.")
    ] = 600,
) -> None:
    """Upload files and print each outcome. Exit 1 unless every file is in, now or from before."""
    from cli.remote.client import open_client
    from cli.remote.uploads import ingest_paths

    with configured() as settings, open_client(settings) as client:
        sound = ingest_paths(client, paths, entity, period_end.date() if period_end else None, wait)
    raise typer.Exit(0 if sound else 1)
