"""`oborotka users`: straight against the database, so that it works before there is any admin."""

from typing import Annotated

import typer

from cli.runtime.terminal import run_wired, say
from domain.model.access import Role

app = typer.Typer(help="Add users, and issue or revoke their tokens.", no_args_is_help=True)


@app.command()
def add(
    email: str,
    role: Role = Role.VIEWER,
    branch: Annotated[
        list[str] | None, typer.Option(help="A branch that the user sees. May be repeated.")
    ] = None,
) -> None:
    """Add a user and print their token, which is shown this once."""
    from domain.usecases.users import create_user

    say(run_wired(lambda wiring: create_user(wiring.uow(), None, email, role, branch or []))[1])


@app.command()
def token(email: str) -> None:
    """Print a new token for the user. Their earlier one stops working."""
    from domain.usecases.users import issue_token

    say(run_wired(lambda wiring: issue_token(wiring.uow(), None, email))[1])


@app.command()
def revoke(email: str) -> None:
    """Revoke the user's token."""
    from domain.usecases.users import revoke_token

    run_wired(lambda wiring: revoke_token(wiring.uow(), None, email))
    say(f"The token of {email} is revoked.")
