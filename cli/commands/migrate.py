"""`oborotka migrate`."""

from typing import Annotated

import typer

from cli.runtime.terminal import run_wired


def migrate(
    down_to: Annotated[
        str | None,
        typer.Option(metavar="REVISION", help="Undo the migrations after this one, and nothing else."),
    ] = None,
) -> None:
    """Bring the database, the standard chart of accounts and the topics up to this release."""
    from cli.maintenance.migrate import install, roll_back

    run_wired(lambda wiring: roll_back(wiring, down_to) if down_to else install(wiring), check_schema=False)
