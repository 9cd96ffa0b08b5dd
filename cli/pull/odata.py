"""1C's standard OData interface. Nothing but GET is ever sent."""

import json
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from typing import Any, TypeVar
from urllib.parse import quote, urlsplit

import httpx

from cli.remote.client import trusted_authorities
from cli.runtime.terminal import say

Row = dict[str, Any]
T = TypeVar("T")

_ROOT = "/odata/standard.odata/"
# What may follow the base's own address: the interface's root, or the language that a browser shows.
_AFTER_THE_BASE = re.compile(r"(/odata(/standard\.odata.*)?|/(ru|en|kk)(_[A-Z]{2})?)?/*$", re.IGNORECASE)
_PAUSES_SECONDS = (2, 10, 30, 60)
_LONGEST_PAUSE_SECONDS = 300
_BUSY = (408, 429, 502, 503, 504)
_ROW_RESTRICTION = "20"
_LONGEST_REASON = 300

_HIDDEN_ROWS = (
    "The user's rights hide some rows of {what}, and figures without them would be wrong. "
    "In 1C, let this user see all of the organisation's records."
)
_NO_SIGN_IN = (
    "1C does not accept OBOROTKA_1C_USER and OBOROTKA_1C_PASSWORD, or the user may not read {what}. "
    "The user needs 1C's own authentication, and the role УдаленныйДоступOData."
)


class PullFailed(Exception):
    """Nothing can be sent. The message says why and what to do, and never holds the password."""


class Rejected(PullFailed):
    """The base has answered that it cannot serve this request."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


def root_of_interface(url: str) -> str:
    """From the base's address as a browser or an administrator gives it. Raises ValueError."""
    try:
        parts = urlsplit(url.strip())
        is_address = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_address = False
    if "@" in url:
        raise ValueError("give the user and the password in OBOROTKA_1C_USER and OBOROTKA_1C_PASSWORD")
    if not is_address:
        raise ValueError("write it as https://HOST/BASE")
    return f"{parts.scheme}://{parts.netloc}{_AFTER_THE_BASE.sub('', parts.path, count=1)}{_ROOT}"


class OData:
    """Each method raises PullFailed, after waiting out a base that is slow or busy."""

    def __init__(self, http: httpx.Client, password: str) -> None:
        self._http, self._password = http, password

    def metadata(self) -> bytes:
        return self._get("$metadata", {}, bytes)

    def answer(self, path: str, **options: object) -> Row:
        """`options` are named without their `$`. Numbers come as Decimal, since a float would lose kopecks."""
        answer = self._get(
            path, {"format": "json", **options}, lambda body: json.loads(body, parse_float=Decimal)
        )
        if not isinstance(answer, dict) or "odata.error" in answer or "exception" in answer:
            raise Rejected(f"1C could not give {_name_in(path)}: {self._reason(answer)}", 500)
        return answer

    def rows(self, path: str, **options: object) -> list[Row]:
        answer = self.answer(path, **options)
        rows = answer.get("value")
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            raise PullFailed(f"The answer for {_name_in(path)} is not a list of rows.")
        if str(count := answer.get("odata.count", len(rows))) != str(len(rows)):
            raise PullFailed(f"1C counts {count} rows of {_name_in(path)}, and gave {len(rows)}.")
        return rows

    def _get(self, path: str, options: Row, read: Callable[[bytes], T]) -> T:
        # 1C takes no `+` for a space, which is what httpx would write.
        query = "&".join(f"${name}={quote(str(value), safe=',')}" for name, value in options.items())
        url = quote(path, safe="/$(),=':") + (f"?{query}" if query else "")
        for pause in (*_PAUSES_SECONDS, None):
            asked = 0
            try:
                response = self._http.get(url)
                if response.is_success:
                    return read(response.content)
            except httpx.RequestError as error:
                trouble = str(error) or type(error).__name__
            except ValueError:
                trouble = "the answer is cut short, or is not JSON"
            else:
                if response.status_code not in _BUSY:
                    raise self._refusal(response, _name_in(path))
                trouble, header = (
                    f"it answers {response.status_code}",
                    response.headers.get("retry-after", ""),
                )
                asked = min(int(header), _LONGEST_PAUSE_SECONDS) if header.isdecimal() else 0
            if pause is not None:
                say(f"WAITING for 1C, {max(pause, asked)} s: {trouble}.")
                time.sleep(max(pause, asked))
        raise PullFailed(f"1C at {self._http.base_url} does not give {_name_in(path)}: {trouble}.")

    def _refusal(self, response: httpx.Response, what: str) -> PullFailed:
        code, text = _error_in(response.text)
        if response.status_code in (401, 403):
            return PullFailed((_HIDDEN_ROWS if code == _ROW_RESTRICTION else _NO_SIGN_IN).format(what=what))
        if response.is_redirect:
            target = self._reason(response.headers.get("location"))
            return PullFailed(f"The address leads elsewhere, to {target}. Give the base's own.")
        told = f"1C answers {response.status_code} for {what}: {self._reason(text)}"
        return Rejected(told, response.status_code)

    def _reason(self, text: object) -> str:
        """A web server's error page may quote the request."""
        shown = re.sub(r"Basic [A-Za-z0-9+/=]+", "Basic ***", str(text))
        if self._password:
            shown = shown.replace(self._password, "***")
        return " ".join(shown.split())[:_LONGEST_REASON]


def _name_in(path: str) -> str:
    return path.partition("(")[0]


def _error_in(body: str) -> tuple[str | None, str]:
    """The code and the words of an error, which comes as JSON of two shapes, as XML or as a web server's page."""
    code = re.search(r'"code"\s*:\s*"?(\d+)|<(?:\w+:)?code>(\d+)<', body)
    try:
        answer = json.loads(body)
        text = answer["odata.error"]["message"]["value"] if "odata.error" in answer else answer["exception"]
    except (ValueError, KeyError, TypeError):
        text = re.sub(r"<[^<>]*>", " ", body)
    return code and (code[1] or code[2]), str(text)


@contextmanager
def connected(root: str, user: str, password: str, seconds: float) -> Iterator[OData]:
    timeout = httpx.Timeout(seconds, connect=min(seconds, 30))
    with httpx.Client(
        base_url=root, auth=(user, password), timeout=timeout, verify=trusted_authorities()
    ) as http:
        yield OData(http, password)
