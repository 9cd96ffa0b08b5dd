"""`oborotka report`: prints or saves each report and export, through the REST API."""

import typer

from cli.remote.reports import books, cards, closes, group

report = typer.Typer(help="Print or save a report or an export.", no_args_is_help=True)
for part in (books, group, cards, closes):
    report.add_typer(part.commands)
