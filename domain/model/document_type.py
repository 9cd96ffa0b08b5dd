"""What a type of document gives to the code that stores, versions, replays and verifies any document."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from uuid import UUID

from domain.model.directory import Directory
from domain.model.documents import Document, MappedDocument
from domain.model.files import Job, StoredFile
from domain.model.findings import Wording
from domain.model.recognition import RecognizedDocument
from domain.model.rows import AnyRow, RowFormat
from domain.osv.entry import ENTRIES

ReadRows = Callable[[Document], Awaitable[list[AnyRow]]]


@dataclass(frozen=True)
class CrossCheck:
    """A check of a document against its company's other documents. It runs again whenever either changes."""

    warning: Wording

    depends_on: Callable[[Document, Document], bool]
    """Whether the second document can bear on the verdict about the first."""

    run: Callable[[Document, Sequence[tuple[Document, StoredFile]], ReadRows], Awaitable[Document]]
    """Given those that count and can bear on it, returns the document with its `cross_check` and `warning`."""


def _as_it_is(document: Document, _series: Iterable[Document]) -> Document:
    return document


@dataclass(frozen=True)
class DocumentType:
    """The rules of one type of document. None of them writes anything."""

    map: Callable[[UUID, int, RecognizedDocument, StoredFile, Job, Directory, int], MappedDocument]
    """From the document's id and position in its file and the sheet, by a version of the rules. Raises Refused."""

    judge_in_series: Callable[[Document, Iterable[Document]], Document] = _as_it_is
    """Applies what the other documents of its series say about an unconfirmed one."""

    rows: RowFormat = ENTRIES
    cross_check: CrossCheck | None = None
