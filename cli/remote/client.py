"""The REST API, as the commands call it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import IO, Any
from uuid import UUID

import httpx

from domain.model.cards import EntityCard, FileCard, Page
from domain.model.errors import NotFound, Outage, Refused
from domain.model.findings import Finding
from domain.usecases.upload import Receipt
from infra.settings import BadSetting, Settings, reveal

_READ_PATIENCE_SECONDS = 10


class Client:
    """Every method raises Refused with the API's reason, or Outage."""

    def __init__(self, http: httpx.Client) -> None:
        self._http = http

    def entities(self) -> list[EntityCard]:
        entities: list[EntityCard] = []
        while True:
            page = Page[EntityCard].model_validate(
                self.get("/legal-entities", limit=2000, offset=len(entities))
            )
            entities += page.items
            if len(entities) >= page.total or not page.items:
                return entities

    def file(self, file_id: UUID) -> FileCard:
        return FileCard.model_validate(self.get(f"/files/{file_id}"))

    def upload(
        self, entity_id: UUID, name: str, content: IO[bytes] | bytes, period_end: date | None = None
    ) -> Receipt:
        data = {"period_end": period_end.isoformat()} if period_end else {}
        response = self._send(
            "POST", f"/legal-entities/{entity_id}/files", files={"files": (name, content)}, data=data
        )
        if response.status_code == 422 and "rejected" in response.json()["detail"]:
            return Receipt.model_validate(response.json()["detail"])
        return Receipt.model_validate(_body(response))

    def get(self, path: str, **query: Any) -> Any:
        """Reading is safe to repeat, so it rides out a short outage."""
        deadline = time.monotonic() + _READ_PATIENCE_SECONDS
        while True:
            try:
                return _body(self._send("GET", path, params=query))
            except Outage:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.5)

    def post(self, path: str, body: object = None) -> Any:
        return _body(self._send("POST", path, json=body))

    def _send(self, method: str, path: str, **options: Any) -> httpx.Response:
        try:
            return self._http.request(method, path, **options)
        except httpx.TransportError as error:
            raise Outage(f"The API at {self._http.base_url} does not answer: {error}") from error


def _body(response: httpx.Response) -> Any:
    if not response.headers.get("content-type", "").startswith("application/json"):
        raise Outage(f"{response.url} answered {response.status_code}, and not as Oborotka does.")
    if response.is_success:
        return response.json()
    finding = Finding.model_validate(response.json()["detail"])
    if response.status_code == 401:
        raise BadSetting("token", "the API does not accept it")
    if response.is_server_error:
        raise Outage(finding.message)
    raise (NotFound if response.status_code == 404 else Refused)(finding)


@contextmanager
def open_client(settings: Settings) -> Iterator[Client]:
    for name in ("url", "token"):
        if getattr(settings, name) is None:
            raise BadSetting(name, "is not set. For the local stack: set -a; . DATA_DIR/env; set +a")
    headers = {"Authorization": f"Bearer {reveal(settings.token)}"}
    with httpx.Client(base_url=str(settings.url), headers=headers, timeout=120) as http:
        yield Client(http)
