"""`oborotka replay`."""

from datetime import datetime
from typing import Annotated

import typer

from cli.runtime.terminal import run_wired


def _moment(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text).astimezone()
    except (ValueError, OverflowError):
        raise typer.BadParameter("write it as 2026-04-01 or 2026-04-01T09:00:00+03:00") from None


def replay(
    since: Annotated[
        datetime | None,
        typer.Option(
            parser=_moment, metavar="TIME", help="Only results from then on; local time without a zone."
        ),
    ] = None,
    entity: Annotated[str | None, typer.Option(metavar="INN", help="Only this entity's files.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would change, and write nothing.")
    ] = False,
    recognize: Annotated[
        bool,
        typer.Option("--recognize", help="Read the stored uploads again first, and retry the failed ones."),
    ] = False,
    compare_rows: Annotated[
        bool,
        typer.Option(
            "--compare-rows", help="Read every stored row back, to mend rows edited in the database."
        ),
    ] = False,
    processes: Annotated[
        int | None,
        typer.Option(
            min=1, max=32, show_default="one a core, up to 4", help="How many processes share the work."
        ),
    ] = None,
) -> None:
    """Map the stored results again under today's rules and directory. Exit 1 if any file failed."""
    from cli.maintenance.replay import recognize_files, remap_files

    if recognize and compare_rows:
        raise typer.BadParameter("run it apart from --recognize", param_hint="--compare-rows")
    if recognize:
        sound = run_wired(lambda wiring: recognize_files(wiring, since, entity, dry_run))
    else:
        sound = run_wired(lambda wiring: remap_files(wiring, since, entity, dry_run, compare_rows, processes))
    raise typer.Exit(0 if sound else 1)
