"""The few routes that `ingest` calls, behind a real `Client`. A file's bytes are the name of its company."""

import re
from uuid import UUID, uuid4

import httpx

from cli.remote.client import Client


class FakeApi:
    def __init__(self):
        self.companies = {"alpha": uuid4()}
        self.received = []
        self.is_down = self.has_no_storage = False
        self.client = Client(
            httpx.Client(base_url="http://127.0.0.1", transport=httpx.MockTransport(self._answer))
        )

    @property
    def names(self):
        return [name for name, _content, _query in self.received]

    def _answer(self, request):
        if self.is_down:
            raise httpx.ConnectError("refused")
        if request.url.path == "/legal-entities":
            items = [
                {"id": str(id), "name": name, "inn": name, "branch": None, "aliases": []}
                for name, id in self.companies.items()
            ]
            return httpx.Response(200, json={"items": items, "total": len(items)})
        if request.url.path == "/files":
            name, content = re.search(
                rb'filename="(.*?)".*?\r\n\r\n(.*)\r\n--', request.read(), re.S
            ).groups()
            return httpx.Response(
                200, json={"items": [self._drop(name.decode(), content, request.url.params)]}
            )
        assert UUID(request.url.path.removeprefix("/files/"))
        return httpx.Response(404, json={"detail": {"code": "NOT_FOUND", "message": "Not found."}})

    def _drop(self, name, content, query):
        if self.has_no_storage:
            return {"name": name, "refusal": {"code": "STORAGE_UNAVAILABLE", "message": "Later."}}
        self.received.append((name, content, dict(query)))
        if owner := self.companies.get(content.decode(errors="replace").split()[0]):
            return {"name": name, "legal_entity_id": str(owner), "file_id": str(uuid4())}
        return {"name": name, "refusal": {"code": "NOT_PLACED", "message": "Whose is it?"}}
