"""The `oborotka` command. Each command imports what it needs when it runs, so that all start fast."""

import typer

from cli.commands import directory, ingest, operations, processes, replay, users
from cli.commands.contracts import contracts
from cli.commands.parse import parse
from cli.commands.up import up
from cli.demo import demo
from cli.generator.command import generate
from cli.runtime.collector import collect_seldom

app = typer.Typer(
    help="Checked, versioned rows in Postgres from the 1C trial balances (ОСВ) of a group of companies.",
    callback=collect_seldom,
    no_args_is_help=True,
    add_completion=False,
    # Rich's tracebacks can print local variables, and with them secrets.
    pretty_exceptions_enable=False,
)

app.command(rich_help_panel="Everyday")(up)
app.command(rich_help_panel="Everyday")(ingest.ingest)
app.command(rich_help_panel="Everyday")(parse)
app.command(rich_help_panel="Everyday")(generate)
app.command(rich_help_panel="Everyday")(demo)
app.add_typer(directory.entities, name="entities", rich_help_panel="Directory")
app.add_typer(directory.chart, name="chart", rich_help_panel="Directory")
app.add_typer(users.app, name="users", rich_help_panel="Directory")
app.command(rich_help_panel="Production")(processes.api)
app.command(rich_help_panel="Production")(processes.worker)
app.command(rich_help_panel="Production")(processes.migrate)
app.command(rich_help_panel="Production")(contracts)
app.command(rich_help_panel="Operations")(replay.replay)
app.add_typer(operations.app)
