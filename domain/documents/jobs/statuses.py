"""Changing a job's status, and with it the status of its file."""

from collections.abc import Sequence
from dataclasses import replace
from uuid import UUID

from domain.documents.audit import FileState
from domain.documents.files import AWAITING_PARSER, FileStatus, Job, StoredFile
from domain.documents.messages import RecognitionReport
from domain.documents.ports.records import UnitOfWork
from domain.documents.uploads.admission import refuse_duplicate
from domain.kernel.access import Role, User, found
from domain.kernel.audit import Action, deed
from domain.kernel.errors import Conflict
from domain.kernel.findings import Wording

NOT_FAILED = Wording(
    "FILE_NOT_IN_ERROR",
    "Only a file in ERROR can be retried; this one is {status}.",
    "Повторить можно только файл со статусом ERROR; у этого статус {status}.",
)
_RETRIED = Wording(
    Action.FILE_RETRY,
    "Retried «{file}» after {error}.",
    "Повторная обработка файла «{file}» после ошибки {error}.",
)


async def lock_job(uow: UnitOfWork, file_id: UUID, job_id: UUID) -> tuple[StoredFile, Job] | None:
    """The file and the job, under the file's lock. None if the file is gone or the job is stale."""
    await uow.files.lock(file_id)
    pair = (await uow.files.with_jobs([job_id])).get(job_id)
    return pair if pair and pair[0].id == file_id and pair[0].listens_to(job_id) else None


async def live_jobs(
    uow: UnitOfWork, reports: Sequence[RecognitionReport]
) -> list[tuple[RecognitionReport, StoredFile, Job]]:
    """Each report with its file and job. One is left out if its file is gone, or its job is stale or another's."""
    stored = await uow.files.with_jobs([report.job_id for report in reports])
    live = []
    for report in reports:
        file, job = stored.get(report.job_id, (None, None))
        if file and job and file.id == report.file_id and file.listens_to(job.id):
            live.append((report, file, job))
    return live


async def move_jobs(uow: UnitOfWork, *moves: tuple[StoredFile, Job, Job]) -> None:
    """Each is a locked file, its job and the job's new state. The file follows, and a failure is an outcome."""
    await uow.jobs.save_all([(moved, job) for _, job, moved in moves])
    await uow.files.save_all([(file.following(moved), file) for file, _, moved in moves])
    for file, _, moved in moves:
        if moved.error:
            followed = file.following(moved)
            event = "FAILED" if followed.status is FileStatus.ERROR else "REMAP_FAILED"
            await uow.outbox.put(followed.outcome(event, uow.now(), moved.error))


async def update_statuses(
    uow: UnitOfWork, reports: Sequence[RecognitionReport], *, wait: bool = True
) -> list[bool | None]:
    """Record parsers' reports on their jobs, in one transaction. Says of each whether it has changed its job.

    None is for one that it has left out: a second on one file or, without `wait`, one whose file is locked.
    """
    file_ids = {report.file_id for report in reports}
    answers: dict[RecognitionReport, bool | None] = {}
    moves = []
    async with uow:
        if wait:
            await uow.files.lock(*file_ids)
        locked = file_ids if wait else await uow.files.try_lock(file_ids)
        for report, file, job in await live_jobs(uow, list(dict.fromkeys(reports))):
            if job.status in AWAITING_PARSER:
                answers[report] = None
                if file.id in locked:
                    locked.remove(file.id)
                    moves.append((file, job, job.after(report, uow.now())))
                    answers[report] = True
        await move_jobs(uow, *moves)
        await uow.commit()
    return [answers.get(report, False) for report in reports]


async def start_job(uow: UnitOfWork, file: StoredFile, bucket: str) -> Job:
    """Request a further recognition of a locked file. The caller points the file at it."""
    job = file.new_job(await uow.jobs.last_ordinal(file.id) + 1, uow.now())
    await uow.jobs.add(job)
    await uow.outbox.put(file.request(job, bucket))
    return job


async def retry_file(uow: UnitOfWork, user: User, file_id: UUID, bucket: str) -> None:
    """Start a new job for a failed file. Raises NotFound, Forbidden or Conflict."""
    async with uow:
        found(await uow.files.get(file_id, visible_to=user))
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
        await uow.files.save_all([(retried, file)])
        await uow.audit.record(
            deed(
                _RETRIED(file=file.name, error=file.error_code),
                user,
                uow.now(),
                file.id,
                legal_entity_id=file.legal_entity_id,
                before=FileState.of(file),
                after=FileState.of(retried),
            )
        )
        await uow.commit()
