"""`oborotka verify`."""

from typing import Annotated

import typer

from cli.commands.options import LONGEST, AsJson
from cli.runtime.terminal import run_wired


def verify(
    entity: Annotated[str | None, typer.Option(metavar="INN", help="Only this entity's files.")] = None,
    rows: Annotated[bool, typer.Option(help="Compare every stored row with its result in S3.")] = True,
    stuck_after: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=int(LONGEST.total_seconds()),
            metavar="SECONDS",
            help="How long a file may stand still outside a queue. By default three times the watchdog's silence.",
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Check that nothing is lost, doubled, altered or stuck. Exit 1 if anything is. Safe beside live traffic."""
    from cli.maintenance.verify import verify_installation

    sound = run_wired(lambda wiring: verify_installation(wiring, entity, rows, stuck_after, as_json))
    raise typer.Exit(0 if sound else 1)
