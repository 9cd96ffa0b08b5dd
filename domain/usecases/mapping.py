"""A recognition result becomes rows: for the first time, or again under today's rules and directory."""

import asyncio
import logging
from dataclasses import replace
from uuid import UUID

from domain.model.changes import MappingReport
from domain.model.directory import Directory
from domain.model.errors import Outage, Refused
from domain.model.files import RECOGNIZED, UNFINISHED, Job, JobStatus, StoredFile
from domain.model.findings import Finding, Wording
from domain.model.mapping import MappedResult, map_result
from domain.model.messages import RecognitionReport
from domain.ports.objects import ObjectStore
from domain.ports.records import UnitOfWork
from domain.usecases.crash_loop import announce_mapping
from domain.usecases.results import read_result
from domain.usecases.revision import Revision, revise
from domain.usecases.slots import store_family
from domain.usecases.statuses import lock_job, move_job, record_report

MAPPING_ATTEMPTS = 3

MAPPING_FAILED = Wording(
    "MAPPING_FAILED",
    "The recognised rows could not be stored ({error}). The worker's log has the details.",
    "Не удалось сохранить распознанные строки ({error}). Подробности в журнале обработчика.",
)

# Below this, handing the work to a thread costs more than it frees the loop.
_THREAD_FROM_BYTES = 1 << 20
_logger = logging.getLogger(__name__)


async def map_report(uow: UnitOfWork, objects: ObjectStore, report: RecognitionReport) -> None:
    """The mapper's part in a parser's word. If it raises, call it again: it counts its own attempts."""
    if report.status == "processing":
        return
    job = await record_report(uow, report)
    if job is None or job.status not in RECOGNIZED:
        return
    try:
        await map_job(uow, objects, job)
    except Refused as refusal:
        await _fail(uow, job, refusal.finding)
    except Outage:
        raise
    except Exception as error:
        _logger.exception("mapping failed")
        if not await _fail(uow, job, MAPPING_FAILED(error=type(error).__name__), may_pass=True):
            raise


async def map_job(uow: UnitOfWork, objects: ObjectStore, job: Job) -> None:
    """Unless its file is gone or has moved on to another job. Raises Refused if the result cannot be mapped."""
    async with uow:
        file = await uow.files.get(job.stored_file_id)
        directory = await uow.directory.snapshot()
    if file and file.listens_to(job.id):
        await map_file(uow, objects, file, job, directory)


async def map_file(
    uow: UnitOfWork,
    objects: ObjectStore,
    file: StoredFile,
    job: Job,
    directory: Directory,
    *,
    dry_run: bool = False,
    compare_rows: bool = False,
) -> MappingReport:
    """One transaction, which writes nothing that is already so. Raises Refused if the result cannot be mapped.

    `compare_rows` reads the stored entries back instead of trusting their digest.
    """
    result = await _map(uow, await read_result(objects, job), file, job, directory)

    async with uow:
        locked = await lock_job(uow, file.id, job.id)
        if locked is None or locked[1].status not in RECOGNIZED:
            return MappingReport(file.id)
        file, job = locked
        first_time = file.status in UNFINISHED
        if first_time:
            # Before the slots are locked, so that a large file does not hold up its entity.
            for document, entries in result.documents:
                await uow.documents.add(document)
                await uow.documents.add_entries(document.id, entries)
        before = await uow.documents.lock_family(file, {document.series for document, _ in result.documents})
        file = replace(before.files[file.id], current_recognition_job_id=job.id)
        if file.next_recognition_job_id == job.id:
            file = replace(file, next_recognition_job_id=None)
        revision = await revise(uow, before, file, result.documents, compare_rows)
        warned = replace(job, warnings=result.warnings, mapping_warnings=result.mapping_warnings)
        if not dry_run and (revision.has_news or warned != job):
            await uow.jobs.save(warned, was=job)
            await _store(uow, revision, file.id, "MAPPED" if first_time else "REMAPPED")
            if await uow.directory.hold_version() != directory.version:
                # Whoever edited the directory meanwhile could not see these rows to have them re-mapped.
                await uow.outbox.put(job.report())
            await uow.commit()
    return MappingReport(file.id, revision.changes)


async def _map(
    uow: UnitOfWork, result_json: bytes, file: StoredFile, job: Job, directory: Directory
) -> MappedResult:
    await announce_mapping(uow, job, len(result_json))
    if len(result_json) < _THREAD_FROM_BYTES:
        return map_result(result_json, file, job, directory)
    return await asyncio.to_thread(map_result, result_json, file, job, directory)


async def _store(uow: UnitOfWork, revision: Revision, file_id: UUID, event: str) -> None:
    await store_family(uow, revision.before, revision.after, cause=file_id)
    for document_id, entries in revision.rewrites.items():
        await uow.documents.remove_entries(document_id)
        await uow.documents.add_entries(document_id, entries)
    if revision.has_news:
        documents = revision.after.of_file(file_id)
        await uow.outbox.put(revision.after.files[file_id].outcome(event, uow.now(), documents=documents))


async def _fail(uow: UnitOfWork, failed: Job, error: Finding, *, may_pass: bool = False) -> bool:
    """Record the failure and say whether the matter is closed. A file that was mapped stays as it is."""
    async with uow:
        locked = await lock_job(uow, failed.stored_file_id, failed.id)
        if locked is None or locked[1].status not in RECOGNIZED:
            return True
        file, job = locked
        closed = not may_pass
        if file.status in UNFINISHED or file.next_recognition_job_id == job.id:
            moved = replace(job, mapping_attempts=job.mapping_attempts + 1)
            closed = closed or moved.mapping_attempts >= MAPPING_ATTEMPTS
            await move_job(
                uow, file, job, replace(moved, status=JobStatus.ERROR, error=error) if closed else moved
            )
        elif closed:
            await uow.outbox.put(file.outcome("REMAP_FAILED", uow.now(), error))
        await uow.commit()
    return closed
