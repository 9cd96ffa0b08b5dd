"""`oborotka up`: the whole system on this machine, without Docker."""

import os
import signal
from pathlib import Path
from typing import Annotated

import typer

from cli.runtime.terminal import failing_if_refused


def up(
    data_dir: Annotated[
        Path | None,
        typer.Option(
            file_okay=False,
            show_default="~/.local/share/oborotka",
            help="Where the data and the logs are kept.",
        ),
    ] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The API's port; 0 takes a free one.")] = 8000,
    demo: Annotated[bool, typer.Option("--demo", help="Load an invented group of companies.")] = False,
) -> None:
    """Run Kafka, Postgres, S3, the workers and the API on loopback until stopped."""
    from cli.stack.system import serve

    if data_dir is None:
        data_dir = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "oborotka"
    # A shell starts its background jobs with SIGINT ignored, so that one is set too.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    try:
        with failing_if_refused():
            serve(data_dir.expanduser(), port, demo=demo)
    except KeyboardInterrupt:
        typer.echo("Stopped.", err=True)
