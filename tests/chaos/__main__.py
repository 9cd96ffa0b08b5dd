"""`python -m tests.chaos`: the long run."""

import asyncio
import logging
from pathlib import Path
from random import Random
from typing import Annotated

import typer

from tests.chaos.faults import schedule
from tests.chaos.run import Options, breakable_services, run_chaos
from tests.chaos.worker import SAFEGUARDS


def main(
    seed: int = 1,
    files: Annotated[int, typer.Option(min=1)] = 1000,
    faults: Annotated[int, typer.Option(min=1)] = 50,
    brokers: Annotated[int, typer.Option(min=1, help="With 3, leaders are killed too.")] = 1,
    without: Annotated[str | None, typer.Option(help=f"Switch off: {', '.join(SAFEGUARDS)}.")] = None,
    logs: Annotated[Path | None, typer.Option(help="Keep the logs of all processes here.")] = None,
):
    """Send files through a local stack while breaking it. Exit 1 if any promise was broken."""
    if without and without not in SAFEGUARDS:
        raise typer.BadParameter(f"there are {', '.join(SAFEGUARDS)}", param_hint="--without")
    # The harness's own clients would report every refused connection.
    logging.disable(logging.ERROR)
    options = Options(seed, files, schedule(Random(seed), faults, brokers), without, logs)
    with breakable_services(brokers) as services:
        result = asyncio.run(run_chaos(services, options, say=typer.echo))
    for name, figure in {**result.figures, "violations": len(result.violations)}.items():
        typer.echo(f"{name}: {figure}")
    for violation in result.violations:
        typer.echo(violation)
    raise typer.Exit(1 if result.violations else 0)


typer.run(main)
