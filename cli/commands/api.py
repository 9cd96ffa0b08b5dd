"""`oborotka api`."""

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
