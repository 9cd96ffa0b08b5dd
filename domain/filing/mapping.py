"""Recognition results become rows: for the first time, or again under today's rules and directory.

Several results can share one transaction, whose statements cost more than the rows of a small file.
"""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import NamedTuple
from uuid import UUID

from domain.books.ports import UnitOfWork
from domain.books.rows_in_hand import keep_rows
from domain.directory.model import Directory
from domain.documents.audit import relinking
from domain.documents.files import RECOGNIZED, UNFINISHED, Job, StoredFile
from domain.documents.jobs.crash_loop import announce_mapping
from domain.documents.jobs.statuses import live_jobs
from domain.documents.mapping import MappedResult, map_result
from domain.documents.messages import RecognitionReport
from domain.documents.model import MappedDocument
from domain.documents.remap_report import MappingReport
from domain.documents.rows import AnyRow
from domain.filing.revision import Revision, revise, rules_to_keep
from domain.filing.slots import store_related
from domain.kernel.cache import Cache

# Below this, handing the work to a thread costs more than it frees the loop.
_THREAD_FROM_BYTES = 1 << 20

ReadResult = Callable[[Job], Awaitable[bytes | None]]
"""None leaves the job out."""


class _Fresh(NamedTuple):
    """A result that is mapped and not yet stored, with the job that it was read for."""

    report: RecognitionReport
    job: Job
    result: MappedResult
    division: str | None


class _Locked(NamedTuple):
    """A file under its lock, with its job as it is stored and as it will be."""

    file: StoredFile
    stored_job: Job
    job: Job
    documents: list[MappedDocument]


async def map_results(
    uow: UnitOfWork,
    read: ReadResult,
    reports: Sequence[RecognitionReport],
    *,
    wait: bool = True,
    dry_run: bool = False,
    compare_rows: bool = False,
    keep_rows_in: Cache | None = None,
) -> dict[UUID, MappingReport]:
    """Store the results in one transaction, writing only what differs. Raises Refused if one cannot be mapped.

    Answers by the id of each job that it has mapped, with the changes in that company. It leaves out a job that
    is stale or has no result and, without `wait`, a company whose slots are locked. `compare_rows` reads the
    stored rows back, instead of trusting their digest. `keep_rows_in` holds the rows for the books.
    """
    directory, fresh = await _read_and_map(uow, read, reports, keep_rows_in)
    if not fresh:
        return {}
    async with uow:
        companies = await _lock_files(uow, fresh)
        if not wait:
            free = await uow.documents.try_lock_slots(companies)
            companies = {entity_id: own for entity_id, own in companies.items() if entity_id in free}
        revisions = [
            (own, await _revise(uow, own, directory, wait, compare_rows)) for own in companies.values()
        ]
        if not dry_run:
            await _store(uow, revisions, directory)
            await uow.commit()
    answers = {}
    for own, revision in revisions:
        for file, _, job, _ in own:
            answers[job.id] = MappingReport(file.id, revision.changes, has_news=revision.has_news_of(file.id))
    return answers


async def _read_and_map(
    uow: UnitOfWork, read: ReadResult, reports: Sequence[RecognitionReport], keep_rows_in: Cache | None
) -> tuple[Directory, list[_Fresh]]:
    """Outside any transaction. Of two reports on one file it takes the first."""
    async with uow:
        directory = await uow.directory.snapshot()
        live = await live_jobs(uow, reports)
    due: dict[UUID, tuple[RecognitionReport, StoredFile, Job]] = {}
    for report, file, stored_job in live:
        job = stored_job.after(report, uow.now())
        if job.status in RECOGNIZED:
            due.setdefault(file.id, (report, file, job))

    contents = await asyncio.gather(*(read(job) for _, _, job in due.values()))
    fresh = []
    for (report, file, job), content in zip(due.values(), contents, strict=True):
        if content is None:
            continue
        await announce_mapping(uow, job, len(content))
        rules = await rules_to_keep(uow, file, job, raise_rules=not report.is_relinking)
        if len(content) < _THREAD_FROM_BYTES:
            # Between two files the loop hands the parsers their next ones.
            await asyncio.sleep(0)
            result = map_result(content, file, job, directory, rules)
        else:
            result = await asyncio.to_thread(map_result, content, file, job, directory, rules)
        if keep_rows_in is not None:
            for document in result.documents:
                keep_rows(keep_rows_in, document)
        fresh.append(_Fresh(report, job, result, file.division))
    return directory, fresh


async def _lock_files(uow: UnitOfWork, fresh: list[_Fresh]) -> dict[UUID, list[_Locked]]:
    """By company, those whose jobs still have the results that were read."""
    by_job = {each.job.id: each for each in fresh}
    await uow.files.lock(*(each.report.file_id for each in fresh))
    companies = defaultdict(list)
    for report, file, stored_job in await live_jobs(uow, [each.report for each in fresh]):
        _, read, result, division = by_job[stored_job.id]
        job = stored_job.after(report, uow.now())
        if (job.status, job.result_key) == (read.status, read.result_key):
            job = replace(job, warnings=result.warnings, mapping_warnings=result.mapping_warnings)
            companies[file.legal_entity_id].append(_Locked(file, stored_job, job, result.documents))
            if division != file.division:
                # It was corrected while the result was being mapped.
                await uow.outbox.put(job.report(bulk=False))
    return companies


async def _revise(
    uow: UnitOfWork, own: list[_Locked], directory: Directory, may_be_large: bool, compare_rows: bool
) -> Revision:
    """Of one company's files, under the lock on its slots."""
    series: set[str] = set()
    for each in own:
        series.update(document.series for document, _ in each.documents)
        if may_be_large and each.file.status in UNFINISHED:
            # Before the slots are locked, so that a large file does not hold up its company.
            await uow.documents.add(*(document for document, _ in each.documents))
            await uow.documents.add_entries({document.id: rows for document, rows in each.documents})
    before = await uow.documents.lock_related(*(each.file for each in own), series=series)
    mapped = [(before.files[each.file.id].mapped_by(each.job), each.documents) for each in own]
    return await revise(uow, before, mapped, directory, compare_rows)


async def _store(
    uow: UnitOfWork, revisions: list[tuple[list[_Locked], Revision]], directory: Directory
) -> None:
    rows: dict[UUID, list[AnyRow]] = {}
    jobs, outcomes = [], []
    for own, revision in revisions:
        before, after = revision.before, revision.after
        await store_related(uow, before, after, *(each.file.id for each in own))
        for document_id in revision.rewrites.keys() & before.documents.keys():
            await uow.documents.remove_entries(document_id)
        rows.update(revision.rewrites)
        for document_id, names in revision.relinks.items():
            was, document = before.documents[document_id], after.documents[document_id]
            await uow.audit.record(
                relinking(after.files[was.stored_file_id], was, document, names, uow.now())
            )
        for file, stored_job, job, _ in own:
            jobs.append((job, stored_job))
            if revision.has_news_of(file.id):
                event = "MAPPED" if file.status in UNFINISHED else "REMAPPED"
                outcomes.append(
                    after.files[file.id].outcome(event, uow.now(), documents=after.of_file(file.id))
                )
    await uow.documents.add_entries(rows)
    await uow.jobs.save_all(jobs)
    await uow.outbox.put(*outcomes)
    if outcomes and await uow.directory.hold_version() != directory.version:
        # Whoever edited the directory meanwhile could not see these rows to have them re-mapped.
        await uow.outbox.put(*(job.report() for job, _ in jobs))
