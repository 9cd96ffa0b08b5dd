"""`oborotka ingest`."""

import signal
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from cli.commands.options import DATE_FORMATS, Wait
from cli.runtime.terminal import configured, fail, say

_WATCHING = "Watching a folder"


def ingest(
    paths: Annotated[
        list[Path],
        typer.Argument(exists=True, metavar="PATH...", help="Files, zip archives, or folders of them."),
    ],
    entity: Annotated[
        str | None,
        typer.Option(
            metavar="INN", help="Whose files they are. Without it, each goes to the company in its header."
        ),
    ] = None,
    period_end: Annotated[
        datetime | None,
        typer.Option(formats=DATE_FORMATS, help="The last day that the reports should cover."),
    ] = None,
    division: Annotated[
        str | None,
        typer.Option(help="The division whose books they are of, or * for all of them together."),
    ] = None,
    wait: Wait = 600,
    skip_known: Annotated[
        bool | None,
        typer.Option(
            show_default="for folders and archives",
            help="Leave out a file that the company has sent before, even if a later one has replaced it.",
        ),
    ] = None,
    watch: Annotated[
        bool,
        typer.Option("--watch", help="Keep running, and send each new file.", rich_help_panel=_WATCHING),
    ] = False,
    settle: Annotated[
        float,
        typer.Option(
            min=0,
            metavar="SECONDS",
            help="How long a file must stay unchanged to count as completely written.",
            rich_help_panel=_WATCHING,
        ),
    ] = 5,
    state: Annotated[
        Path | None,
        typer.Option(
            dir_okay=False,
            show_default="sent-files.txt in your settings folder",
            help="Where to remember what was sent.",
            rich_help_panel=_WATCHING,
        ),
    ] = None,
) -> None:
    """Upload files and print each outcome. Exit 1 unless every file is in, now or from before."""
    from cli.remote.client import open_client
    from cli.remote.sent_files import SentFiles
    from cli.remote.uploads import ingest_paths
    from cli.remote.watching import Watcher, keep_watching

    last_day = period_end.date() if period_end else None
    if not watch:
        with configured() as settings, open_client(settings) as client:
            sound = ingest_paths(client, paths, entity, last_day, wait, skip_known, division)
        raise typer.Exit(0 if sound else 1)

    state = state or Path(typer.get_app_dir("oborotka"), "sent-files.txt")
    _check_watching(paths, state, skip_known)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with configured() as settings, open_client(settings) as client:
        try:
            sent = SentFiles(state, entity)
            say(f"Watching {', '.join(map(str, paths))}. Files listed in {state} are not sent again.")
            watcher = Watcher(
                client,
                paths,
                sent,
                inn=entity,
                period_end=last_day,
                division=division,
                settle_seconds=settle,
                wait_seconds=wait,
            )
            keep_watching(watcher)
        except KeyboardInterrupt:
            say("Stopped.")
        except OSError as error:
            fail(str(error))


def _check_watching(folders: list[Path], state: Path, skip_known: bool | None) -> None:
    if skip_known is False:
        raise typer.BadParameter("a watched folder always skips known files", param_hint="--no-skip-known")
    for folder in folders:
        if not folder.is_dir():
            raise typer.BadParameter(f"{folder} is not a folder", param_hint="--watch")
        if state.resolve().is_relative_to(folder.resolve()):
            raise typer.BadParameter(f"{state} is in the watched folder; name another", param_hint="--state")
