"""How a command starts and ends: settings in, and a plain message and exit code out."""

import json
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn, TypeVar

import typer
from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from domain.kernel.errors import Outage, Refused

if TYPE_CHECKING:
    from rich.progress import Progress

    from cli.runtime.wiring import Wiring
    from infra.settings import Settings

T = TypeVar("T")


def fail(message: str, code: int = 1) -> NoReturn:
    typer.echo(printable(message), err=True)
    raise typer.Exit(code)


def printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    return "".join(char if char.isprintable() or char in "\n\u00a0" else "\ufffd" for char in text)


def say(text: str) -> None:
    # `print`, so that a progress bar on the same terminal stays below the text.
    print(printable(text), flush=True)


def say_json(value: object) -> None:
    """One line of ASCII, whatever the text in it."""
    print(json.dumps(to_jsonable_python(value)), flush=True)


def progress_bar() -> "Progress":
    """On stderr, which leaves stdout to the results."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    return Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        redirect_stdout=Console().is_terminal,
    )


@contextmanager
def failing_if_refused() -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        fail(f"{refusal.finding.code}: {refusal}")


@contextmanager
def configured() -> Iterator["Settings"]:
    """Exit 2 names a wrong setting; exit 1 is a refusal or an outage."""
    from infra.settings import BadSetting, Settings, blanked, unknown_variables

    problems = unknown_variables()
    try:
        settings = Settings()
    except ValidationError as error:
        problems += [BadSetting(str(each["loc"][0]), each["msg"]) for each in error.errors()]
    except BadSetting as problem:
        problems.append(problem)
    if problems:
        fail("\n".join(map(str, problems)), 2)
    try:
        with failing_if_refused():
            yield settings
    except BadSetting as error:
        fail(blanked(str(error), settings.secrets()), 2)
    except Outage as outage:
        fail(blanked(f"A service is unavailable. {outage}", settings.secrets()))


def run_wired(work: Callable[["Wiring"], Awaitable[T]], *, check_schema: bool = True) -> T:
    """Run `work` against the services that the settings name."""
    import uvloop

    from cli.runtime.startup import check_database_url
    from cli.runtime.wiring import Wiring
    from infra.logs import configure_logging

    async def main(settings: "Settings") -> T:
        async with Wiring(settings) as wiring:
            await check_database_url(wiring)
            if check_schema:
                await wiring.check_database()
            return await work(wiring)

    with configured() as settings:
        configure_logging(settings)
        return uvloop.run(main(settings))
