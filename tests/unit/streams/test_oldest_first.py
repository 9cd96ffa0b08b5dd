import time
from random import Random
from types import SimpleNamespace

from streams.faust_patches.oldest_first import OldestFirst


class Backlog:
    """As aiokafka's fetcher does, it empties one partition before the next."""

    def __init__(self, timestamps_by_partition):
        self.held = {
            partition: [SimpleNamespace(timestamp=each) for each in timestamps]
            for partition, timestamps in enumerate(timestamps_by_partition)
        }
        self._order = OldestFirst()

    async def _take(self, partitions, _seconds, most):
        for partition in partitions or self.held:
            if records := self.held[partition][:most]:
                del self.held[partition][:most]
                return {partition: records}
        return {}

    async def fetch(self):
        fetched = await self._order.fetch(self._take, list(self.held), 1, 50)
        return {partition: [each.timestamp for each in records] for partition, records in fetched.items()}


async def test_a_backlog_is_read_whole_about_as_it_was_sent_and_each_partition_in_order():
    random, sent = Random(1), [[] for _ in range(6)]
    for moment in range(2000):
        random.choices(sent, weights=[1, 1, 1, 1, 1, 3])[0].append(moment)
    backlog, read, count = Backlog(sent), [[] for _ in sent], 0

    while fetched := await backlog.fetch():
        moments = [moment for own in fetched.values() for moment in own]
        assert len(moments) <= 50
        assert all(abs(moment - count) < 150 for moment in moments)
        count += len(moments)
        for partition, own in fetched.items():
            read[partition] += own

    assert read == sent


async def test_a_partition_with_a_clock_far_ahead_waits_only_for_what_was_sent_before():
    now = time.time() * 1000
    backlog = Backlog([[now + 60_000] * 500, [now * 2] * 500])

    fetches = [await backlog.fetch() for _ in range(3)]

    assert all(len(each.get(1, ())) > 10 for each in fetches)
