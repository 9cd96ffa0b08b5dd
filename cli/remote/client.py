"""The REST API, as the commands call it."""

import ssl
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import IO, Any
from uuid import uuid4

import httpx
import truststore

from domain.directory.views import UNKNOWN_ENTITY, EntityView
from domain.documents.uploads.receipt import DroppedFile, DropReceipt
from domain.kernel.errors import NotFound, Outage, Refused
from domain.kernel.findings import Finding, Wording
from infra.settings import BadSetting, Settings, reveal

PROXY_REFUSED_SIZE = Wording(
    "REQUEST_TOO_LARGE",
    "A proxy in front of the API refuses a request of this size.",
    "Прокси-сервер перед API не принимает запрос такого размера.",
)

_OUTAGE_PATIENCE_SECONDS = 10
_BUSY_PATIENCE_SECONDS = 300
_PAUSE_SECONDS = 0.5
# The API may read a whole scan to learn whose it is, or sign for a thousand companies.
_WORK_SECONDS = 900
_PAGE = 2000


class Client:
    """Every method raises Refused with the API's reason, or Outage.

    Each waits its turn at a busy API, and rides out a short outage: a POST is repeated under its `Idempotency-Key`.
    """

    def __init__(self, http: httpx.Client) -> None:
        self._http = http
        # Kept between calls, so that a long outage is waited for once, not once for each file.
        self._outage_waited = 0.0

    def entities(self) -> list[EntityView]:
        return [EntityView.model_validate(item) for item in self.whole("/legal-entities")["items"]]

    def drop(self, name: str, content: IO[bytes] | bytes, **query: Any) -> DroppedFile:
        """Upload one file that is no archive. `query` is that of `POST /files`."""
        files = {"files": (name.encode(errors="replace").decode(), content)}
        response = self._send("POST", "/files", params=_given(**query), files=files, timeout=_WORK_SECONDS)
        return DropReceipt.model_validate(_body(response)).items[0]

    def always_ask(self, **query: Any) -> None:
        """Every later request has these parameters too."""
        self._http.params = httpx.QueryParams(_given(**query))

    def get(self, path: str, **query: Any) -> Any:
        return _body(self._send("GET", path, params=_given(**query)))

    def whole(self, path: str, **query: Any) -> Any:
        """A paged answer with the items of all its pages."""
        answer = page = self.get(path, limit=_PAGE, **query)
        while page["items"] and len(answer["items"]) < page["total"]:
            page = self.get(path, limit=_PAGE, offset=len(answer["items"]), **query)
            answer["items"] += page["items"]
        return answer

    def download(self, path: str, target: IO[bytes], **query: Any) -> None:
        """After an Outage, `target` may hold the start of the file."""
        with closing(self._send("GET", path, stream=True, params=_given(**query))) as response:
            if not response.is_success:
                raise _error(response)
            if response.headers.get("content-type", "").startswith("text/html"):
                raise _not_our_answer(response)
            try:
                target.writelines(response.iter_bytes())
            except httpx.TransportError as error:
                raise Outage(f"The download from {self._http.base_url} broke off: {error}") from error

    def post(self, path: str, body: object = None) -> Any:
        return _body(self._send("POST", path, json=body, timeout=_WORK_SECONDS))

    def patch(self, path: str, body: object) -> Any:
        return _body(self._send("PATCH", path, json=body))

    def _send(self, method: str, path: str, *, stream: bool = False, **options: Any) -> httpx.Response:
        """The first answer that is not worth waiting out."""
        queued = 0.0
        if method == "POST":
            options["headers"] = {"Idempotency-Key": str(uuid4())}
        while True:
            try:
                response = self._http.send(self._http.build_request(method, path, **options), stream=stream)
                if not response.is_success:
                    response.read()
            except httpx.TransportError as error:
                if self._wait_out(_PAUSE_SECONDS):
                    continue
                raise Outage(f"The API at {self._http.base_url} does not answer: {error}") from error
            asked = response.headers.get("retry-after", "")
            pause = max(float(asked) if asked.isdecimal() else 0, _PAUSE_SECONDS)
            if _is_busy(response) and queued + pause <= _BUSY_PATIENCE_SECONDS:
                queued += pause
                time.sleep(pause)
            elif not response.is_server_error:
                self._outage_waited = 0
                return response
            elif not self._wait_out(pause):
                return response

    def _wait_out(self, seconds: float) -> bool:
        """Returns False, without waiting, if the outage would then have lasted too long."""
        if self._outage_waited + seconds > _OUTAGE_PATIENCE_SECONDS:
            return False
        self._outage_waited += seconds
        time.sleep(seconds)
        return True


def _given(**query: Any) -> dict[str, Any]:
    return {name: value for name, value in query.items() if value is not None}


def _is_json(response: httpx.Response) -> bool:
    return bool(response.headers.get("content-type", "").startswith("application/json"))


def _is_busy(response: httpx.Response) -> bool:
    """The request was turned away before anything was done, so any request may be repeated."""
    return response.status_code == 429 or (response.status_code == 503 and '"SERVER_BUSY"' in response.text)


def _body(response: httpx.Response) -> Any:
    if response.is_success and _is_json(response):
        return response.json()
    raise _error(response)


def _error(response: httpx.Response) -> Exception:
    try:
        finding = Finding.model_validate(response.json()["detail"])
    except (ValueError, KeyError, TypeError):
        return Refused(PROXY_REFUSED_SIZE()) if response.status_code == 413 else _not_our_answer(response)
    if response.status_code == 401:
        return BadSetting("token", "the API does not accept it")
    if response.is_server_error or response.status_code == 429:
        return Outage(finding.message)
    return (NotFound if response.status_code == 404 else Refused)(finding)


def _not_our_answer(response: httpx.Response) -> Outage:
    return Outage(f"{response.url} answered {response.status_code}, and not as Oborotka does.")


@contextmanager
def open_client(settings: Settings) -> Iterator[Client]:
    for name in ("url", "token"):
        if getattr(settings, name) is None:
            raise BadSetting(name, "is not set. For the local stack: set -a; . DATA_DIR/env; set +a")
    headers = {"Authorization": f"Bearer {reveal(settings.token)}"}
    with httpx.Client(
        base_url=str(settings.url), headers=headers, timeout=120, verify=trusted_authorities()
    ) as http:
        yield Client(http)


def trusted_authorities() -> ssl.SSLContext:
    """The authorities that the system trusts, as a browser does, and those of `SSL_CERT_FILE` on any system."""
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.set_default_verify_paths()
    return context


def company_by_inn(entities: list[EntityView], inn: str) -> EntityView:
    """Raises Refused."""
    for entity in entities:
        if entity.inn == inn.strip():
            return entity
    raise Refused(UNKNOWN_ENTITY(inn=inn))
