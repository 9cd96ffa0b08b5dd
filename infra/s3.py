"""The bucket, on any S3 server that honours `If-None-Match` on writes."""

import asyncio
import hashlib
import logging
from base64 import b64encode
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from io import SEEK_END, BytesIO
from typing import IO, TYPE_CHECKING, Any
from uuid import uuid4

import aioboto3
from aiobotocore.config import AioConfig
from botocore.exceptions import BotoCoreError

from domain.documents.object_keys import UPLOADS
from domain.documents.ports.objects import ListedObject, ObjectMissing, ObjectTooLarge
from infra.s3_errors import S3Outage, outages, read_errors, setting_errors
from infra.settings import BadSetting, Settings, reveal

if TYPE_CHECKING:
    from types_aiobotocore_s3 import S3Client
    from types_aiobotocore_s3.type_defs import GetObjectOutputTypeDef, HeadObjectOutputTypeDef

# AWS's answer to one of two conditional writes that overlap. botocore does not retry it.
_CONFLICT = "ConditionalRequestConflict"
_CONFLICT_PAUSES = (0.1, 0.4, 1.0)
# SeaweedFS stores an empty object for a write whose sender died between the headers and the body,
# whatever the checksum. So each object says how long it was meant to be.
_LENGTH_LABEL = "oborotka-length"
_CHUNK_BYTES = 1 << 20
_logger = logging.getLogger(__name__)


def _is_cut_short(answer: "GetObjectOutputTypeDef | HeadObjectOutputTypeDef") -> bool:
    return answer["Metadata"].get(_LENGTH_LABEL) not in (None, str(answer["ContentLength"]))


def _md5(stream: IO[bytes]) -> str:
    digest = hashlib.md5(usedforsecurity=False)
    while chunk := stream.read(_CHUNK_BYTES):
        digest.update(chunk)
    return b64encode(digest.digest()).decode()


def _send_small_body_at_once(params: dict[str, Any], **_: object) -> None:
    """Asking the server for leave to send it costs a round trip, and reading it from a stream a thread."""
    if isinstance(body := params["body"], BytesIO) and len(body.getvalue()) <= _CHUNK_BYTES:
        params["body"] = body.read()
        params["headers"].pop("Expect", None)


