"""A large result is mapped, and the books are composed, in a process of its own, which has a cap on its memory."""

import asyncio
import threading
from contextlib import closing
from functools import partial
from uuid import UUID

import psutil
import pytest

from cli.generator import generate
from cli.runtime.child import Child, ChildFailed
from cli.runtime.child_work import map_large, refresh_books
from domain.filing.mapper import Mapper
from domain.kernel.cache import Cache
from streams import agents
from tests.support.agents import handler
from tests.support.rest import eventually, leaf_totals

REPORT = generate(seed=1)


async def test_large_result_is_stored_whole_despite_a_killed_process_and_one_past_the_cap_fails_alone(
    desk, alpha, monkeypatch
):
    monkeypatch.setattr("domain.filing.mapper.SMALL_RESULT_BYTES", 100)
    monkeypatch.setattr("domain.filing.mapper.SHARED_RESULT_BYTES", 100)
    monkeypatch.delattr("domain.filing.mapping.map_result")
    sound = await desk.recognized(await desk.request(alpha, REPORT))
    # Few bytes that take hundreds of megabytes once parsed.
    greedy = b'{"documents": [{"rows": [], "padding": [%s[]]}]}' % (b"[0]," * 4_000_000)
    too_large = await desk.answer(await desk.request(alpha, generate(seed=2)), greedy)

    with closing(Child(desk.installation.settings(), memory_mb=400)) as child:
        apart = Mapper(desk.uow, desk.objects, Cache(0), lambda report: child.run(partial(map_large, report)))
        mapper = handler(agents.mapper(apart, 1))

        async def started():
            return child._running

        attempt = asyncio.create_task(mapper(sound))
        (await eventually(started))[0].kill()
        with pytest.raises(ChildFailed, match="status -9"):
            await attempt
        assert await mapper(sound)
        await child.run(partial(refresh_books, UUID(alpha["id"])))
        assert await desk.wiring.book_keeper.progress() == (1, 1)
        assert not await mapper(too_large)

    entries = await desk.rest.entries((await desk.rest.document(sound.file_id))["id"])
    assert (len(entries), leaf_totals(entries)) == (len(REPORT.entries), REPORT.leaf_totals())
    card = await desk.rest.card(too_large.file_id)
    assert (card["status"], card["error_code"]) == ("ERROR", "MEMORY_LIMIT")
    assert "400 MB" in card["error_message"]


async def test_the_worker_goes_on_while_its_child_is_not_yet_taking_large_work(desk, alpha):
    company = UUID(alpha["id"])
    more_than_a_pipe_holds = {(company, "digest"): bytes(8 << 20)}
    with closing(Child(desk.installation.settings(), memory_mb=None)) as child:
        await child.run(partial(refresh_books, company))
        process = psutil.Process(child._running[0].pid)
        process.suspend()
        # Only this would free a loop that is held up.
        rescue = threading.Timer(20, process.resume)
        rescue.start()

        work = asyncio.create_task(child.run(partial(refresh_books, company, in_hand=more_than_a_pipe_holds)))
        await asyncio.sleep(0.1)
        was_rescued = rescue.finished.is_set()
        rescue.cancel()
        process.resume()
        await work

    assert not was_rescued
