"""The production commands, against the user's own services."""

from typing import Annotated

import typer

from cli.runtime.terminal import run_wired


def api(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8000,
) -> None:
    """Serve the REST API and the console."""
    from cli.runtime.serving import serve_api

    run_wired(lambda wiring: serve_api(wiring, host, port))


def worker(
    only: Annotated[
        str | None,
        typer.Option(
            metavar="AGENTS",
            help="Comma-separated, of: intake, recognizer, ocr, status, mapper, follow-up, outbox, watchdog.",
        ),
    ] = None,
) -> None:
    """Run the agents. Start as many workers as needed: they share the partitions."""
    from cli.runtime.serving import serve_worker
    from cli.runtime.worker import PARTS

    parts = [part.strip() for part in only.split(",")] if only is not None else list(PARTS)
    if unknown := [part for part in parts if part not in PARTS]:
        raise typer.BadParameter(
            f"no agent «{unknown[0]}»; there are {', '.join(PARTS)}", param_hint="--only"
        )
    run_wired(lambda wiring: serve_worker(wiring, parts))


def migrate(
    down_to: Annotated[
        str | None,
        typer.Option(metavar="REVISION", help="Undo the migrations after this one, and nothing else."),
    ] = None,
) -> None:
    """Bring the database, the standard chart of accounts and the topics up to this release."""
    from cli.maintenance.migrate import install, roll_back

    run_wired(lambda wiring: roll_back(wiring, down_to) if down_to else install(wiring), check_schema=False)
