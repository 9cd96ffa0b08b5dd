"""Following uploaded files to their outcomes, and printing those."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from uuid import UUID

from cli.remote.client import Client
from cli.runtime.terminal import say
from domain.directory.views import EntityView
from domain.documents.files import UNFINISHED, FileStatus
from domain.documents.result import ACCOUNT_CARD
from domain.documents.uploads.admission import DUPLICATE
from domain.documents.uploads.receipt import DroppedFile
from domain.documents.views import FileView
from domain.kernel.errors import NotFound, Refused

NOT_PLACED, UNCHANGED = "NOT_PLACED", "UNCHANGED"

_FINDINGS_SHOWN = 5
_POLLED_AT_ONCE = 20
_SOUND = ("PROCESSED", "SUPERSEDED", UNCHANGED, DUPLICATE.code)


class Outcomes:
    """Prints one outcome for each file, and counts them."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._names: dict[UUID, str] = {}
        self.counts: Counter[str] = Counter()
        self.pending: deque[tuple[UUID, str]] = deque()

    def know(self, entities: Iterable[EntityView]) -> None:
        self._names |= {entity.id: entity.name for entity in entities}

    def report(self, label: object, outcome: str, text: str) -> None:
        self.counts[outcome] += 1
        say(f"{outcome} {label}: {text}")

    @contextmanager
    def telling_refusal(self, label: object) -> Iterator[None]:
        """A refusal in the block is that file's outcome, and stops no other file."""
        try:
            yield
        except Refused as refusal:
            self.report(label, refusal.finding.code, str(refusal))

    def unreadable(self, error: OSError, file: object = None) -> None:
        self.report(file or error.filename, "UNREADABLE", error.strerror or str(error))

    def sent(self, label: str, answer: DroppedFile, by_header: bool) -> None:
        """A refusal is printed now, and an accepted file when `poll` finds it finished."""
        if answer.file_id:
            self.pending.append((answer.file_id, label))
        elif refusal := answer.refusal:
            unplaced = by_header and answer.legal_entity_id is None
            self.report(label, NOT_PLACED if unplaced else refusal.code, refusal.message)

    def poll(self, *, giving_up: bool = False) -> int:
        """Ask about the next few files, and return how many were finished. An Outage loses none."""
        finished = 0
        for _ in range(min(len(self.pending), _POLLED_AT_ONCE)):
            file_id, label = self.pending[0]
            try:
                file = read_file(self._client, file_id)
            except NotFound:
                self.report(label, "DELETED", "someone deleted it meanwhile")
            else:
                if file.status in UNFINISHED and not giving_up:
                    self.pending.rotate(-1)
                    continue
                owner = self._names.get(file.legal_entity_id, str(file.legal_entity_id))
                self.report(label, file.status, describe(file, owner))
            self.pending.popleft()
            finished += 1
        return finished

    def summary(self) -> str:
        kinds = ", ".join(f"{count} {outcome}" for outcome, count in self.counts.items())
        return f"{self.counts.total()} file(s): {kinds or 'none found'}"

    @property
    def all_in(self) -> bool:
        return bool(self.counts) and all(outcome in _SOUND for outcome in self.counts)


def read_file(client: Client, file_id: UUID) -> FileView:
    return FileView.model_validate(client.get(f"/files/{file_id}"))


def describe(file: FileView, owner: str) -> str:
    if file.status in UNFINISHED:
        return f"still in work as file {file.id}. Is a worker running?"
    if file.status is FileStatus.ERROR:
        return f"{file.error_code}: {file.error_message}"
    lines = [f"{owner}, file {file.id}", *(warning.message for warning in file.job.warnings)]
    for document in file.documents:
        period = (
            f"{document.period_start or '…'} to {document.period_end}" if document.period_end else "no period"
        )
        kind, rows = (
            ("card of account", "postings") if document.document_type == ACCOUNT_CARD else ("account", "rows")
        )
        lines.append(
            f"{document.status} {kind} {document.osv_account_code or 'all'}, {period}, {document.entry_count} {rows}"
        )
        findings = [*document.warnings, *document.checks]
        lines += [f"  {finding.code}: {finding.message}" for finding in findings[:_FINDINGS_SHOWN]]
        if len(findings) > _FINDINGS_SHOWN:
            lines.append(f"  and {len(findings) - _FINDINGS_SHOWN} more")
    return "\n    ".join(lines)
