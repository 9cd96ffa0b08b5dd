"""`oborotka status`."""

import typer

from cli.commands.options import AsJson
from cli.runtime.terminal import run_wired


def status(as_json: AsJson = False) -> None:
    """Show the services, the files and the agents' queues. Exit 1 if a service does not answer."""
    from cli.maintenance.status import show_status

    raise typer.Exit(0 if run_wired(lambda wiring: show_status(wiring, as_json), check_schema=False) else 1)
