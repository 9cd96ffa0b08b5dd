"""The mapper's work on a parser's report: where its result is mapped, and what follows if that fails."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from uuid import UUID

from domain.books.ports import UnitOfWork
from domain.documents.files import RECOGNIZED, SET_ASIDE, Job, JobStatus
from domain.documents.jobs.results import SHARED_RESULT_BYTES, ResultTooLarge, read_result
from domain.documents.jobs.statuses import lock_job, move_jobs, update_statuses
from domain.documents.messages import RecognitionReport
from domain.documents.ports.objects import ObjectStore
from domain.documents.ports.turns import Turn
from domain.documents.remap_report import MappingReport
from domain.filing.mapping import map_results
from domain.kernel.cache import Cache
from domain.kernel.errors import Outage, Refused
from domain.kernel.findings import Finding, Wording

MAPPING_ATTEMPTS = 3
# About 9,000 rows. Parsing more would hold up the other agents of the process noticeably.
SMALL_RESULT_BYTES = 4 << 20
# How long a batch waits for one result.
_FETCH_SECONDS = 2

MAPPING_FAILED = Wording(
    "MAPPING_FAILED",
    "The recognised rows could not be stored ({error}). The worker's log has the details.",
    "Не удалось сохранить распознанные строки ({error}). Подробности в журнале обработчика.",
)
REMAP_FAILED = Wording(
    "REMAP_FAILED",
    "The file could not be mapped again, so its rows may not follow today's directory and rules. {why}",
    "Файл не удалось загрузить повторно, поэтому его строки могут не соответствовать справочнику и правилам. {why}",
)

_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Mapper:
    uow: Callable[[], UnitOfWork]
    objects: ObjectStore
    just_written: Cache
    """Has the results of this process's `Parser`, and takes the rows for its books."""
    map_large: Callable[[RecognitionReport], Awaitable[dict[UUID, MappingReport]]]
    """Does what `map_results` does, somewhere that bounds its memory. It may wait long for its turn."""

    async def map_batch(self, reports: Sequence[RecognitionReport]) -> list[bool | None]:
        """For each report, whether it has stored anything, or None if it must go to `map_alone`."""
        mapped = await map_results(
            self.uow(), self._read_for_batch, reports, wait=False, keep_rows_in=self.just_written
        )
        return [mapped[each.job_id].has_news if each.job_id in mapped else None for each in reports]

    async def map_alone(self, report: RecognitionReport, turn: Turn) -> bool:
        """Whether it has stored anything. If it raises, call it again: it fails a new file at the third attempt."""
        # First, so that neither the file's status nor the count of its attempts depends on the mapping.
        await update_statuses(self.uow(), [report])
        try:
            mapped = await self._map_here_or_apart(report, turn)
        except Refused as refusal:
            await self._fail(report, refusal.finding)
            return False
        except Outage:
            raise
        except Exception as error:
            failure = MAPPING_FAILED(error=type(error).__name__)
            if not (turn.may_blame() and await self._fail(report, failure, may_pass=True)):
                raise
            _logger.exception("mapping failed for the last time")
            return False
        return any(each.has_news for each in mapped.values())

    async def give_up(self, report: RecognitionReport, reason: str) -> None:
        await self._fail(report, SET_ASIDE(reason=reason))

    async def _read_for_batch(self, job: Job) -> bytes | None:
        content: bytes | None = self.just_written.take((job.id, job.result_bucket, job.result_key))
        try:
            async with asyncio.timeout(_FETCH_SECONDS):
                return content or await read_result(self.objects, job, SHARED_RESULT_BYTES)
        except (Refused, Outage, TimeoutError):
            return None

    async def _map_here_or_apart(self, report: RecognitionReport, turn: Turn) -> dict[UUID, MappingReport]:
        with suppress(ResultTooLarge):
            read = partial(read_result, self.objects, max_bytes=SMALL_RESULT_BYTES)
            return await map_results(self.uow(), read, [report])
        # Bulk work keeps its place, so that a live file waits behind one of its results at most.
        if not report.bulk:
            turn.leave_place()
        return await self.map_large(report)

    async def _fail(self, report: RecognitionReport, error: Finding, *, may_pass: bool = False) -> bool:
        """Record a failed attempt, and say whether it was the last. A file that was mapped before keeps its rows."""
        async with self.uow() as uow:
            locked = await lock_job(uow, report.file_id, report.job_id)
            if locked is None or locked[1].status not in RECOGNIZED:
                return True
            file, job = locked
            is_last = not may_pass
            if file.awaits_mapping_of(job.id):
                moved = replace(job, mapping_attempts=job.mapping_attempts + 1)
                is_last = is_last or moved.mapping_attempts >= MAPPING_ATTEMPTS
                if is_last:
                    moved = replace(moved, status=JobStatus.ERROR, error=error)
                await move_jobs(uow, (file, job, moved))
            elif is_last:
                # The next mapping that succeeds writes the warnings anew.
                others = [each for each in job.mapping_warnings if each.code != REMAP_FAILED.code]
                await uow.jobs.save_all(
                    [(replace(job, mapping_warnings=[*others, REMAP_FAILED(why=error)]), job)]
                )
                await uow.outbox.put(file.outcome("REMAP_FAILED", uow.now(), error))
            await uow.commit()
        return is_last
