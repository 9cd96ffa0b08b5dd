"""The long part of `oborotka verify`: a file against the bucket, and a company's books against its rows.

Each check stands alone, so that several processes can share them.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol
from uuid import UUID

from domain.closes.ports import UnitOfWork
from domain.directory.model import Directory
from domain.documents.files import MAPPED, RECOGNIZED, Job
from domain.documents.jobs.results import read_result
from domain.documents.mapping import map_result, relinked
from domain.documents.model import Document
from domain.documents.object_keys import UPLOADS
from domain.documents.ports.objects import ObjectStore
from domain.kernel.errors import Refused
from domain.kernel.findings import Wording
from domain.operations.invariants.books import check_books
from domain.operations.invariants.content import ROWS_EDITED, check_documents, check_rows
from domain.operations.invariants.evidence import FileRecord, Violation
from domain.operations.ports import FileRows, Inspection

UPLOAD_MISSING = Wording(
    "UPLOAD_MISSING", "The uploaded file «{key}» is not in the storage.", "Файла «{key}» нет в хранилище."
)


class Stores(Protocol):
    """Those of the process that does the work."""

    @property
    def inspection(self) -> Inspection: ...

    def uow(self) -> UnitOfWork: ...

    def snapshot(self) -> UnitOfWork: ...

    async def objects(self) -> ObjectStore: ...


@dataclass
class Checked:
    entity_id: UUID | None = None
    violations: list[Violation] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)


async def check_stored_books(entity_id: UUID, stores: Stores) -> Checked:
    async with stores.snapshot() as uow:
        return Checked(entity_id, await check_books(uow, entity_id))


async def check_file(file_id: UUID, stores: Stores) -> Checked:
    rows, objects = await stores.inspection.rows(file_id), await stores.objects()
    if rows is None or (file := rows.file_record.file) is None:
        return Checked()
    checked = Checked(file.legal_entity_id)
    if file.status in MAPPED:
        async with stores.uow() as uow:
            directory = await uow.directory.snapshot()
        checked.counts = _counts(rows, directory)
        try:
            checked.violations += await _against_the_results(rows, directory, objects)
        except Refused as refusal:
            checked.violations.append(Violation(refusal.finding, file_id))
    return Checked() if checked.violations and await _is_deleted(file_id, stores) else checked


async def missing_uploads(uploads: Mapping[tuple[str, int], UUID], stores: Stores) -> list[Violation]:
    """`uploads` has each file's id under its key and size. Listing them all costs less than asking for each."""
    objects, unlisted = await stores.objects(), dict(uploads)
    async for listed in objects.under(UPLOADS):
        unlisted.pop((listed.key, listed.size), None)
    return [
        Violation(UPLOAD_MISSING(key=key), file_id)
        for (key, _), file_id in unlisted.items()
        if await objects.labels(key) is None and not await _is_deleted(file_id, stores)
    ]


async def _is_deleted(file_id: UUID, stores: Stores) -> bool:
    """A file that was deleted meanwhile may have lost its objects rightly."""
    latest = await stores.inspection.file_record(file_id)
    return not (latest and latest.file)


def _counts(rows: FileRows, directory: Directory) -> Counter[str]:
    documents = rows.file_record.documents
    counts = Counter(documents=len(documents), rows=sum(map(len, rows.entries.values())))
    for document in documents:
        if not (document.signed_for or document.is_set_aside):
            linked, _ = relinked(document, rows.entries[document.id], directory)
            counts["behind"] += linked != document
    return counts


async def _against_the_results(rows: FileRows, directory: Directory, objects: ObjectStore) -> list[Violation]:
    record = rows.file_record
    file, current = record.file, record.current_job
    if file is None or current is None:
        return []
    violations = [
        Violation(ROWS_EDITED(details="is_modified"), file.id, each) for each in rows.marked_modified
    ]
    mapped: dict[UUID, dict[UUID, Document]] = {}
    rules = {document.id: document.rules_version for document in record.documents}
    for job in _sources(record, current):
        result = map_result(await read_result(objects, job), file, job, directory, rules)
        mapped[job.id] = {document.id: document for document, _ in result.documents}
        fresh = {document.id: entries for document, entries in result.documents}
        for document in record.documents:
            if document.recognition_job_id == job.id:
                stored, due = rows.entries[document.id], fresh.get(document.id, [])
                if finding := check_rows(document, stored, due, digest_is_of_these=job is current):
                    violations.append(Violation(finding, file.id, document.id))
    return [*violations, *check_documents(record, mapped.pop(current.id), list(mapped.values()))]


def _sources(record: FileRecord, current: Job) -> list[Job]:
    """The jobs whose results the file's documents may stem from."""
    of_rows = {document.recognition_job_id for document in record.documents}
    # Recognitions with equal rows renew a header until it is confirmed, and leave no note of which did.
    of_any = any(d.is_frozen and d.recognition_job_id != current.id for d in record.documents)
    return [
        job
        for job in record.jobs.values()
        if job is current
        or job.id in of_rows
        or (of_any and job.status in RECOGNIZED and job.ordinal < current.ordinal)
    ]
