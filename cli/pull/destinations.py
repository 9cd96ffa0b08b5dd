"""Where proved workbooks go: through the ordinary upload, or into a folder."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol
from uuid import UUID

from rich.progress import Progress

from cli.pull.workbook import ReportFile
from cli.remote.client import Client
from cli.remote.outcomes import UNCHANGED, Outcomes
from cli.remote.uploads import wait_for_outcomes
from cli.runtime.terminal import say
from domain.chasing.views import ListedReport
from domain.directory.model import LegalEntity
from domain.documents.divisions import WHOLE_COMPANY
from domain.documents.files import UNFINISHED, FileStatus
from domain.documents.views import FileView


class Pulled(NamedTuple):
    report: ListedReport
    workbook: ReportFile


class Destination(Protocol):
    def put(self, entity: LegalEntity, pulled: Sequence[Pulled]) -> None:
        """Leaves out what is there already."""

    def settle(self) -> bool:
        """Waits for what was put, and returns whether that may have changed what the companies owe."""

    def finish(self) -> bool:
        """Prints the outcome, and returns whether all of it is in place."""


class Upload:
    def __init__(self, client: Client, source: str, bar: Progress, wait: float) -> None:
        self._client, self._source, self._bar, self._wait = client, source, bar, wait
        self._outcomes = Outcomes(client)
        self._outcomes.know(client.entities())
        self._names: dict[UUID, set[str]] = {}

    def put(self, entity: LegalEntity, pulled: Sequence[Pulled]) -> None:
        there = self._files(entity.id)
        workbooks = {each.workbook.name: each.workbook for each in pulled}
        new = {name: each.content(self._source) for name, each in workbooks.items() if name not in there}
        self._names.setdefault(entity.id, set()).update(workbooks)
        for report, workbook in pulled:
            if workbook.name in new:
                division = report.division or (WHOLE_COMPANY if entity.divisions else None)
                query = {"legal_entity_id": entity.id, "period_end": report.period_end, "division": division}
                answer = self._client.drop(workbook.name, new[workbook.name], **query)
                self._outcomes.sent(workbook.name, answer, by_header=False)
            elif there[workbook.name].status in UNFINISHED:
                self._outcomes.pending.append((there[workbook.name].id, workbook.name))
            else:
                self._outcomes.counts[UNCHANGED] += 1

    def settle(self) -> bool:
        was_waited_for = bool(self._outcomes.pending)
        if was_waited_for:
            wait_for_outcomes(self._outcomes, self._bar, self._wait)
        return was_waited_for

    def finish(self) -> bool:
        all_count = True
        for entity_id, names in self._names.items():
            for name, file in self._files(entity_id).items():
                if name in names and (why := _why_it_does_not_count(file)):
                    say(f"NOT_COUNTED {name}: {why}")
                    all_count = False
        say(self._outcomes.summary())
        return all_count and (self._outcomes.all_in or not self._outcomes.counts)

    def _files(self, entity_id: UUID) -> Mapping[str, FileView]:
        """By name, without those that failed or were replaced."""
        files = map(
            FileView.model_validate, self._client.whole(f"/legal-entities/{entity_id}/files")["items"]
        )
        return {file.name: file for file in files if file.status is not FileStatus.ERROR}


def _why_it_does_not_count(file: FileView) -> str | None:
    for document in file.documents:
        if document.withdrawn_at:
            return "Someone has withdrawn it, and 1C still has the same figures. Restore it to make it count."
        # One that repeats a signed period's figures leaves nothing to decide.
        if document.is_waiting and not (document.held_for and document.would_change == []):
            return " ".join(warning.message for warning in document.warnings)
    return None


class Folder:
    """`put` raises OSError."""

    def __init__(self, folder: Path, source: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._source = folder, source
        self._saved = self._unchanged = 0

    def put(self, entity: LegalEntity, pulled: Sequence[Pulled]) -> None:
        workbooks = {each.workbook.name: each.workbook for each in pulled}
        there = [file.name for file in self._folder.iterdir()]
        new = {name: each.content(self._source) for name, each in workbooks.items() if name not in there}
        for name, content in new.items():
            # Under a name that a watching `ingest` leaves alone.
            unfinished = self._folder / f"{name}.part"
            unfinished.write_bytes(content)
            say(f"SAVED {unfinished.replace(self._folder / name)}")
        for name in there:
            if name not in workbooks and any(each.is_version(name) for each in workbooks.values()):
                (self._folder / name).unlink()
        self._saved += len(new)
        self._unchanged += len(workbooks) - len(new)

    def settle(self) -> bool:
        return False

    def finish(self) -> bool:
        say(f"{self._saved} file(s) saved in {self._folder}, {self._unchanged} unchanged. Nothing was sent.")
        return True
