"""Faust's aiokafka transport, changed so that it cannot commit past an unprocessed message.

Faust's own acknowledgements are switched off: it acknowledges events that it skips during a rebalance,
tolerates a gap of one, and does not seek back on a partition that has no commit yet. Offsets come from
an `OffsetLedger` instead. These classes override private methods, hence the narrow pin on Faust.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass
from typing import Any

import aiokafka
from aiokafka.coordinator.assignors.roundrobin import RoundRobinPartitionAssignor
from aiokafka.errors import KafkaError
from faust.transport.drivers import aiokafka as driver
from faust.types import TP, Message

from streams.offsets import OffsetLedger

_CALL_SECONDS = 10
_logger = logging.getLogger(__name__)
# A Faust subclass would otherwise narrate its start and stop under our module's name.
FAUST_LOGGER = logging.getLogger("faust.oborotka")


@dataclass(frozen=True)
class Membership:
    """How one agent joins its group. `client_options` are aiokafka's: servers and credentials."""

    topic: str
    group: str
    client_options: Mapping[str, Any]
    session_seconds: float


class ConsumerThread(driver.AIOKafkaConsumerThread):
    logger = FAUST_LOGGER

    def _create_worker_consumer(self, transport: driver.Transport) -> Any:
        assert isinstance(transport, Transport)
        membership = transport.membership
        return aiokafka.AIOKafkaConsumer(
            **membership.client_options,
            group_id=membership.group,
            partition_assignment_strategy=[RoundRobinPartitionAssignor],
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            # Faust would read aborted transactions.
            isolation_level="read_committed",
            session_timeout_ms=round(membership.session_seconds * 1000),
            rebalance_timeout_ms=round(membership.session_seconds * 1000),
            heartbeat_interval_ms=1000,
            # A full buffer stops polling for as long as the slowest file takes. That is no reason to leave.
            max_poll_interval_ms=2**31 - 1,
            max_poll_records=10,
            max_partition_fetch_bytes=256 * 1024,
            metadata_max_age_ms=30_000,
        )

    async def rewind(self) -> None:
        """Go back to the committed offsets, or to the beginning where there are none."""
        consumer = self._ensure_consumer()
        for partition in consumer.assignment():
            committed = await consumer.committed(partition)
            if committed is None:
                await consumer.seek_to_beginning(partition)
            else:
                consumer.seek(partition, committed)

    async def positions(self) -> dict[TP, int]:
        """Those that are known without asking the broker."""
        assignment = self._ensure_consumer()._subscription.subscription.assignment
        states = (
            {partition: assignment.state_value(partition) for partition in assignment.tps}
            if assignment
            else {}
        )
        return {
            TP(*partition): state.position for partition, state in states.items() if state.has_valid_position
        }

    async def commit_offsets(self, offsets: dict[TP, int]) -> None:
        await self._ensure_consumer().commit(
            {aiokafka.TopicPartition(*tp): offset for tp, offset in offsets.items()}
        )

    async def attempt(self, method: Any, *arguments: object) -> bool:
        """Run one of the above in the consumer's thread. Faust would crash the app where this says False."""

        async def guarded() -> bool:
            try:
                await asyncio.wait_for(method(*arguments), _CALL_SECONDS)
            except (KafkaError, TimeoutError) as error:
                _logger.warning("%s failed and will be repeated: %r", method.__name__, error)
                return False
            return True

        return bool(await self.call_thread(guarded))


class Consumer(driver.Consumer):
    logger = FAUST_LOGGER

    _thread: ConsumerThread

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self.ledger: OffsetLedger[TP] = OffsetLedger()
        self.flowing = asyncio.Event()
        # Moves on whenever Faust may have dropped messages that it had fetched.
        self._epoch = 0
        self._rewound_in = -1
        super().__init__(*arguments, **options)

    def _new_consumer_thread(self) -> ConsumerThread:
        return ConsumerThread(self, loop=self.loop, beacon=self.beacon)

    async def on_partitions_revoked(self, revoked: set[TP]) -> None:
        self._interrupt()
        await super().on_partitions_revoked(revoked)

    async def on_partitions_assigned(self, assigned: set[TP], generation_id: int = 0) -> None:
        self._interrupt()
        self.ledger = OffsetLedger()
        await super().on_partitions_assigned(assigned, generation_id)

    def _interrupt(self) -> None:
        self._epoch += 1
        self.flowing.clear()

    def resume_flow(self) -> None:
        self._epoch += 1
        self.flowing.set()
        super().resume_flow()

    async def perform_seek(self) -> None:
        """Only `getmany` seeks, between two of its own fetches."""
        self._epoch += 1

    async def getmany(self, timeout: float) -> AsyncIterator[tuple[TP, Message]]:  # noqa: ASYNC109
        await self.flowing.wait()
        epoch = self._epoch
        if self._rewound_in != epoch:
            if await self._thread.attempt(self._thread.rewind):
                self.ledger, self._rewound_in = OffsetLedger(), epoch
                self._read_offset.clear()
            else:
                await asyncio.sleep(0.5)
            return
        idle = True
        async for partition, message in super().getmany(timeout):
            if self._epoch != epoch:
                return
            idle = False
            self.ledger.fetched(partition, message.offset)
            yield partition, message
        if idle:
            # Passes the markers of transactions, so that the lag can reach zero.
            positions = await self._thread.call_thread(self._thread.positions)
            if self._epoch == epoch and self.flow_active:
                for partition, position in positions.items():
                    self.ledger.read_to(partition, position)

    async def force_commit(self, topics: object = None, start_new_transaction: bool = True) -> bool:
        ledger = self.ledger
        offsets = ledger.uncommitted()
        if offsets and await self._thread.attempt(self._thread.commit_offsets, offsets):
            ledger.committed(offsets)
            return True
        return False

    async def verify_all_partitions_active(self) -> None:
        """Faust would log every partition that is merely idle as an error."""


class Transport(driver.Transport):
    Consumer = Consumer
    membership: Membership