class S3Objects:
    def __init__(self, client: "S3Client", bucket: str) -> None:
        self._client = client
        self.bucket = bucket

    async def get(self, key: str, max_bytes: int) -> bytes:
        with read_errors(key):
            response = await self._client.get_object(Bucket=self.bucket, Key=key)
            async with response["Body"]:
                if _is_cut_short(response):
                    raise ObjectMissing(key)
                if response["ContentLength"] > max_bytes:
                    raise ObjectTooLarge(key)
                content = await response["Body"].read()
        # SeaweedFS answers GET of a folder as of an empty object. Its HEAD tells them apart.
        if not content and await self.labels(key) is None:
            raise ObjectMissing(key)
        return content

    async def chunks(self, key: str, size: int) -> AsyncIterator[bytes]:
        if not size:
            await self.get(key, 0)
        for start in range(0, size, _CHUNK_BYTES):
            span = f"{start}-{min(start + _CHUNK_BYTES, size) - 1}"
            with read_errors(key):
                response = await self._client.get_object(Bucket=self.bucket, Key=key, Range=f"bytes={span}")
                async with response["Body"]:
                    if not response["ContentLength"]:
                        raise ObjectMissing(key)
                    if response.get("ContentRange") != f"bytes {span}/{size}":
                        raise ObjectTooLarge(key)
                    chunk = await response["Body"].read()
            yield chunk

    async def put(self, key: str, body: bytes | IO[bytes], labels: Mapping[str, str] | None = None) -> bool:
        stream = BytesIO(body) if isinstance(body, bytes) else body
        start = stream.tell()
        size = stream.seek(0, SEEK_END) - start
        metadata = {**(labels or {}), _LENGTH_LABEL: str(size)}
        stream.seek(start)
        if size <= _CHUNK_BYTES:
            stream, start = BytesIO(stream.read()), 0
        # A bucket with Object Lock takes no write without a checksum. MD5 is the one that every server knows.
        md5 = await asyncio.to_thread(_md5, stream) if size > _CHUNK_BYTES else _md5(stream)

        async def write(**condition: Any) -> bool:
            pauses = iter(_CONFLICT_PAUSES)
            while True:
                stream.seek(start)
                try:
                    with outages():
                        await self._client.put_object(
                            Bucket=self.bucket,
                            Key=key,
                            Body=stream,
                            Metadata=metadata,
                            ContentMD5=md5,
                            **condition,
                        )
                    return True
                except S3Outage as outage:
                    if outage.code == "PreconditionFailed":
                        return False
                    if outage.code != _CONFLICT or (pause := next(pauses, None)) is None:
                        raise
                await asyncio.sleep(pause)

        if await write(IfNoneMatch="*"):
            return True
        there = await self._head(key)
        return there is not None and _is_cut_short(there) and await write(IfMatch=there["ETag"])

    async def labels(self, key: str) -> Mapping[str, str] | None:
        there = await self._head(key)
        if there is None or _is_cut_short(there):
            return None
        return {name: value for name, value in there["Metadata"].items() if name != _LENGTH_LABEL}

    async def _head(self, key: str) -> "HeadObjectOutputTypeDef | None":
        try:
            with outages():
                return await self._client.head_object(Bucket=self.bucket, Key=key)
        except S3Outage as outage:
            # The answer to HEAD has no body, so its code is the bare status.
            if outage.code == "404":
                return None
            raise

    async def delete(self, key: str) -> None:
        with outages():
            await self._client.delete_object(Bucket=self.bucket, Key=key)

    async def under(self, prefix: str) -> AsyncIterator[ListedObject]:
        """SeaweedFS 4.09 ends the listing after one page unless the prefix is a top-level folder."""
        with outages():
            async for page in self._client.get_paginator("list_objects_v2").paginate(
                Bucket=self.bucket, Prefix=prefix
            ):
                for item in page.get("Contents", []):
                    yield ListedObject(item["Key"], item["Size"], item["LastModified"])

    async def ping(self) -> None:
        with outages():
            await self._client.head_bucket(Bucket=self.bucket)

    async def check_access(self, *, writing: bool) -> None:
        """Raises BadSetting if the server refuses what we need, and Outage if it does not answer."""
        with setting_errors():
            # Not HEAD, whose answer has no error code. Without the right to list, AWS would answer 403
            # for a missing key, and a missing key would be waited for as an outage.
            await self._client.list_objects_v2(Bucket=self.bucket, Prefix=UPLOADS, MaxKeys=1)
            if writing:
                probe = f"{UPLOADS}.probe-{uuid4()}"
                await self.put(probe, b"probe")
                if await self.put(probe, b"probe"):
                    _logger.warning("S3 ignores If-None-Match: two workers could overwrite a job's result")
                await self.delete(probe)


@asynccontextmanager
async def open_objects(settings: Settings) -> AsyncIterator[S3Objects]:
    """Without keys in the settings, credentials come from the standard AWS chain."""
    settings.require("s3_bucket")
    config = AioConfig(
        connect_timeout=3,
        read_timeout=30,
        retries={"mode": "standard", "total_max_attempts": 2},
        max_pool_connections=32,
        # botocore would compose its own anew for every request.
        user_agent="oborotka",
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
    )
    async with AsyncExitStack() as opened:
        try:
            client = await opened.enter_async_context(
                aioboto3.Session().client(
                    "s3",
                    endpoint_url=settings.s3_endpoint,
                    region_name=settings.s3_region,
                    aws_access_key_id=reveal(settings.s3_access_key),
                    aws_secret_access_key=reveal(settings.s3_secret_key),
                    config=config,
                )
            )
        except ValueError as error:
            raise BadSetting("s3_endpoint", str(error)) from None
        except BotoCoreError as error:
            raise BadSetting("s3_access_key", f"the AWS credential chain failed: {error}") from None
        client.meta.events.register_last("before-call.s3", _send_small_body_at_once)
        yield S3Objects(client, str(settings.s3_bucket))
