import asyncio

import pytest

from domain.kernel.cache import Cache


class Work:
    def __init__(self):
        self.asked, self.may_end = [], asyncio.Event()

    async def __call__(self, names):
        self.asked.append(names)
        await self.may_end.wait()
        return {name: name.upper() for name in names}


def ask(cache, work, names, size=1):
    return asyncio.create_task(cache.get_many({name: name for name in names}, work, lambda _: size))


@pytest.mark.parametrize("size", [1, 10**9], ids=["kept", "too large to keep"])
async def test_a_value_is_computed_once_however_many_ask(size):
    cache, work = Cache(10_000), Work()
    asking = [ask(cache, work, names, size) for names in ("ab", "bc", "cab")]
    await asyncio.sleep(0)
    work.may_end.set()

    answers = await asyncio.gather(*asking)

    assert ["".join(each.values()) for each in answers] == ["AB", "BC", "CAB"]
    assert work.asked == [["a", "b"], ["c"]]


async def test_the_next_caller_computes_what_a_cancelled_one_began():
    cache, work = Cache(10_000), Work()
    first, second = ask(cache, work, "a"), ask(cache, work, "a")
    await asyncio.sleep(0)
    first.cancel()
    await asyncio.sleep(0)
    work.may_end.set()

    assert await second == {"a": "A"}
    assert work.asked == [["a"], ["a"]]


async def test_the_least_recently_used_value_goes_when_the_bytes_run_out():
    cache, work = Cache(10_000), Work()
    work.may_end.set()
    for name in "abacab":
        await ask(cache, work, name, size=4000)
        assert cache.bytes_used <= 10_000

    assert work.asked == [["a"], ["b"], ["c"], ["b"]]


async def test_a_view_of_a_view_finds_what_both_hold_and_leaves_nothing_in_either():
    async def computed():
        return "computed"

    process = Cache(10_000)
    view = process.private_view()
    inner = view.private_view()
    process.put("first", "of the process", 0)
    view.put("second", "of the view", 0)

    found = [await inner.get(key, computed, len) for key in ("first", "second", "third")]

    assert found == ["of the process", "of the view", "computed"]
    assert (process.take("third"), view.take("third")) == (None, None)
