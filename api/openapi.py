"""What the OpenAPI document says of every route alike, so that no route can forget it."""

from http import HTTPStatus
from typing import Any

from fastapi import FastAPI

from api import idempotency
from api.errors import ERROR_STATUSES

_KEY = {
    "name": idempotency.HEADER,
    "in": "header",
    "required": False,
    "schema": {"type": "string", "pattern": idempotency.KEY_PATTERN},
    "description": "A new UUID. For 24 hours, the same request under it is given the first answer and does nothing.",
}
_BYTES = {"schema": {"type": "string", "format": "binary"}}


class DescribedApp(FastAPI):
    def openapi(self) -> dict[str, Any]:
        if self.openapi_schema:
            return self.openapi_schema
        document = super().openapi()
        for path, operations in document["paths"].items():
            for method, operation in operations.items():
                if idempotency.takes_key(method.upper(), path) and _KEY not in operation.get(
                    "parameters", []
                ):
                    operation.setdefault("parameters", []).append(_KEY)
                _describe_download(operation["responses"].get("200", {}))
                operation["responses"] |= _errors_like(operation["responses"].pop("422"))
        return document


def _errors_like(declared: dict[str, Any]) -> dict[str, Any]:
    return {str(status): declared | {"description": HTTPStatus(status).phrase} for status in ERROR_STATUSES}


def _describe_download(response: dict[str, Any]) -> None:
    """Generators skip a body with no schema, and some know bytes only under the one general type, if it is first."""
    content = response.get("content", {})
    if content and not any(content.values()):
        response["content"] = dict.fromkeys(["application/octet-stream", *content], _BYTES)
