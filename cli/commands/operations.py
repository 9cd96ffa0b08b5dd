"""The operator's commands."""

from datetime import timedelta
from typing import Annotated
from uuid import UUID

import typer

from cli.runtime.terminal import run_wired

app = typer.Typer()
dlq = typer.Typer(help="Messages that no agent could process.", no_args_is_help=True)
app.add_typer(dlq, name="dlq", rich_help_panel="Operations")

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, one object a line.")]
Letters = Annotated[list[UUID] | None, typer.Argument(metavar="[ID]...", help="From `dlq list`.")]
Everything = Annotated[bool, typer.Option("--all", help="Every letter on the list.")]

_CENTURY = timedelta(days=36500)


@app.command(rich_help_panel="Operations")
def verify(
    entity: Annotated[str | None, typer.Option(metavar="INN", help="Only this entity's files.")] = None,
    rows: Annotated[bool, typer.Option(help="Compare every stored row with its result in S3.")] = True,
    stuck_after: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=int(_CENTURY.total_seconds()),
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


@app.command(rich_help_panel="Operations")
def status(as_json: AsJson = False) -> None:
    """Show the services, the files and the agents' queues. Exit 1 if a service does not answer."""
    from cli.maintenance.status import show_status

    raise typer.Exit(0 if run_wired(lambda wiring: show_status(wiring, as_json), check_schema=False) else 1)


@app.command(rich_help_panel="Operations")
def purge(
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would go, and remove nothing.")
    ] = False,
    min_age: Annotated[
        int, typer.Option(min=1, max=_CENTURY.days, metavar="DAYS", help="Leave younger objects alone.")
    ] = 7,
) -> None:
    """Remove the expired objects of deleted files, and the leftovers of uploads that never got in."""
    from cli.maintenance.purge import purge_objects

    run_wired(lambda wiring: purge_objects(wiring, timedelta(days=min_age), dry_run))


@dlq.command("list")
def list_letters(ids: Letters = None, as_json: AsJson = False) -> None:
    """Show each letter's reason and original bytes. With ids, or as JSON, the bytes are shown in full."""
    from cli.maintenance.dead_letters import show_letters

    run_wired(lambda wiring: show_letters(wiring, ids or None, as_json))


@dlq.command()
def redrive(ids: Letters = None, everything: Everything = False) -> None:
    """Send the original bytes to their topic again: of these letters, or of all."""
    _resolve(ids, everything or not ids, redrive=True)


@dlq.command()
def discard(ids: Letters = None, everything: Everything = False) -> None:
    """Take letters off the list without sending them."""
    _resolve(ids, everything, redrive=False)


def _resolve(ids: list[UUID] | None, everything: bool, *, redrive: bool) -> None:
    from cli.maintenance.dead_letters import resolve_letters

    if everything == bool(ids):
        raise typer.BadParameter("name the letters, or give --all")
    run_wired(lambda wiring: resolve_letters(wiring, ids or None, redrive=redrive))
