"""The first line of each file's trail in the log, written from the receipt that its sender gets."""

import logging
from http import HTTPStatus

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from api.metrics import operation_of
from api.routes.uploads import upload_files
from domain.usecases.upload import Receipt

_logger = logging.getLogger(__name__)


class UploadLog:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_receipt = False

        async def send_logged(message: Message) -> None:
            nonlocal is_receipt
            if message["type"] == "http.response.start":
                accepted = message["status"] == HTTPStatus.ACCEPTED
                is_receipt = accepted and operation_of(scope) == upload_files.__name__
            elif is_receipt:
                for file in Receipt.model_validate_json(message["body"]).accepted:
                    about = {"file_id": str(file.file_id), "stage": "upload"}
                    _logger.info("accepted «%s»", file.name, extra=about)
            await send(message)

        await self._app(scope, receive, send_logged)
