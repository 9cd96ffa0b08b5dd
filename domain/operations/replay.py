"""Mapping stored results again."""

import logging
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from uuid import UUID

from domain.books.ports import UnitOfWork
from domain.directory.views import UNKNOWN_ENTITY
from domain.documents.files import MAPPED, FileStatus
from domain.documents.jobs.results import read_result
from domain.documents.messages import RecognitionReport, Topic, Undecodable
from domain.documents.ports.log import Log
from domain.documents.ports.objects import ObjectStore
from domain.documents.remap_report import MappingReport
from domain.filing.mapper import MAPPING_FAILED
from domain.filing.mapping import map_results
from domain.kernel.errors import Outage, Refused

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Selection:
    file_ids: list[UUID]
    # How many of them the results topic has lost, as it would with a time limit on it.
    not_in_log: int
    # The one company that was asked for.
    entity_id: UUID | None = None


async def select_files(
    uow: UnitOfWork,
    log: Log,
    since: datetime | None,
    inn: str | None,
    statuses: tuple[FileStatus, ...] = MAPPED,
) -> Selection:
    """All that Postgres has or, with `since`, those with a result in the log since then.

    Files that are not mapped yet are left to the live mapper. Raises Refused for an unknown INN.
    """
    async with uow:
        entity = await uow.directory.by_inn(inn) if inn else None
        if inn and entity is None:
            raise Refused(UNKNOWN_ENTITY(inn=inn))
        entity_id = entity.id if entity else None
        stored = await uow.files.ids(statuses, entity_id)
    logged: set[UUID] = set()
    async for envelope in log.read(Topic.RESULTS, since):
        with suppress(Undecodable):
            report = RecognitionReport.decode(envelope.value)
            if report.status != "processing":
                logged.add(report.file_id)
    if since is None:
        return Selection(stored, len(set(stored) - logged), entity_id)
    return Selection([file_id for file_id in stored if file_id in logged], 0, entity_id)


async def remap_file(
    uow: UnitOfWork, objects: ObjectStore, file_id: UUID, *, dry_run: bool = False, compare_rows: bool = False
) -> MappingReport:
    """Map the file's current result again, by today's rules. A failure is in the report, and changes nothing."""
    async with uow:
        file = await uow.files.get(file_id)
        job = await uow.jobs.get(file.current_recognition_job_id) if file and file.status in MAPPED else None
    if job is None:
        return MappingReport(file_id)
    # As the parser sent it, so that a replay is what the mapper does when it reads its topic again.
    report = job.report(bulk=False, keep_rules=False)
    try:
        mapped = await map_results(
            uow, partial(read_result, objects), [report], dry_run=dry_run, compare_rows=compare_rows
        )
        return mapped.get(job.id, MappingReport(file_id))
    except Refused as refusal:
        return MappingReport(file_id, failure=refusal.finding)
    except Outage:
        raise
    except Exception as error:
        _logger.exception("re-mapping failed", extra={"file_id": str(file_id)})
        return MappingReport(file_id, failure=MAPPING_FAILED(error=type(error).__name__))
