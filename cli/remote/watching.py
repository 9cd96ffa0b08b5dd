"""`oborotka ingest DIR --watch`: sends each new file once it is completely written."""

import hashlib
import shutil
import time
import zipfile
from collections.abc import Sequence
from datetime import date
from io import BufferedIOBase
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NoReturn, cast
from uuid import UUID, uuid4

from cli.remote.client import Client, company_by_inn
from cli.remote.outcomes import NOT_PLACED, Outcomes
from cli.remote.sent_files import SentFiles
from cli.remote.sources import LocalFile, files_under, sources_in
from cli.runtime.terminal import say
from domain.directory.views import EntityView
from domain.documents.uploads.admission import DUPLICATE
from domain.documents.uploads.upload import NO_DATABASE, NO_STORAGE
from domain.kernel.errors import Outage

_IDLE_SECONDS = 2
_IDLE_PER_SWEEP = 20
_LONGEST_IDLE_SECONDS = 30
_RETRY_SECONDS = 5
_SOON_SECONDS = 0.5
_BEING_WRITTEN = (".tmp", ".part", ".partial", ".crdownload", ".filepart")
_CHANGED_BACK = (
    "It has changed into a version that was sent before, and is not sent again. "
    "To return to that version, give the file itself to `oborotka ingest`."
)

_Stamp = tuple[int, int]
"""A file's size and the time of its last change."""


class Watcher:
    """Each `sweep` sends what has become ready. It reads no clock, and waits for nothing."""

    def __init__(
        self,
        client: Client,
        folders: Sequence[Path],
        sent: SentFiles,
        *,
        inn: str | None = None,
        period_end: date | None = None,
        division: str | None = None,
        settle_seconds: float = 5,
        wait_seconds: float = 600,
    ) -> None:
        self._client, self._folders, self._sent = client, folders, sent
        self._inn, self._settle_seconds = inn, settle_seconds
        self._wait_seconds, self._last_outcome = wait_seconds, 0.0
        self._query = {"period_end": period_end, "division": division, "skip_known": True}
        self._drop_id = uuid4()
        self._entities: list[EntityView] = []
        self._entity_id: UUID | None = None
        self._settling: dict[Path, tuple[_Stamp, float]] = {}
        self._done: dict[Path, _Stamp] = {}
        self._contents: dict[str, str] = {}
        self._unplaced: set[Path] = set()
        self._troubles: set[str] = set()
        self.outcomes = Outcomes(client)

    def sweep(self, now: float) -> float:
        """Returns within how many seconds to sweep again. Raises Refused for an unknown INN, and BadSetting."""
        troubles: list[str] = []
        try:
            self._read_directory()
            if not self.outcomes.pending:
                self._last_outcome = now
            # An outage holds back the later files too, or an older version might end current.
            for file, stamp in self._ready(now, troubles):
                self._take(file, stamp, troubles)
            giving_up = now - self._last_outcome > self._wait_seconds
            if self.outcomes.poll(giving_up=giving_up) and not giving_up:
                self._last_outcome = now
        except Outage as outage:
            troubles.append(f"WAITING for the API: {outage}")
        # Files that were waiting at the same time are ordered by their dates alone.
        if not self._settling:
            self._drop_id = uuid4()
        # Each trouble is told when it begins, not at every sweep.
        for trouble in troubles:
            if trouble not in self._troubles:
                say(trouble)
        self._troubles = set(troubles)
        if troubles:
            return _RETRY_SECONDS
        return _SOON_SECONDS if self._settling or self.outcomes.pending else _LONGEST_IDLE_SECONDS

    def _read_directory(self) -> None:
        entities = self._client.entities()
        if self._inn is not None:
            self._entity_id = company_by_inn(entities, self._inn).id
        if entities != self._entities:
            # A new company or alias may be the one that an unplaced file names.
            self._done = {file: stamp for file, stamp in self._done.items() if file not in self._unplaced}
            self._entities, self._unplaced = entities, set()
            self.outcomes.know(entities)

    def _ready(self, now: float, troubles: list[str]) -> list[tuple[Path, _Stamp]]:
        """The new and changed files that have stood still for long enough, oldest first."""
        stamps = {
            file: (stat.st_size, stat.st_mtime_ns)
            for folder in self._folders
            for file, stat in files_under(folder, lambda error: troubles.append(_waiting(error))).items()
            if file.suffix.lower() not in _BEING_WRITTEN
        }
        earlier, self._settling = self._settling, {}
        for file, stamp in stamps.items():
            if self._done.get(file) != stamp:
                was, since = earlier.get(file, (stamp, now))
                self._settling[file] = (stamp, since if was == stamp else now)
        return [
            (file, stamp)
            for file, (stamp, since) in self._settling.items()
            if now - since >= self._settle_seconds
        ]

    def _take(self, file: Path, stamp: _Stamp, troubles: list[str]) -> None:
        # A copy, because 1C may write the file anew while it is being sent.
        with TemporaryFile() as copy:
            try:
                with file.open("rb") as content:
                    shutil.copyfileobj(content, copy)
                if ((stat := file.stat()).st_size, stat.st_mtime_ns) != stamp:
                    return
            except OSError as error:
                # On Windows, this is how a file looks while its writer holds it.
                troubles.append(_waiting(error))
                return
            if _is_cut_short(copy):
                say(f"WAITING {file}: it is not completely written, and will be sent when it is.")
            else:
                try:
                    self._send_all(file, copy)
                except Outage as outage:
                    raise Outage(f"{outage} The next to go is {file}.") from outage
        self._done[file] = stamp
        del self._settling[file]

    def _send_all(self, file: Path, content: IO[bytes]) -> None:
        with self.outcomes.telling_refusal(file):
            for source in list(sources_in(file, content)):
                with self.outcomes.telling_refusal(source.label):
                    self._send(file, source)

    def _send(self, file: Path, source: LocalFile) -> None:
        with source.open() as content:
            content.seek(0)
            sha256 = hashlib.file_digest(cast(BufferedIOBase, content), "sha256").hexdigest()
            was, self._contents[source.label] = self._contents.get(source.label, sha256), sha256
            if self._sent.has(sha256, [entity.id for entity in self._entities]):
                if was != sha256:
                    self.outcomes.report(source.label, DUPLICATE.code, _CHANGED_BACK)
                return
            answer = self._client.drop(
                source.name, content, legal_entity_id=self._entity_id, drop_id=self._drop_id, **self._query
            )
        code = answer.refusal.code if answer.refusal else None
        if code in (NO_STORAGE.code, NO_DATABASE.code):
            raise Outage(f"It answers {code}.")
        if answer.legal_entity_id and code in (None, DUPLICATE.code):
            self._sent.add(sha256, answer.legal_entity_id)
        if code == NOT_PLACED:
            self._unplaced.add(file)
        self.outcomes.sent(source.label, answer, by_header=self._entity_id is None)


def _waiting(error: OSError) -> str:
    return f"WAITING {error.filename}: {error.strerror}"


def _is_cut_short(content: IO[bytes]) -> bool:
    """Whether it is empty, or is a workbook or an archive without the index that is written last."""
    content.seek(0)
    head = content.read(4)
    return not head or (head == b"PK\x03\x04" and not zipfile.is_zipfile(content))


def keep_watching(watcher: Watcher) -> NoReturn:
    """By looking, not by the system's events: a network share sends none."""
    while True:
        started = time.monotonic()
        asked = watcher.sweep(started)
        # A large or slow folder is looked through less often.
        idle = max(_IDLE_SECONDS, _IDLE_PER_SWEEP * (time.monotonic() - started))
        time.sleep(min(idle, asked))
