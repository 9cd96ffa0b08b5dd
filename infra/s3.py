"""The bucket, on any S3 server that honours `If-None-Match` on writes."""

from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from typing import IO, TYPE_CHECKING

import aioboto3
import aiohttp
from aiobotocore.config import AioConfig
from botocore.exceptions import BotoCoreError, ClientError, ParamValidationError

from domain.errors import Outage
from domain.ports.objects import ListedObject, ObjectMissing, ObjectTooLarge
from infra.settings import Settings, reveal

if TYPE_CHECKING:
    from types_aiobotocore_s3 import S3Client

# A key that the server cannot even hold is as missing as one that it does not hold.
_MISSING = ("NoSuchKey", "KeyTooLongError", "InvalidURI", "InvalidObjectName", "XMinioInvalidObjectName")


class S3Outage(Outage):
    """`code` is the server's, or None if it did not answer."""

    def __init__(self, error: Exception) -> None:
        super().__init__(f"S3: {error or type(error).__name__}")
        self.code = error.response["Error"].get("Code") if isinstance(error, ClientError) else None


@contextmanager
def _outages() -> Iterator[None]:
    # Denied access and a missing bucket are here too: the operator mends those, and no file is to blame.
    try:
        yield
    except ParamValidationError:
        raise
    except (BotoCoreError, ClientError, aiohttp.ClientError, OSError) as error:
        raise S3Outage(error) from error


class S3Objects:
    def __init__(self, client: "S3Client", bucket: str) -> None:
        self._client = client
        self.bucket = bucket

    async def get(self, key: str, max_bytes: int) -> bytes:
        try:
            with _outages():
                response = await self._client.get_object(Bucket=self.bucket, Key=key)
                async with response["Body"]:
                    if response["ContentLength"] > max_bytes:
                        raise ObjectTooLarge(key)
                    return await response["Body"].read()
        except S3Outage as outage:
            if outage.code in _MISSING:
                raise ObjectMissing(key) from None
            raise

    async def put(self, key: str, body: bytes | IO[bytes], labels: Mapping[str, str] | None = None) -> bool:
        try:
            with _outages():
                await self._client.put_object(
                    Bucket=self.bucket, Key=key, Body=body, Metadata=labels or {}, IfNoneMatch="*"
                )
        except S3Outage as outage:
            if outage.code == "PreconditionFailed":
                return False
            raise
        return True

    async def labels(self, key: str) -> Mapping[str, str] | None:
        try:
            with _outages():
                return (await self._client.head_object(Bucket=self.bucket, Key=key))["Metadata"]
        except S3Outage as outage:
            # The answer to HEAD has no body, so its code is the bare status.
            if outage.code == "404":
                return None
            raise

    async def delete(self, key: str) -> None:
        with _outages():
            await self._client.delete_object(Bucket=self.bucket, Key=key)

    async def under(self, prefix: str) -> AsyncIterator[ListedObject]:
        with _outages():
            async for page in self._client.get_paginator("list_objects_v2").paginate(
                Bucket=self.bucket, Prefix=prefix
            ):
                for item in page.get("Contents", []):
                    yield ListedObject(item["Key"], item["Size"], item["LastModified"])

    async def ping(self) -> None:
        with _outages():
            await self._client.head_bucket(Bucket=self.bucket)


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
    async with aioboto3.Session().client(
        "s3",
        endpoint_url=settings.s3_endpoint,
        region_name=settings.s3_region,
        aws_access_key_id=reveal(settings.s3_access_key),
        aws_secret_access_key=reveal(settings.s3_secret_key),
        config=config,
    ) as client:
        yield S3Objects(client, str(settings.s3_bucket))
