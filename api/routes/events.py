"""Server-sent events."""

from collections.abc import AsyncIterator
from contextlib import aclosing
from functools import partial
from typing import Annotated, Any

from fastapi import Query, Request, Response
from fastapi.responses import StreamingResponse
from fastapi.sse import KEEPALIVE_COMMENT, EventSourceResponse, format_sse_event

from api.backend import Given
from api.routes.router import Router
from domain.documents.live import Event, Subscribers
from domain.documents.news import ChangeEvent, FileEvent
from domain.documents.ports.live import Signal

router = Router(tags=["events"])


def _event(name: str, data: dict[str, Any]) -> dict[str, Any]:
    as_json = {"type": "string", "contentMediaType": "application/json", "contentSchema": data}
    return {
        "type": "object",
        "required": ["event", "data"],
        "properties": {"event": {"const": name}, "data": as_json},
    }


_EVENTS = [
    _event("outcome", FileEvent.model_json_schema()),
    _event("change", ChangeEvent.model_json_schema()),
    _event("resync", {"type": "object"}),
]
# `itemSchema` is how OpenAPI describes each event of a stream. To a generator that lacks it, the body is text.
_BODY = {"schema": {"type": "string"}, "itemSchema": {"oneOf": _EVENTS}}
_STREAM: dict[int | str, dict[str, Any]] = {200: {"content": {EventSourceResponse.media_type: _BODY}}}


# As the response class, EventSourceResponse would document the errors as event streams too.
@router.get("/events", response_class=StreamingResponse, responses=_STREAM)
async def stream_events(
    request: Request,
    backend: Given,
    changes: Annotated[bool, Query(description="Send `change` events too.")] = False,
) -> Response:
    """`outcome` says that something final happened to a file: `{file_id, legal_entity_id, event, status, occurred_at}`.

    `change` tells of a new record in the audit log, such as an accepted file, a new company or a confirmation:
    `{action, legal_entity_id, object_id}`.

    `resync` comes first, and again whenever events may have been missed: read afresh what you show.
    A comment is sent when nothing happens. The stream ends with the token or the session, or the server stops.
    """
    check = partial(request.state.credentials.check, backend)
    state = request.app.state
    if not hasattr(state, "audience"):
        state.audience = Subscribers(backend.live, backend.uow)

    async def frames() -> AsyncIterator[bytes]:
        async with aclosing(state.audience.watch(check, changes=changes)) as events:
            async for event in events:
                yield _frame(event)

    return EventSourceResponse(frames(), headers={"Cache-Control": "no-store", "X-Accel-Buffering": "no"})


def _frame(event: Event) -> bytes:
    if isinstance(event, Signal):
        return (
            format_sse_event(event="resync", data_str="{}") if event is Signal.RESYNC else KEEPALIVE_COMMENT
        )
    name = "outcome" if isinstance(event, FileEvent) else "change"
    return format_sse_event(event=name, data_str=event.model_dump_json())
