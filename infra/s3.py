"""The bucket, on any S3 server that honours `If-None-Match` on writes."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from io import SEEK_END, BytesIO
from typing import IO, TYPE_CHECKING, Any
from uuid import uuid4

import aioboto3
import aiohttp
from aiobotocore.config import AioConfig
from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError, ParamValidationError

from domain.model.errors import Outage
from domain.model.object_keys import UPLOADS
from domain.ports.objects import ListedObject, ObjectForbidden, ObjectMissing, ObjectTooLarge
from infra.settings import BadSetting, Settings, reveal

if TYPE_CHECKING:
    from types_aiobotocore_s3 import S3Client
    from types_aiobotocore_s3.type_defs import GetObjectOutputTypeDef, HeadObjectOutputTypeDef

# A key that the server cannot even hold is as missing as one that it does not hold.
_MISSING = ("NoSuchKey", "KeyTooLongError", "InvalidURI", "InvalidObjectName", "XMinioInvalidObjectName")
# An archived object stays unreadable however long we wait, and would hold up its partition.
_ARCHIVED = "InvalidObjectState"
# AWS's answer to one of two conditional writes that overlap. botocore does not retry it.
_CONFLICT = "ConditionalRequestConflict"
_CONFLICT_PAUSES = (0.1, 0.4, 1.0)
# SeaweedFS stores an empty object for a write whose sender died between the headers and the body,
# whatever the checksum. So each object says how long it was meant to be.
_LENGTH_LABEL = "oborotka-length"

_WRONG_SETTING = {
    "NoSuchBucket": ("s3_bucket", "there is no such bucket"),
    "InvalidBucketName": ("s3_bucket", "is not a bucket's name"),
    "InvalidAccessKeyId": ("s3_access_key", "the server does not know the access key"),
    "SignatureDoesNotMatch": ("s3_secret_key", "the secret key is not that of the access key"),
    "InvalidToken": ("s3_access_key", "the session token is not valid"),
    "ExpiredToken": ("s3_access_key", "the session token has expired"),
    "AccessDenied": ("s3_access_key", "it must list OBOROTKA_S3_BUCKET, and get, put and delete its objects"),
    "AuthorizationHeaderMalformed": ("s3_region", "is not the bucket's"),
    "PermanentRedirect": ("s3_region", "it, or OBOROTKA_S3_ENDPOINT, is not the bucket's"),
    "NotImplemented": ("s3_endpoint", "the server does not support conditional writes"),
    NoCredentialsError.__name__: ("s3_access_key", "is not set, and the AWS credential chain gives none"),
}
_logger = logging.getLogger(__name__)


class S3Outage(Outage):
    """`code` is the server's or, if it did not answer, the name of the client's error."""

    def __init__(self, error: Exception) -> None:
        super().__init__(f"S3: {str(error) or type(error).__name__}")
        answer = error.response.get("Error", {}) if isinstance(error, ClientError) else {}
        self.code = answer.get("Code") or type(error).__name__


@contextmanager
def _outages() -> Iterator[None]:
    # Denied access and a missing bucket are here too: the operator mends those, and no file is to blame.
    # RuntimeError is botocore's word for a credential source that hands out expired keys.
    try:
        yield
    except ParamValidationError:
        raise
    except (BotoCoreError, ClientError, aiohttp.ClientError, OSError, RuntimeError) as error:
        raise S3Outage(error) from error


def _is_cut_short(answer: "GetObjectOutputTypeDef | HeadObjectOutputTypeDef") -> bool:
    return answer["Metadata"].get(_LENGTH_LABEL) not in (None, str(answer["ContentLength"]))


class S3Objects:
    def __init__(self, client: "S3Client", bucket: str) -> None:
        self._client = client
        self.bucket = bucket

    async def get(self, key: str, max_bytes: int) -> bytes:
        try:
            with _outages():
                response = await self._client.get_object(Bucket=self.bucket, Key=key)
                async with response["Body"]:
                    if _is_cut_short(response):
                        raise ObjectMissing(key)
                    if response["ContentLength"] > max_bytes:
                        raise ObjectTooLarge(key)
                    content = await response["Body"].read()
        except S3Outage as outage:
            if outage.code in (*_MISSING, _ARCHIVED):
                raise ObjectMissing(key) from None
            if outage.code == "AccessDenied":
                raise ObjectForbidden(str(outage)) from outage
            raise
        # SeaweedFS answers GET of a folder as of an empty object. Its HEAD tells them apart.
        if not content and await self.labels(key) is None:
            raise ObjectMissing(key)
        return content

    async def put(self, key: str, body: bytes | IO[bytes], labels: Mapping[str, str] | None = None) -> bool:
        stream = BytesIO(body) if isinstance(body, bytes) else body
        start = stream.tell()
        metadata = {**(labels or {}), _LENGTH_LABEL: str(stream.seek(0, SEEK_END) - start)}

        async def write(**condition: Any) -> bool:
            pauses = iter(_CONFLICT_PAUSES)
            while True:
                stream.seek(start)
                try:
                    with _outages():
                        await self._client.put_object(
                            Bucket=self.bucket, Key=key, Body=stream, Metadata=metadata, **condition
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
            with _outages():
                return await self._client.head_object(Bucket=self.bucket, Key=key)
        except S3Outage as outage:
            # The answer to HEAD has no body, so its code is the bare status.
            if outage.code == "404":
                return None
            raise

    async def delete(self, key: str) -> None:
        with _outages():
            await self._client.delete_object(Bucket=self.bucket, Key=key)

    async def under(self, prefix: str) -> AsyncIterator[ListedObject]:
        """SeaweedFS 4.09 ends the listing after one page unless the prefix is a top-level folder."""
        with _outages():
            async for page in self._client.get_paginator("list_objects_v2").paginate(
                Bucket=self.bucket, Prefix=prefix
            ):
                for item in page.get("Contents", []):
                    yield ListedObject(item["Key"], item["Size"], item["LastModified"])

    async def ping(self) -> None:
        with _outages():
            await self._client.head_bucket(Bucket=self.bucket)

    async def check_access(self, *, writing: bool) -> None:
        """Raises BadSetting if the server rejects our settings, and Outage if it does not answer."""
        try:
            # Not HEAD, whose answer has no error code. Without the right to list, AWS would answer 403
            # for a missing key, and a missing key would be waited for as an outage.
            with _outages():
                await self._client.list_objects_v2(Bucket=self.bucket, Prefix=UPLOADS, MaxKeys=1)
            if writing:
                probe = f"{UPLOADS}.probe-{uuid4()}"
                await self.put(probe, b"probe")
                if await self.put(probe, b"probe"):
                    _logger.warning("S3 ignores If-None-Match: two workers could overwrite a job's result")
                await self.delete(probe)
        except S3Outage as outage:
            if outage.code in _WRONG_SETTING:
                setting, problem = _WRONG_SETTING[outage.code]
                raise BadSetting(setting, f"{problem}. {outage}") from None
            raise


@asynccontextmanager
async def open_objects(settings: Settings) -> AsyncIterator[S3Objects]:
    """Without keys in the settings, credentials come from the standard AWS chain."""
    settings.require("s3_bucket")
    config = AioConfig(
        connect_timeout=3,
        read_timeout=30,
        retries={"mode": "standard", "total_max_attempts": 2},
        max_pool_connections=32,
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
        yield S3Objects(client, str(settings.s3_bucket))
