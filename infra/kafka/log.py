"""The log, through aiokafka. Clients connect on first use, and again after an outage."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import (
    MessageSizeTooLargeError,
    PolicyViolationError,
    RecordListTooLargeError,
)

from domain.agents import Agent
from domain.errors import Outage
from domain.messages import Envelope, Topic
from domain.ports.log import Progress, RejectedForGood
from infra.kafka.cluster import Cluster, outages

_ABOUT_THE_MESSAGE = (MessageSizeTooLargeError, RecordListTooLargeError, PolicyViolationError)
_MAX_MESSAGE_BYTES = 16 * 2**20


class KafkaLog:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._producer: Any = None
        self._connecting = asyncio.Lock()

    async def publish(self, envelope: Envelope) -> Envelope:
        async with outages():
            producer = await self._connected_producer()
            topic = self._cluster.topic(envelope.topic)
            try:
                # aiokafka refuses a record with neither key nor value.
                key = b"" if envelope.key is None and envelope.value is None else envelope.key
                stored = await producer.send_and_wait(topic, envelope.value, key)
            except _ABOUT_THE_MESSAGE as error:
                raise RejectedForGood(type(error).__name__) from error
        return replace(envelope, partition=stored.partition, offset=stored.offset)

    async def _connected_producer(self) -> Any:
        async with self._connecting:
            if self._producer is None:
                # Not idempotent: such a producer never gives a batch up, and repeats are harmless here.
                producer = AIOKafkaProducer(
                    **self._cluster.client_options, acks="all", max_request_size=_MAX_MESSAGE_BYTES
                )
                try:
                    await producer.start()
                except BaseException:
                    await producer.client.close()
                    raise
                self._producer = producer
        return self._producer

    async def progress(self, agent: Agent) -> Progress:
        group = self._cluster.group(agent)
        async with (
            outages(),
            open_admin(self._cluster) as admin,
            self._reader(agent.topic) as (reader, partitions),
        ):
            committed = await admin.list_consumer_group_offsets(group, partitions=partitions)
            (description,) = await admin.describe_consumer_groups([group])
            first, end = await reader.beginning_offsets(partitions), await reader.end_offsets(partitions)
        _code, _group, _state, _type, _protocol, members, *_ = description.groups[0]
        return Progress(
            committed={
                p.partition: max(first[p], committed[p].offset if p in committed else 0) for p in partitions
            },
            end={p.partition: end[p] for p in partitions},
            members=len(members),
        )

    async def read(self, topic: Topic, since: datetime | None = None) -> AsyncIterator[Envelope]:
        async with self._reader(topic) as (reader, partitions):
            async with outages():
                end = await reader.end_offsets(partitions)
                start = await reader.beginning_offsets(partitions)
                if since:
                    times = await reader.offsets_for_times(
                        dict.fromkeys(partitions, max(0, int(since.timestamp() * 1000)))
                    )
                    start = {p: times[p].offset if times[p] else end[p] for p in partitions}
            for partition in partitions:
                reader.assign([partition])
                reader.seek(partition, start[partition])
                while await reader.position(partition) < end[partition]:
                    async with outages():
                        records = await self._next_records(reader, partition)
                    for record in records:
                        yield Envelope(topic, record.key, record.value, record.partition, record.offset)

    @staticmethod
    async def _next_records(reader: Any, partition: TopicPartition) -> list[Any]:
        """Waits until the position moves, which a transaction's marker does without giving a record."""
        position = await reader.position(partition)
        records: list[Any] = []
        while await reader.position(partition) == position:
            records = (await reader.getmany(partition, timeout_ms=200)).get(partition, [])
        return records

    @asynccontextmanager
    async def _reader(self, topic: Topic) -> AsyncIterator[tuple[Any, list[TopicPartition]]]:
        name = self._cluster.topic(topic)
        reader = AIOKafkaConsumer(
            **self._cluster.client_options,
            enable_auto_commit=False,
            isolation_level="read_committed",
            fetch_max_wait_ms=50,
        )
        try:
            async with outages():
                await reader.start()
                numbers = (await reader._client.fetch_all_metadata()).partitions_for_topic(name)
            if not numbers:
                raise Outage(f"Kafka: there is no topic {name}")
            yield reader, [TopicPartition(name, number) for number in sorted(numbers)]
        finally:
            await _stop(reader)

    async def ping(self) -> None:
        async with outages(5), open_admin(self._cluster):
            pass

    async def close(self) -> None:
        if self._producer is not None:
            await _stop(self._producer)


async def _stop(client: Any) -> None:
    # In a task of its own: stopping lets the cancellation of aiokafka's inner tasks escape.
    with suppress(TimeoutError):
        await asyncio.wait_for(asyncio.gather(client.stop(), return_exceptions=True), 2)


@asynccontextmanager
async def open_admin(cluster: Cluster) -> AsyncIterator[Any]:
    admin = AIOKafkaAdminClient(**cluster.client_options)
    try:
        await admin.start()
        yield admin
    finally:
        await admin.close()
