"""`oborotka dlq`."""

from typing import Annotated
from uuid import UUID

import typer

from cli.commands.options import AsJson
from cli.runtime.terminal import run_wired

dlq = typer.Typer(help="Messages that no agent could process.", no_args_is_help=True)

Letters = Annotated[list[UUID] | None, typer.Argument(metavar="[ID]...", help="From `dlq list`.")]
Everything = Annotated[bool, typer.Option("--all", help="Every letter on the list.")]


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
