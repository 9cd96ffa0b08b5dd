"""Our own parser serves a recognition request: it reads the upload, stores the result and reports it."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID

from domain.documents.files import ATTEMPTS, SET_ASIDE
from domain.documents.jobs.results import COMPRESSED, SHARED_RESULT_BYTES, compressed
from domain.documents.messages import RecognitionReport, RecognitionRequest, explained
from domain.documents.object_keys import is_under, result_prefix, upload_prefix
from domain.documents.ports.log import Log
from domain.documents.ports.objects import ObjectMissing, ObjectStore, ObjectTooLarge
from domain.documents.ports.recognizer import Recognized, Recognizer, RecognizerLanes, TooSlow
from domain.documents.ports.records import UnitOfWork
from domain.documents.ports.turns import Turn
from domain.kernel.cache import Cache
from domain.kernel.errors import Outage, Refused
from domain.kernel.findings import Finding, Wording

UPLOAD_UNREADABLE = Wording(
    "OBJECT_MISSING",
    "The uploaded file is no longer in the storage as it was accepted. Upload it again.",
    "Загруженного файла больше нет в хранилище в принятом виде. Загрузите его снова.",
)
CRASHED = Wording(
    "RECOGNITION_FAILED",
    "The parser failed on this file ({error}). Saving it again as xlsx may help.",
    "При разборе файла произошёл сбой ({error}). Попробуйте пересохранить его в xlsx.",
)

# A larger upload goes straight to the slow lane.
QUICK_LANE_BYTES = 2 << 20
DELETION_CHECK_SECONDS = 1.0
# A file that is recognised sooner is never reported as `processing`.
SILENT_SECONDS = 1.0
_STATUS_LABEL = "status"
_logger = logging.getLogger(__name__)


class _Deleted(Exception):
    """Nobody waits for the result any more."""


async def was_deleted(uow: UnitOfWork, file_id: UUID) -> bool:
    """An unknown file is not a deleted one: after a restore, its request may come before its upload event."""
    with suppress(Outage):
        async with uow:
            verdict = (await uow.files.verdicts([file_id])).get(file_id)
        return verdict is not None and verdict.deleted_at is not None
    return False


@dataclass(frozen=True)
class Parser:
    recognizer: RecognizerLanes
    objects: ObjectStore
    just_written: Cache
    """Spares the mapper of this process fetching a small result back."""
    log: Log
    is_deleted: Callable[[UUID], Awaitable[bool]]
    max_file_bytes: int
    heartbeat_seconds: float

    async def recognize(self, request: RecognitionRequest, turn: Turn) -> bool:
        """Publish the job's result, which is the first one that the bucket was given.

        Returns whether it recognised the file. For one that is deleted meanwhile it publishes nothing.
        """
        key = result_prefix(request.file_id, request.job_id) + f"result.json{COMPRESSED}"
        # Reading a small table again after a rare repeat costs less than asking the bucket before each one.
        is_first = request.pipeline == "table" and request.attempt == 1
        stored = None if is_first else await self._stored_status(key)
        try:
            status = stored or await self._in_its_lane(request, key, turn)
        except Refused as refusal:
            if (stored := await self._stored_status(key)) is None:
                await self._report_error(request, refusal.finding)
                return False
            status = stored
        except _Deleted:
            _logger.info("recognition has stopped, because the file was deleted")
            return False
        await turn.finish_together()
        await self._report(request, status=status, bucket=self.objects.bucket, result_key=key)
        return not stored

    async def give_up(self, request: RecognitionRequest, reason: str) -> None:
        await self._report_error(request, SET_ASIDE(reason=reason))

    async def _stored_status(self, key: str) -> str | None:
        labels = await self.objects.labels(key)
        # Without its label nothing says that the result is beyond doubt.
        return None if labels is None else labels.get(_STATUS_LABEL, "needs_check")

    async def _in_its_lane(self, request: RecognitionRequest, key: str, turn: Turn) -> str:
        """Returns the status of the result that is then at `key`."""
        if not is_under(request.object_key, upload_prefix(request.file_id)):
            raise Refused(UPLOAD_UNREADABLE())
        heartbeat = asyncio.create_task(self._keep_acknowledging(request))
        try:
            with suppress(TooSlow, ObjectTooLarge):
                return await self._read_and_store(self.recognizer, request, key, QUICK_LANE_BYTES, turn)
            if stored := await self._stored_status(key):
                return stored
            turn.leave_place()
            async with self.recognizer.slow_lane() as recognizer:
                if await self.is_deleted(request.file_id):
                    raise _Deleted
                return await self._read_and_store(recognizer, request, key, self.max_file_bytes, turn)
        except (ObjectMissing, ObjectTooLarge):
            raise Refused(UPLOAD_UNREADABLE()) from None
        finally:
            heartbeat.cancel()

    async def _read_and_store(
        self, recognizer: Recognizer, request: RecognitionRequest, key: str, max_bytes: int, turn: Turn
    ) -> str:
        content = await self.objects.get(request.object_key, min(max_bytes, self.max_file_bytes))
        reading = asyncio.create_task(self._read(recognizer, request, content, turn))
        deletion = asyncio.create_task(self._until_deleted(request.file_id))
        try:
            ended, _ = await asyncio.wait([reading, deletion], return_when=asyncio.FIRST_COMPLETED)
        finally:
            reading.cancel()
            deletion.cancel()
            await asyncio.gather(reading, deletion, return_exceptions=True)
        if reading not in ended:
            deletion.result()
            raise _Deleted
        recognized = reading.result()
        status = "needs_check" if recognized.needs_check else "done"
        if await self.objects.put(key, await compressed(recognized.json), {_STATUS_LABEL: status}):
            if (size := len(recognized.json)) <= SHARED_RESULT_BYTES:
                self.just_written.put((request.job_id, self.objects.bucket, key), recognized.json, size)
            return status
        return await self._stored_status(key) or status

    async def _read(
        self, recognizer: Recognizer, request: RecognitionRequest, content: bytes, turn: Turn
    ) -> Recognized:
        spare_attempts = ATTEMPTS[request.pipeline] - request.attempt
        while True:
            try:
                return await recognizer.recognize(content, request.name)
            except (Refused, Outage, TooSlow):
                raise
            except Exception as error:
                if not turn.may_blame():
                    raise
                _logger.exception("recognition crashed")
                if spare_attempts <= 0:
                    raise Refused(CRASHED(error=type(error).__name__)) from error
                spare_attempts -= 1

    async def _until_deleted(self, file_id: UUID) -> None:
        while True:
            await asyncio.sleep(DELETION_CHECK_SECONDS)
            if await self.is_deleted(file_id):
                return

    async def _keep_acknowledging(self, request: RecognitionRequest) -> None:
        await asyncio.sleep(min(SILENT_SECONDS, self.heartbeat_seconds))
        while True:
            with suppress(Outage):
                await self._report(request, status="processing")
            await asyncio.sleep(self.heartbeat_seconds)

    async def _report_error(self, request: RecognitionRequest, error: Finding) -> None:
        place = {"error_sheet": error.sheet, "error_row_number": error.row_number}
        await self._report(request, status="error", **explained(error), **place)

    async def _report(self, request: RecognitionRequest, **fields: object) -> None:
        about = {"file_id": request.file_id, "job_id": request.job_id, "request_id": request.request_id}
        await self.log.publish(RecognitionReport.model_validate({**about, **fields}).envelope())
