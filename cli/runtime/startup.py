"""Trying the settings on the services, so that a wrong one stops a process at its start, by name."""

import asyncio
import logging
from collections.abc import Awaitable, Collection

from cli.runtime.wiring import Wiring
from domain.documents.agents import Agent
from domain.kernel.errors import Outage
from infra.kafka.topics import check_topics
from infra.settings import BadSetting

# How long a silent Kafka or S3 may hold up the API's start.
_API_WAITS_SECONDS = 5
_NO_STORAGE = {Agent.STATUS, Agent.FOLLOW_UP, Agent.BOOKS, "outbox"}
_logger = logging.getLogger(__name__)


async def check_database_url(wiring: Wiring) -> None:
    """For what the driver or the server rejects in the URL. An outage is left to the command."""
    database = wiring.database
    try:
        await database.ping()
    except Outage:
        return
    except Exception as error:
        raise BadSetting("database_url", str(getattr(error, "orig", None) or error)) from None


async def check_storage(wiring: Wiring, *, writing: bool) -> None:
    objects = await wiring.objects()
    await objects.check_access(writing=writing)


async def check_api(wiring: Wiring) -> None:
    """A service that rejects a setting stops the API. One that is down does not: reads need neither."""

    async def unless_down(setting: str, check: Awaitable[None]) -> None:
        try:
            await asyncio.wait_for(check, _API_WAITS_SECONDS)
        except (Outage, TimeoutError) as outage:
            _logger.warning("%s", BadSetting(setting, f"no answer, so starting without it. {outage}"))

    if wiring.settings.s3_bucket:
        # Before the clock starts: finding credentials can be slow.
        await wiring.objects()
        await unless_down("s3_endpoint", check_storage(wiring, writing=True))
    if wiring.settings.kafka_servers:
        await unless_down("kafka_servers", wiring.cluster.check_login())


async def check_worker(wiring: Wiring, parts: Collection[str]) -> None:
    """A worker cannot tell a wrong address from an outage, and can do nothing in either, so both stop it."""
    try:
        for warning in await check_topics(wiring.cluster):
            _logger.warning(warning)
    except Outage as outage:
        raise BadSetting("kafka_servers", str(outage)) from None
    try:
        if set(parts) - _NO_STORAGE:
            await check_storage(wiring, writing=True)
    except Outage as outage:
        raise BadSetting("s3_endpoint", str(outage)) from None
