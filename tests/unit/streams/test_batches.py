"""Messages share a transaction, and no fate."""

import asyncio

import pytest

from streams import batches
from streams.batches import Batches


@pytest.fixture(autouse=True)
def no_gathering(monkeypatch):
    monkeypatch.setattr(batches, "GATHERING_SECONDS", 0)


async def test_messages_that_come_during_a_batch_form_the_next_and_none_ends_before_its_own():
    seen, commit = [], asyncio.Event()

    async def together(messages):
        seen.append(messages)
        await commit.wait()
        return [message % 2 == 0 for message in messages]

    handle = Batches(together, None).handle
    handling = [asyncio.create_task(handle(0))]
    while not seen:
        await asyncio.sleep(0)
    handling += [asyncio.create_task(handle(message)) for message in (1, 2, 3)]
    assert not (await asyncio.wait(handling, timeout=0.01))[0]
    handling.pop().cancel()
    commit.set()

    assert await asyncio.gather(*handling) == [True, False, True]
    assert seen == [[0], [1, 2, 3]]


async def test_a_batch_takes_no_more_than_its_limit_and_the_rest_follow_in_order():
    seen = []

    async def together(messages):
        seen.append(messages)
        return [True] * len(messages)

    assert all(await asyncio.gather(*map(Batches(together, None, largest=2).handle, range(5))))
    assert seen == [[0, 1], [2, 3], [4]]


@pytest.mark.parametrize("error", [ValueError, asyncio.CancelledError])
async def test_message_that_breaks_its_batch_fails_alone(error):
    async def together(_messages):
        raise error

    async def alone(message):
        return bool(1 / message)

    ends = await asyncio.gather(*map(Batches(together, alone).handle, (1, 0, 2)), return_exceptions=True)

    assert [type(end) for end in ends] == [bool, ZeroDivisionError, bool]
