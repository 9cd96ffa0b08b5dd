"""The limits on a request, over a real socket: the answer comes while the body is still unsent."""

import asyncio
import json
import re
from types import SimpleNamespace

import pytest

from cli.generator import write
from tests.integration.operations.driving import report, served
from tests.support.desk import open_desk
from tests.support.installation import ADMIN_TOKEN

LIMIT = 200_000
ADMIN = f"Authorization: Bearer {ADMIN_TOKEN}"
MULTIPART = "Content-Type: multipart/form-data; boundary=b"
CHUNKED = "Transfer-Encoding: chunked"


@pytest.fixture(scope="module")
async def api(services):
    async with (
        open_desk(services, max_request_bytes=LIMIT, max_request_files=2) as desk,
        served(desk.app) as port,
    ):
        path = f"/legal-entities/{(await desk.rest.add_entity())['id']}/files"
        yield SimpleNamespace(desk=desk, port=port, path=path)


async def post(api, headers, body=b"", path=None):
    """Send these bytes and no more. Returns the first answer's status and error code."""
    reader, writer = await asyncio.open_connection("127.0.0.1", api.port)
    writer.write(
        "\r\n".join([f"POST {path or api.path} HTTP/1.1", "Host: a", *headers, "", ""]).encode() + body
    )
    try:
        async with asyncio.timeout(60):
            head = (await reader.readuntil(b"\r\n\r\n")).decode()
            assert " 100 " not in head, "the server asked for the body"
            answer = json.loads(await reader.readexactly(int(re.search(r"content-length: (\d+)", head)[1])))
    finally:
        writer.close()
    return int(head.split()[1]), answer.get("detail", {}).get("code")


def part(content):
    return (
        b'--b\r\nContent-Disposition: form-data; name="files"; filename="a.xlsx"\r\n\r\n' + content + b"\r\n"
    )


def chunk(data):
    return b"%x\r\n%s\r\n" % (len(data), data)


@pytest.mark.parametrize("token", [[], ["Authorization: Bearer wrong"]])
@pytest.mark.parametrize("framing", [["Content-Length: 999"], [CHUNKED], [CHUNKED, "Expect: 100-continue"]])
async def test_an_unauthenticated_request_is_refused_before_its_body_is_read(api, token, framing):
    for path in (api.path, "/legal-entities"):
        assert await post(api, [*token, MULTIPART, *framing], path=path) == (401, "UNAUTHENTICATED")


async def test_a_declared_size_over_the_limit_is_refused_before_the_body_is_read(api):
    headers = [ADMIN, MULTIPART, f"Content-Length: {LIMIT + 1}", "Expect: 100-continue"]
    assert await post(api, headers) == (413, "REQUEST_TOO_LARGE")


async def test_a_body_of_no_declared_size_is_refused_as_it_passes_the_limit(api):
    before = await api.desk.installation.tables()
    body = chunk(part(write(report("1.00"))) + part(b"x" * LIMIT))
    assert await post(api, [ADMIN, MULTIPART, CHUNKED], body) == (413, "REQUEST_TOO_LARGE")
    as_json = [ADMIN, "Content-Type: application/json", CHUNKED]
    assert await post(api, as_json, chunk(b" " * (2**20 + 1)), "/users") == (413, "REQUEST_TOO_LARGE")
    assert await api.desk.installation.tables() == before


async def test_one_file_too_many_refuses_the_request_at_once_and_the_limit_itself_passes(api):
    two = part(write(report("2.00"))) + part(write(report("3.00")))
    assert await post(api, [ADMIN, MULTIPART, CHUNKED], chunk(two + part(b"x"))) == (413, "TOO_MANY_FILES")
    assert not await api.desk.sql("SELECT 1 FROM stored_file")
    whole = (two + b"--b--\r\n").ljust(LIMIT)
    assert await post(api, [ADMIN, MULTIPART, f"Content-Length: {LIMIT}"], whole) == (202, None)
    assert len(await api.desk.sql("SELECT 1 FROM stored_file")) == 2
