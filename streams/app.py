"""One Faust app for each agent, because an app is one consumer group."""

import sys
from collections.abc import AsyncIterator
from functools import partial
from typing import Any

import faust
from faust.app import BootStrategy
from faust.types import StreamT, TransportT

from domain.documents.agents import Stall
from domain.documents.messages import Envelope
from streams.consume import Bury, Delivery, Route, consume
from streams.faust_patches.transport import FAUST_LOGGER, Consumer, ConsumerDied, Membership, Transport

BUFFER_MESSAGES = 50


class _ConsumeOnly(BootStrategy):
    enable_kafka_producer = False
    enable_web = False


class AgentApp(faust.App):
    BootStrategy = _ConsumeOnly
    logger = FAUST_LOGGER

    def __init__(self, route: Route[Any], membership: Membership, bury: Bury) -> None:
        super().__init__(
            membership.group,
            # Never dialled: the transport connects with the membership's options.
            broker="kafka://",
            key_serializer="raw",
            value_serializer="raw",
            topic_disable_leader=True,
            topic_allow_declare=False,
            web_enabled=False,
            table_standby_replicas=0,
            broker_commit_interval=0.5,
            stream_buffer_maxsize=BUFFER_MESSAGES,
            stream_recovery_delay=0,
        )
        self._membership = membership
        topic = self.topic(membership.topic, key_type=bytes, value_type=bytes, acks=False)

        async def agent(stream: StreamT[bytes]) -> None:
            try:
                await consume(self._deliveries(stream, route), route, bury)
            finally:
                # Faust would restart the agent or let it idle, with its messages unsettled for ever.
                if not self.should_stop:
                    await self.crash(sys.exception() or ConsumerDied(f"the agent {route.agent} has ended"))

        self.agent(topic, name=route.agent.value)(agent)

    async def on_first_start(self) -> None:
        # Nothing reads the statistics that it would gather on every message.
        self.sensors.remove(self.monitor)
        await super().on_first_start()

    @property
    def _consumer_with_ledger(self) -> Consumer:
        assert isinstance(self.consumer, Consumer)
        return self.consumer

    @property
    def is_consuming(self) -> bool:
        return self.started and not self.crashed and self._consumer_with_ledger.flowing.is_set()

    async def _deliveries(self, stream: StreamT[bytes], route: Route[Any]) -> AsyncIterator[Delivery]:
        async for event in stream.events():
            message = event.message
            envelope = Envelope(
                route.agent.topic, message.key, message.value, message.partition, message.offset
            )
            place = message.tp, message.offset
            yield Delivery(envelope, partial(self._settle, *place), partial(self._report, *place))

    def _settle(self, partition: faust.types.TP, offset: int) -> None:
        self._consumer_with_ledger.ledger.settled(partition, offset)

    def _report(self, partition: faust.types.TP, offset: int, stall: Stall) -> None:
        self._consumer_with_ledger.ledger.stalled(partition, offset, stall)

    def _new_transport(self) -> TransportT:
        transport = Transport(self.conf.broker_consumer, self, loop=self.loop)
        transport.membership = self._membership
        return transport

    def _create_directories(self) -> None:
        """There are no Faust tables, so nothing is kept on disk."""
