"""Faust's aiokafka transport, changed so that it cannot commit past an unprocessed message.

Faust's own acknowledgements are switched off: it acknowledges events that it skips during a rebalance,
tolerates a gap of one, and does not seek back on a partition that has no commit yet. Offsets come from
an `OffsetLedger` instead. These classes rely on private names, which `private_names.py` lists.
"""

import asyncio
import logging
import sys
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, cast

import aiokafka
from aiokafka.coordinator.assignors.roundrobin import RoundRobinPartitionAssignor
from aiokafka.errors import CommitFailedError, IllegalStateError, KafkaError, UnknownError
from faust.transport.drivers import aiokafka as driver
from faust.types import TP, Message
from mode import Service, ServiceT

from streams.faust_patches.offsets import OffsetLedger
from streams.faust_patches.oldest_first import OldestFirst

T = TypeVar("T")

FETCH_MESSAGES = 50
_CALL_SECONDS = 10
# A rebalance under way, and the codes that aiokafka did not expect, such as a coordinator's "not yet".
_PASSING = (CommitFailedError, IllegalStateError, KafkaError, UnknownError)
_logger = logging.getLogger(__name__)
# A Faust subclass would otherwise narrate its start and stop under our module's name.
FAUST_LOGGER = logging.getLogger("faust.oborotka")


class ConsumerDied(Exception):
    """A task that the consumer cannot work without has ended. Only a new process mends that."""


@dataclass(frozen=True)
class Membership:
    """How one agent joins its group. `client_options` are aiokafka's: servers and credentials."""

    topic: str
    group: str
    client_options: Mapping[str, Any]
    session_seconds: float


@dataclass(frozen=True)
class Fetched:
    """Every message below `positions` is in `records`, or in an earlier fetch, or is no message at all."""

    records: Mapping[TP, list[Any]]
    positions: Mapping[TP, int]


def _will_pass(error: Exception) -> bool:
    return not isinstance(error, KafkaError) or error.retriable or type(error) in _PASSING


class ConsumerThread(driver.AIOKafkaConsumerThread):
    """The aiokafka consumer lives in a thread of its own, so that heartbeats outlast a busy event loop."""

    logger = FAUST_LOGGER

    @cached_property
    def _order(self) -> OldestFirst[Any]:
        return OldestFirst()

    def _create_worker_consumer(self, transport: driver.Transport) -> Any:
        assert isinstance(transport, Transport)
        membership = transport.membership
        session_ms = round(membership.session_seconds * 1000)
        return aiokafka.AIOKafkaConsumer(
            # The broker holds a request to join for as long as a dead member's session lasts.
            **{**membership.client_options, "request_timeout_ms": session_ms + 5000},
            group_id=membership.group,
            partition_assignment_strategy=[RoundRobinPartitionAssignor],
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            # Faust would read aborted transactions.
            isolation_level="read_committed",
            session_timeout_ms=session_ms,
            rebalance_timeout_ms=session_ms,
            heartbeat_interval_ms=1000,
            # Every try logs several errors: at the default, an outage fills the log with hundreds a second.
            retry_backoff_ms=500,
            # A full buffer stops polling for as long as the slowest file takes. That is no reason to leave.
            max_poll_interval_ms=2**31 - 1,
            max_poll_records=FETCH_MESSAGES,
            # Not a limit on messages: the broker sends a larger one whole, in its turn.
            max_partition_fetch_bytes=256 * 1024,
            metadata_max_age_ms=30_000,
        )

    async def attempt(self, method: Callable[..., Awaitable[T]], *arguments: object) -> T | None:
        """Run one of the methods below in the thread. None means a failure that will pass; others are raised."""

        async def guarded() -> T | None:
            try:
                async with asyncio.timeout(_CALL_SECONDS):
                    return await method(*arguments)
            except (KafkaError, TimeoutError) as error:
                if not _will_pass(error):
                    raise
                _logger.warning("%s failed and will be repeated: %r", method.__name__, error)
                return None

        return cast(T | None, await self.call_thread(guarded))

    async def rewind(self) -> bool:
        """Go back to the committed offsets, or to the beginning where there are none."""
        consumer = self._ensure_consumer()
        for partition in consumer.assignment():
            committed = await consumer.committed(partition)
            if committed is None:
                await consumer.seek_to_beginning(partition)
            else:
                consumer.seek(partition, committed)
        return True

    async def fetch(self, seconds: float) -> Fetched:
        consumer = self._ensure_consumer()
        take = consumer._fetcher.fetched_records
        records = await self._order.fetch(take, consumer.assignment(), seconds, FETCH_MESSAGES)
        assignment = consumer._subscription.subscription.assignment
        states = {partition: assignment.state_value(partition) for partition in assignment.tps}
        return Fetched(
            {TP(*partition): batch for partition, batch in records.items()},
            {
                TP(*partition): state.position
                for partition, state in states.items()
                if state.has_valid_position
            },
        )

    async def commit_offsets(self, offsets: dict[TP, int], notes: dict[TP, str] | None = None) -> bool:
        consumer = self._ensure_consumer()
        # A commit would queue behind the request to join and be refused as stale. aiokafka would then join
        # under a new name, and the whole group would wait a session for the old one.
        if consumer._coordinator._performed_join_prepare:
            return False
        await consumer.commit(
            {
                aiokafka.TopicPartition(*tp): (offset, (notes or {}).get(tp, ""))
                for tp, offset in offsets.items()
            }
        )
        return True

    async def check_health(self) -> None:
        """aiokafka stops coordinating until its last error is collected, which Faust never does."""
        consumer = self._ensure_consumer()
        coordinator = consumer._coordinator
        for task in (
            coordinator._coordination_task,
            consumer._fetcher.error_future,
            consumer._client._sync_task,
        ):
            if task and task.done():
                raise ConsumerDied(repr(task))
        try:
            coordinator.check_errors()
        except KafkaError:
            # Only joining again restarts the heartbeat.
            coordinator.request_rejoin()
            raise


