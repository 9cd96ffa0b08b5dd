"""Creating the topics, or checking the ones that someone else has made."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import (
    InvalidReplicationFactorError,
    KafkaError,
    NoError,
    TopicAlreadyExistsError,
    for_code,
)

from domain.model.errors import Outage
from domain.model.messages import Topic
from infra.kafka.cluster import HUNG_UP, Cluster, outages
from infra.settings import BadSetting, Settings

# A replay or a restore reads the history, and a request must outlast any queue that it waits in.
_UNLIMITED = {"retention.ms": "-1", "retention.bytes": "-1", "cleanup.policy": "delete"}


def _config(replication: int) -> dict[str, str]:
    # Kafka trusts replication rather than the disk, so a lone replica must sync every write.
    durable = {"flush.messages": "1"} if replication == 1 else {"min.insync.replicas": "2"}
    return {**durable, **_UNLIMITED}


@asynccontextmanager
async def _admin(cluster: Cluster, seconds: float) -> AsyncIterator[Any]:
    await cluster.check_login()
    admin = AIOKafkaAdminClient(**cluster.client_options)
    try:
        async with outages(seconds):
            try:
                await admin.start()
            except KafkaError as error:
                # A SASL port greets a client that does not log in, and hangs up at its first request.
                raise Outage(f"Kafka: {error}{HUNG_UP}") from error
            yield admin
    finally:
        await admin.close()


async def create_topics(cluster: Cluster, settings: Settings) -> None:
    """Create the missing ones and wait until they have leaders. Existing ones are never altered."""
    replication = settings.kafka_replication
    async with _admin(cluster, 60) as admin:
        existing = await admin.list_topics()
        missing = [
            NewTopic(
                cluster.topic(topic),
                settings.kafka_partitions,
                replication,
                topic_configs=_config(replication),
            )
            for topic in Topic
            if cluster.topic(topic) not in existing
        ]
        if not missing:
            return
        for name, code, *reason in (await admin.create_topics(missing)).topic_errors:
            error = for_code(code)
            if error not in (NoError, TopicAlreadyExistsError):
                setting = (
                    "kafka_replication" if error is InvalidReplicationFactorError else "kafka_create_topics"
                )
                raise BadSetting(
                    setting, f"the broker refused to create {name}: {error.__name__} {reason[0]}"
                )
        while not all(map(_has_leaders, await admin.describe_topics([topic.name for topic in missing]))):  # noqa: ASYNC110
            await asyncio.sleep(0.1)


def _has_leaders(topic: dict[str, list[dict[str, int]]]) -> bool:
    return bool(topic["partitions"]) and all(partition["leader"] >= 0 for partition in topic["partitions"])


async def check_topics(cluster: Cluster) -> list[str]:
    """Raises BadSetting if a topic is missing. Returns warnings about those that will lose history."""
    async with _admin(cluster, 30) as admin:
        existing = await admin.list_topics()
        if missing := [cluster.topic(topic) for topic in Topic if cluster.topic(topic) not in existing]:
            problem = (
                f"these topics do not exist, or are hidden from our user: {', '.join(missing)}. "
                "Create them, or run `oborotka migrate`"
            )
            raise BadSetting("kafka_topic_prefix", problem)
        resources = [ConfigResource(ConfigResourceType.TOPIC, cluster.topic(topic)) for topic in Topic]
        responses = await admin.describe_configs(resources)
    warnings = []
    for response in responses:
        for code, _message, _type, name, entries in response.resources:
            if code:
                warnings.append(f"cannot see how long topic {name} keeps messages: {for_code(code).__name__}")
            warnings += [
                f"topic {name} has {key}={value}; a replay or a restore needs {key}={_UNLIMITED[key]}"
                for key, value, *_ in entries
                if _UNLIMITED.get(key, value) != value
            ]
    return warnings
