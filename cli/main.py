"""The `oborotka` command. Each command imports what it needs when it runs, so that all start fast."""

import io
import sys

import typer

from cli.commands import directory, users
from cli.commands.api import api
from cli.commands.contracts import contracts
from cli.commands.dlq import dlq
from cli.commands.ingest import ingest
from cli.commands.migrate import migrate
from cli.commands.parse import parse
from cli.commands.purge import purge
from cli.commands.replay import replay
from cli.commands.status import status
from cli.commands.up import up
from cli.commands.verify import verify
from cli.commands.worker import worker
from cli.demo import demo
from cli.generator.command import generate
from cli.runtime.collector import collect_seldom
from cli.runtime.terminal import fail

# The others need Unix: uvloop, fork, file locks.
_ON_WINDOWS = ("parse", "ingest", "report", "generate", "demo", "contracts")


def _start(context: typer.Context) -> None:
    collect_seldom()
    if sys.platform == "win32":
        if context.invoked_subcommand not in _ON_WINDOWS:
            fail(f"`oborotka {context.invoked_subcommand}` needs Linux or macOS. On Windows, use WSL.", 2)
        # Redirected to a file, they would be in a code page that may have no Cyrillic.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8")


app = typer.Typer(
    help="Checked, versioned rows in Postgres from the 1C trial balances (ОСВ) of a group of companies.",
    callback=_start,
    no_args_is_help=True,
    add_completion=False,
    # Rich's tracebacks can print local variables, and with them secrets.
    pretty_exceptions_enable=False,
)

for command in (up, ingest, parse, generate, demo):
    app.command(rich_help_panel="Everyday")(command)
app.add_typer(directory.entities, name="entities", rich_help_panel="Directory")
app.add_typer(directory.chart, name="chart", rich_help_panel="Directory")
app.add_typer(users.app, name="users", rich_help_panel="Directory")
for command in (api, worker, migrate, contracts):
    app.command(rich_help_panel="Production")(command)
for command in (replay, verify, status, purge):
    app.command(rich_help_panel="Operations")(command)
app.add_typer(dlq, name="dlq", rich_help_panel="Operations")
