"""Every error is `{"detail": {"code", "message"}}`."""

import errno
import logging
from http import HTTPStatus
from uuid import UUID

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from api.validation import FieldProblem, field_problem
from domain.closes.blockers import Blocked, Blocker
from domain.documents.uploads.admission import Duplicate
from domain.documents.uploads.upload import Rejected
from domain.filing.review import Replaced
from domain.kernel.errors import Conflict, Forbidden, NotFound, Outage, Refused, Unauthenticated
from domain.kernel.findings import Finding, Wording, joined

INVALID = Wording("VALIDATION_ERROR", "{problem}", "Неверный запрос. {problem}")
_OF_FIELD = Wording("", "«{field.label}»: {field.message}", "«{field.label}»: {field.message_ru}")
UNAVAILABLE = Wording(
    "SERVICE_UNAVAILABLE",
    "A service that this needs is unavailable. Try again shortly.",
    "Нужная служба недоступна. Повторите попытку позже.",
)
DISK_FULL = Wording(
    "DISK_FULL",
    "The server's disk is full, so nothing can be saved. Tell the administrator; reading still works.",
    "Диск сервера заполнен, сохранить ничего нельзя. Сообщите администратору; просмотр по-прежнему доступен.",
)
INTERNAL = Wording(
    "INTERNAL_ERROR",
    "Something went wrong on our side; it is in the log.",
    "Внутренняя ошибка; она записана в журнал.",
)

_FIELDS_IN_MESSAGE = 5
_FIELDS_LISTED = 100
_logger = logging.getLogger(__name__)


class TooLarge(Refused):
    """The request is past a stated limit."""


class Unconfigured(Refused):
    """The operator has not set up what this needs."""


class Busy(Refused):
    """The server has no room for this now. Unlike other refusals, it is worth repeating after a pause."""


class NoneAccepted(Refused):
    def __init__(self, finding: Finding, rejected: list[Rejected]) -> None:
        super().__init__(finding)
        self.rejected = rejected


class Problem(BaseModel):
    code: str
    message: str
    message_ru: str | None = None
    row_number: int | None = Field(default=None, description="Of a table or a list that is refused.")
    file_id: UUID | None = Field(default=None, description="With `DUPLICATE_FILE` or `DOCUMENT_REPLACED`.")
    document_id: UUID | None = Field(
        default=None, description="With `DOCUMENT_REPLACED`: the newest version."
    )
    blockers: list[Blocker] | None = Field(
        default=None, description="With `CLOSE_BLOCKED`: what stands in the way."
    )
    rejected: list[Rejected] | None = Field(default=None, description="With `NO_FILE_ACCEPTED`.")
    fields: list[FieldProblem] | None = Field(default=None, description="With `VALIDATION_ERROR`.")


class ErrorBody(BaseModel):
    detail: Problem


_STATUSES = {
    Unauthenticated: 401,
    Forbidden: 403,
    NotFound: 404,
    Conflict: 409,
    TooLarge: 413,
    Unconfigured: 503,
    Busy: 503,
}
ERROR_STATUSES = sorted({400, 422, *_STATUSES.values()})


def error_response(error: Exception) -> JSONResponse:
    status, finding = _explain(error)
    problem = Problem(
        **finding.model_dump(),
        file_id=error.file_id if isinstance(error, Duplicate | Replaced) else None,
        document_id=error.document_id if isinstance(error, Replaced) else None,
        blockers=error.blockers if isinstance(error, Blocked) else None,
        rejected=error.rejected if isinstance(error, NoneAccepted) else None,
        fields=_fields(error) if isinstance(error, RequestValidationError) else None,
    )
    headers = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "5"}}.get(status)
    body = ErrorBody(detail=problem).model_dump(mode="json", exclude_none=True)
    return JSONResponse(body, status, error.headers if isinstance(error, HTTPException) else headers)


def _fields(error: RequestValidationError) -> list[FieldProblem]:
    return [field_problem(each) for each in error.errors()[:_FIELDS_LISTED]]


def _explain(error: Exception) -> tuple[int, Finding]:
    if _is_disk_full(error):
        _logger.warning("a request met a full disk: %s", error)
        return 503, DISK_FULL()
    match error:
        case Refused():
            return next(
                (code for kind, code in _STATUSES.items() if isinstance(error, kind)), 422
            ), error.finding
        case RequestValidationError():
            named = [_OF_FIELD(field=each) for each in _fields(error)[:_FIELDS_IN_MESSAGE]]
            return 422, INVALID(problem=joined(named, " "))
        case HTTPException(__cause__=Refused() as cause):
            # FastAPI wraps whatever goes wrong while it reads a body.
            return _explain(cause)
        case HTTPException():
            return error.status_code, Finding(
                code=HTTPStatus(error.status_code).name, message=str(error.detail)
            )
        case Outage():
            _logger.warning("a request met an outage: %s", error)
            return 503, UNAVAILABLE()
    return 500, INTERNAL()


def _is_disk_full(error: BaseException | None) -> bool:
    """Ours, where uploads are spooled, or that of Postgres."""
    while error is not None:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            return True
        if getattr(error, "sqlstate", None) == "53100":
            return True
        error = error.__cause__
    return False


def install(app: FastAPI) -> None:
    async def respond(_request: Request, error: Exception) -> JSONResponse:
        return error_response(error)

    for kind in (Refused, Outage, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, respond)
