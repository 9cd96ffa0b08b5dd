"""`oborotka demo`."""

from typing import Annotated

import typer

from cli.running import configured


def demo(
    wait: Annotated[float, typer.Option(min=0, help="How many seconds to wait for the outcomes.")] = 300,
) -> None:
    """Load an invented group with a few planted faults. Running it again adds only what is absent."""
    from cli.client import open_client
    from cli.demo.loading import load_demo

    with configured() as settings, open_client(settings) as client:
        loaded = load_demo(client, wait)
    raise typer.Exit(0 if loaded else 1)
