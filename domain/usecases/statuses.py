"""A job moves, and its file follows."""

from dataclasses import replace
from uuid import UUID

from domain.model.access import Role, User, found
from domain.model.audit import Action, AuditRecord, FileState
from domain.model.errors import Conflict
from domain.model.files import AWAITING_PARSER, FileStatus, Job, StoredFile
from domain.model.findings import Wording
from domain.model.messages import RecognitionReport
from domain.ports.records import UnitOfWork
from domain.usecases.admission import refuse_duplicate

NOT_FAILED = Wording(
    "FILE_NOT_IN_ERROR",
    "Only a file in ERROR can be retried; this one is {status}.",
    "Повторить можно только файл со статусом ERROR; у этого статус {status}.",
)


async def lock_job(uow: UnitOfWork, file_id: UUID, job_id: UUID) -> tuple[StoredFile, Job] | None:
    """The file and the job, under the file's lock. None if the file is gone or the job is stale."""
    await uow.files.lock(file_id)
    pair = await uow.files.with_job(file_id, job_id)
    return pair if pair and pair[0].listens_to(job_id) else None


async def move_job(uow: UnitOfWork, file: StoredFile, job: Job, moved: Job) -> StoredFile:
    """Store a move of a locked job with all that follows from it."""
    followed = file.following(moved)
    await uow.jobs.save(moved, was=job)
    await uow.files.save(followed, was=file)
    if moved.error:
        event = "FAILED" if followed.status is FileStatus.ERROR else "REMAP_FAILED"
        await uow.outbox.put(followed.outcome(event, uow.now(), moved.error))
    return followed


async def record_report(uow: UnitOfWork, report: RecognitionReport) -> Job | None:
    """Apply a parser's word if it is news, and return the job as it now stands."""
    async with uow:
        # Looking before locking keeps a late message from queueing behind the file's mapping.
        job = await uow.jobs.get(report.job_id)
        if job is None or job.stored_file_id != report.file_id:
            return None
        if job.status not in AWAITING_PARSER:
            return job
        if (locked := await lock_job(uow, report.file_id, report.job_id)) is None:
            return None
        file, job = locked
        moved = job.after(report, uow.now())
        if moved != job:
            await move_job(uow, file, job, moved)
            await uow.commit()
    return moved


async def start_job(uow: UnitOfWork, file: StoredFile, bucket: str) -> Job:
    """Request a further recognition of a locked file. The caller points the file at it."""
    job = file.new_job(await uow.jobs.last_ordinal(file.id) + 1, uow.now())
    await uow.jobs.add(job)
    await uow.outbox.put(file.request(job, bucket))
    return job


async def retry_file(uow: UnitOfWork, user: User | None, file_id: UUID, bucket: str) -> None:
    """Start a new job for a failed file; `user` is None for an operator. Raises NotFound, Forbidden or Conflict."""
    async with uow:
        found(await uow.files.get(file_id, visible_to=user))
        if user:
            user.require(Role.EDITOR)
        await uow.files.lock(file_id)
        file = found(await uow.files.get(file_id))
        if file.status is not FileStatus.ERROR:
            raise Conflict(NOT_FAILED(status=file.status))
        await refuse_duplicate(uow, file)
        job = await start_job(uow, file, bucket)
        retried = replace(
            file,
            current_recognition_job_id=job.id,
            status=FileStatus.UPLOADED,
            error_code=None,
            error_message=None,
        )
        await uow.files.save(retried, was=file)
        await uow.audit.record(
            AuditRecord(
                Action.FILE_RETRY,
                user.id if user else None,
                file.id,
                f"Retried «{file.name}» after {file.error_code}.",
                uow.now(),
                file.legal_entity_id,
                before_value=FileState.of(file),
                after_value=FileState.of(retried),
            )
        )
        await uow.commit()
