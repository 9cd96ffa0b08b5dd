import asyncio

from streams import turns
from streams.turns import MessageTurn, Places


async def finishing_order(messages, places):
    """For each message as it goes on, how many have been read by then."""
    shared, read, seen = Places(places), [], []

    async def handle(number):
        turn = MessageTurn(shared, print)
        await turn.take_place()
        await asyncio.sleep(0)
        read.append(number)
        await turn.finish_together()
        seen.append(len(read))

    await asyncio.gather(*map(handle, range(messages)))
    return seen


async def test_a_queue_finishes_in_groups_and_its_last_message_waits_for_nobody(monkeypatch):
    monkeypatch.setattr(turns, "_LONGEST_GATHERING_SECONDS", None)
    assert await finishing_order(1, places=1) == [1]
    assert await finishing_order(20, places=1) == [16] * 16 + [20] * 4


async def test_a_message_does_not_wait_long_for_a_slow_one_behind_it(monkeypatch):
    monkeypatch.setattr(turns, "_LONGEST_GATHERING_SECONDS", 0.01)
    places = Places(1)
    first, slow = MessageTurn(places, print), MessageTurn(places, print)
    await first.take_place()
    queued = asyncio.create_task(slow.take_place())
    await asyncio.sleep(0)

    await first.finish_together()

    assert queued.done() and places.finishing == []