class Consumer(driver.Consumer):
    logger = FAUST_LOGGER

    _thread: ConsumerThread

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self.ledger: OffsetLedger[TP] = OffsetLedger()
        self.flowing = asyncio.Event()
        self._is_member = False
        # Moves on whenever messages that were fetched may have been dropped.
        self._epoch = 0
        self._rewound_in = -1
        super().__init__(*arguments, **options)

    def _new_consumer_thread(self) -> ConsumerThread:
        return ConsumerThread(self, loop=self.loop, beacon=self.beacon)

    async def on_partitions_revoked(self, revoked: set[TP]) -> None:
        self._interrupt(is_member=False)
        await super().on_partitions_revoked(revoked)

    async def on_partitions_assigned(self, assigned: set[TP], generation_id: int = 0) -> None:
        self._interrupt(is_member=True)
        self.ledger = OffsetLedger()
        await super().on_partitions_assigned(assigned, generation_id)

    def _interrupt(self, *, is_member: bool) -> None:
        self._epoch += 1
        self._is_member = is_member
        self.flowing.clear()

    def resume_flow(self) -> None:
        self._epoch += 1
        # Faust may finish one rebalance after the next has begun.
        if self._is_member:
            self.flowing.set()
        super().resume_flow()

    async def perform_seek(self) -> None:
        """Only `getmany` seeks, between two of its own fetches."""

    async def getmany(self, timeout: float) -> AsyncIterator[tuple[TP, Message]]:  # noqa: ASYNC109
        """Not called while the agent's buffer is full, which is what bounds memory."""
        await self.flowing.wait()
        epoch, thread = self._epoch, self._thread
        if self._rewound_in != epoch and await thread.attempt(thread.rewind):
            self.ledger, self._rewound_in = OffsetLedger(), epoch
            return
        fetched = await thread.attempt(thread.fetch, timeout) if self._rewound_in == epoch else None
        if fetched is None:
            self._epoch += 1
            await asyncio.sleep(0.5)
        elif self._epoch == epoch:
            for partition, record in self._owe(fetched):
                if self._epoch != epoch:
                    return
                # Faust would drop an offset below the last one, as after a reset of one that was out of range.
                self._read_offset.clear()
                yield partition, self._to_message(partition, record)

    def _owe(self, fetched: Fetched) -> list[tuple[TP, Any]]:
        records = [(partition, record) for partition, batch in fetched.records.items() for record in batch]
        for partition, record in records:
            self.ledger.fetched(partition, record.offset)
        # Passes the markers of transactions too, so that the lag can reach zero.
        for partition, position in fetched.positions.items():
            self.ledger.read_to(partition, position)
        return records

    async def _drain_messages(self, fetcher: ServiceT) -> None:
        try:
            await super()._drain_messages(fetcher)
        finally:
            # Faust takes a stray cancellation for a stop, and would idle.
            if not self.app.should_stop:
                await self.crash(sys.exception() or ConsumerDied("fetching has ended"))

    async def force_commit(self, topics: object = None, start_new_transaction: bool = True) -> bool:
        ledger = self.ledger
        offsets, notes = ledger.uncommitted(), ledger.notes()
        if not offsets or not await self._thread.attempt(self._thread.commit_offsets, offsets, notes):
            return False
        ledger.committed(offsets, notes)
        return True

    @Service.task
    async def _watch_health(self) -> None:
        while not self.app.should_stop:
            await self._thread.attempt(self._thread.check_health)
            await self.sleep(1)

    async def verify_all_partitions_active(self) -> None:
        """Faust would log every partition that is merely idle as an error."""


class Transport(driver.Transport):
    Consumer = Consumer
    membership: Membership
