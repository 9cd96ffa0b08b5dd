"""Uploading files, folders and archives once, and waiting for their outcomes."""

import time
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from typing import Any
from uuid import uuid4

from rich.progress import Progress

from cli.remote.client import Client, company_by_inn
from cli.remote.outcomes import Outcomes
from cli.remote.sources import LocalFile, files_under, sources_in
from cli.runtime.terminal import progress_bar, say
from domain.documents.uploads.archives import is_archive
from domain.kernel.errors import Outage, Refused

_POLL_SECONDS = 0.2


def ingest_paths(
    client: Client,
    paths: Sequence[Path],
    inn: str | None,
    period_end: date | None,
    wait: float,
    skip_known: bool | None = None,
    division: str | None = None,
) -> bool:
    """Returns whether every file is in, now or from before."""
    entities, outcomes = client.entities(), Outcomes(client)
    outcomes.know(entities)
    entity_id = company_by_inn(entities, inn).id if inn is not None else None
    files = dict.fromkeys(
        file
        for path in paths
        for file in (files_under(path, outcomes.unreadable) if path.is_dir() else [path])
    )
    named = set(paths)
    query = {"legal_entity_id": entity_id, "period_end": period_end, "division": division, "drop_id": uuid4()}
    with progress_bar() as bar:
        for file in bar.track(list(files), description="Uploading"):
            skip = (file not in named or is_archive(file.name)) if skip_known is None else skip_known
            try:
                with outcomes.telling_refusal(file), file.open("rb") as content:
                    for source in sources_in(file, content):
                        _send(client, source, {**query, "skip_known": skip}, outcomes)
            except OSError as error:
                outcomes.unreadable(error, file)
        wait_for_outcomes(outcomes, bar, wait)
    say(outcomes.summary())
    return outcomes.all_in


def wait_for_outcomes(outcomes: Outcomes, bar: Progress, wait: float) -> None:
    """Gives up when no file has finished for `wait` seconds."""
    task = bar.add_task("Processing", total=len(outcomes.pending))
    deadline = time.monotonic() + wait
    while outcomes.pending:
        giving_up = time.monotonic() > deadline
        finished = outcomes.poll(giving_up=giving_up)
        bar.advance(task, finished)
        if finished and not giving_up:
            deadline = time.monotonic() + wait
        if outcomes.pending and not giving_up:
            time.sleep(_POLL_SECONDS)


def _send(client: Client, source: LocalFile, query: dict[str, Any], outcomes: Outcomes) -> None:
    with outcomes.telling_refusal(source.label), source.open() as content:
        try:
            answer = client.drop(source.name, content, **query)
        except (Refused, Outage) as error:
            outcomes.report(source.label, "NOT_SENT", str(error))
        else:
            outcomes.sent(source.label, answer, by_header=query["legal_entity_id"] is None)
