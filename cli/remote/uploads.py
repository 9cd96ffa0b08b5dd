"""Uploading files from disk and following them to their outcomes."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from uuid import UUID, uuid4

from cli.remote.client import Client
from cli.runtime.terminal import progress_bar, say
from domain.model.cards import EntityCard, FileCard
from domain.model.directory import Directory, LegalEntity
from domain.model.errors import NotFound, Outage, Refused
from domain.model.files import UNFINISHED, FileStatus
from domain.model.placement import place
from domain.model.recognition import RecognitionResult
from domain.usecases.admission import DUPLICATE
from domain.usecases.intake import UNKNOWN_ENTITY
from recognizer.sandbox import Sandbox, SandboxFailure

_FINDINGS_SHOWN = 5
_POLL_SECONDS = 0.2
_POLLED_AT_ONCE = 20
_SOUND = ("PROCESSED", "SUPERSEDED", DUPLICATE.code)


def ingest_paths(
    client: Client, paths: Sequence[Path], inn: str | None, period_end: date | None, wait: float
) -> bool:
    """Returns whether every file is in, now or from before."""
    files = list(dict.fromkeys(file for path in paths for file in _files_under(path)))
    counts: Counter[str] = Counter()

    def report(path: Path, outcome: str, text: str) -> None:
        counts[outcome] += 1
        say(f"{outcome} {path}: {text}")

    entities = client.entities()
    if inn is None:
        owners = asyncio.run(_owners(files, entities))
    elif owner := next((entity for entity in entities if entity.inn == inn.strip()), None):
        owners = dict.fromkeys(files, owner.id)
    else:
        raise Refused(UNKNOWN_ENTITY(inn=inn))

    names = {entity.id: entity.name for entity in entities}
    pending: dict[UUID, Path] = {}
    with progress_bar() as bar:
        for path in bar.track(files, description="Uploading"):
            if isinstance(entity_id := owners[path], str):
                report(path, "NOT_PLACED", entity_id)
                continue
            try:
                with path.open("rb") as content:
                    name = path.name.encode(errors="replace").decode()
                    receipt = client.upload(entity_id, name, content, period_end)
            except OSError as error:
                report(path, "UNREADABLE", error.strerror or str(error))
                continue
            except (Refused, Outage) as error:
                report(path, "NOT_SENT", str(error))
                continue
            pending.update((accepted.file_id, path) for accepted in receipt.accepted)
            for rejected in receipt.rejected:
                report(path, rejected.code, rejected.message)
        task = bar.add_task("Processing", total=len(pending))
        for file_id, card in _outcomes(client, list(pending), wait):
            if card is None:
                report(pending[file_id], "DELETED", "someone deleted it meanwhile")
            else:
                report(pending[file_id], card.status, _describe(card, names[card.legal_entity_id]))
            bar.advance(task)
    say(
        f"{len(files)} file(s): "
        + (", ".join(f"{count} {outcome}" for outcome, count in counts.items()) or "none found")
    )
    return bool(files) and all(outcome in _SOUND for outcome in counts)


def _files_under(path: Path) -> list[Path]:
    """A folder's files go oldest first, so that of two versions of a report the later one ends current."""
    if not path.is_dir():
        return [path]
    litter = (".", "~$", "Thumbs.db", "desktop.ini", "__MACOSX")
    files = (
        file
        for file in path.rglob("*")
        if file.is_file() and not any(part.startswith(litter) for part in file.relative_to(path).parts)
    )
    return sorted(files, key=lambda file: (file.stat().st_mtime, file))


async def _owners(files: Sequence[Path], entities: Sequence[EntityCard]) -> dict[Path, UUID | str]:
    """Each file's entity, or the reason why its header does not tell."""
    directory = Directory(uuid4(), (LegalEntity(**dict(entity)) for entity in entities), ())
    owners: dict[Path, UUID | str] = {}
    sandbox = Sandbox()
    try:
        with progress_bar() as bar:
            for file in bar.track(files, description="Reading headers"):
                try:
                    recognized = await sandbox.recognize(await asyncio.to_thread(file.read_bytes), file.name)
                    owners[file] = place(RecognitionResult.model_validate_json(recognized.json), directory)
                except (Refused, Outage, SandboxFailure, OSError) as error:
                    owners[file] = str(error)
    finally:
        await sandbox.close()
    return owners


def _outcomes(client: Client, file_ids: list[UUID], wait: float) -> Iterator[tuple[UUID, FileCard | None]]:
    """Cards as they become final. After `wait` seconds without one, the rest as they are."""
    deadline = time.monotonic() + wait
    while file_ids:
        giving_up = time.monotonic() > deadline
        for file_id in file_ids[:_POLLED_AT_ONCE]:
            try:
                card = client.file(file_id)
            except NotFound:
                card = None
            file_ids.remove(file_id)
            if card and card.status in UNFINISHED and not giving_up:
                file_ids.append(file_id)
                continue
            deadline = deadline if giving_up else time.monotonic() + wait
            yield file_id, card
        if file_ids and not giving_up:
            time.sleep(_POLL_SECONDS)


def _describe(card: FileCard, owner: str) -> str:
    if card.status in UNFINISHED:
        return f"still in work as file {card.id}. Is a worker running?"
    if card.status is FileStatus.ERROR:
        return f"{card.error_code}: {card.error_message}"
    lines = [f"{owner}, file {card.id}", *(warning.message for warning in card.job.warnings)]
    for document in card.documents:
        period = (
            f"{document.period_start or '…'} to {document.period_end}" if document.period_end else "no period"
        )
        lines.append(
            f"{document.status} account {document.osv_account_code or 'all'}, {period}, {document.entry_count} rows"
        )
        findings = [*document.warnings, *document.checks]
        lines += [f"  {finding.code}: {finding.message}" for finding in findings[:_FINDINGS_SHOWN]]
        if len(findings) > _FINDINGS_SHOWN:
            lines.append(f"  and {len(findings) - _FINDINGS_SHOWN} more")
    return "\n    ".join(lines)
