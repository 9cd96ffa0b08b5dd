"""Server-sent events."""

from collections.abc import AsyncIterator
from contextlib import aclosing

from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from fastapi.security.utils import get_authorization_scheme_param

from api.backend import Given
from domain.ports.reports import Signal
from domain.reports.cards import FileEvent
from domain.reports.live import watch

router = APIRouter(tags=["events"])

_EVENT_STREAM = "text/event-stream"


@router.get("/events", response_class=StreamingResponse, responses={200: {"content": {_EVENT_STREAM: {}}}})
async def stream_events(request: Request, backend: Given) -> Response:
    """`outcome` says that something final happened to a file: `{file_id, legal_entity_id, event, status, occurred_at}`.

    `resync` comes first, and again whenever outcomes may have been missed: read afresh what you show.
    A comment is sent when nothing happens. The stream ends when the token is revoked or the server stops.
    """
    _, token = get_authorization_scheme_param(request.headers.get("authorization"))

    async def frames() -> AsyncIterator[str]:
        async with aclosing(watch(backend.live, backend.uow, backend.books, token)) as events:
            async for event in events:
                yield _frame(event)

    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    return StreamingResponse(frames(), media_type=_EVENT_STREAM, headers=headers)


def _frame(event: FileEvent | Signal) -> str:
    if isinstance(event, FileEvent):
        return f"event: outcome\ndata: {event.model_dump_json()}\n\n"
    return "event: resync\ndata: {}\n\n" if event is Signal.RESYNC else ": heartbeat\n\n"
