"""Our own parser serves a recognition request. It needs the bucket and the log, not the database."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass

from domain.model.errors import Outage, Refused
from domain.model.files import ATTEMPTS
from domain.model.findings import Wording
from domain.model.messages import RecognitionReport, RecognitionRequest, explained
from domain.model.object_keys import is_under, result_prefix, upload_prefix
from domain.ports.log import Log
from domain.ports.objects import ObjectMissing, ObjectStore, ObjectTooLarge
from domain.ports.recognizer import Recognized, Recognizer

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

_STATUS_LABEL = "status"
_logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Parser:
    recognizer: Recognizer
    objects: ObjectStore
    log: Log
    max_file_bytes: int
    heartbeat_seconds: float

    async def serve(self, request: RecognitionRequest) -> None:
        """Publish the job's result, recognising the file only if the bucket has none yet."""
        key = result_prefix(request.file_id, request.job_id) + "result.json"
        heartbeat = asyncio.create_task(self._keep_acknowledging(request))
        try:
            status = await self._stored_status(key) or await self._recognize(request, key)
            report = _report(request, status=status, bucket=self.objects.bucket, result_key=key)
        except Refused as refusal:
            error = refusal.finding
            place = {"error_sheet": error.sheet, "error_row_number": error.row_number}
            report = _report(request, status="error", **explained(error), **place)
        finally:
            heartbeat.cancel()
        await self.log.publish(report.envelope())

    async def _keep_acknowledging(self, request: RecognitionRequest) -> None:
        while True:
            with suppress(Outage):
                await self.log.publish(_report(request, status="processing").envelope())
            await asyncio.sleep(self.heartbeat_seconds)

    async def _stored_status(self, key: str) -> str | None:
        labels = await self.objects.labels(key)
        # Without its label nothing says that the result is beyond doubt.
        return None if labels is None else labels.get(_STATUS_LABEL, "needs_check")

    async def _recognize(self, request: RecognitionRequest, key: str) -> str:
        if not is_under(request.object_key, upload_prefix(request.file_id)):
            raise Refused(UPLOAD_UNREADABLE())
        try:
            content = await self.objects.get(request.object_key, self.max_file_bytes)
        except (ObjectMissing, ObjectTooLarge):
            raise Refused(UPLOAD_UNREADABLE()) from None
        recognized = await self._attempt(request, content, ATTEMPTS[request.pipeline] - request.attempt)
        status = "needs_check" if recognized.needs_check else "done"
        if await self.objects.put(key, recognized.json, {_STATUS_LABEL: status}):
            return status
        return await self._stored_status(key) or status

    async def _attempt(self, request: RecognitionRequest, content: bytes, spare_attempts: int) -> Recognized:
        try:
            return await self.recognizer.recognize(content, request.name)
        except (Refused, Outage):
            raise
        except Exception as error:
            _logger.exception("recognition crashed")
            if spare_attempts <= 0:
                raise Refused(CRASHED(error=type(error).__name__)) from error
        return await self._attempt(request, content, spare_attempts - 1)


def _report(request: RecognitionRequest, **fields: object) -> RecognitionReport:
    return RecognitionReport.model_validate({"file_id": request.file_id, "job_id": request.job_id, **fields})
