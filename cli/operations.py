"""The operator's commands."""

import typer

app = typer.Typer()
