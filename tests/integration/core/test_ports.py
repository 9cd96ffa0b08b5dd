"""The contract of the ports. Each test runs on the in-memory ones and on the real ones."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from io import BytesIO
from uuid import uuid4

import pytest

from cli.generator import Line, from_lines, invent_inn, quarter
from cli.runtime.wiring import Wiring
from domain.closes.model import Close, Section, SignedDocument
from domain.directory.model import Account, Link
from domain.documents.agents import Agent
from domain.documents.dead_letters import DeadLetter
from domain.documents.files import MAPPED, UNFINISHED
from domain.documents.messages import Envelope, Topic
from domain.documents.ports.objects import ObjectMissing, ObjectTooLarge
from domain.kernel.access import Role, User
from domain.kernel.errors import Outage
from tests.support.installation import fresh_installation
from tests.support.memory.log import MemoryLog
from tests.support.memory.office import Office
from tests.support.memory.steps import owing
from tests.support.rest import eventually

Q1, Q2 = quarter(2026, 1), quarter(2026, 2)
NOW = datetime(2026, 7, 1, tzinfo=UTC)
both = pytest.mark.parametrize("kind", ["memory", "real"])


@pytest.fixture
async def office(kind, services):
    if kind == "memory":
        yield Office()
        return
    async with (
        fresh_installation(services, topics=False) as installation,
        Wiring(installation.settings()) as wiring,
    ):
        yield await Office.on(wiring.uow, await wiring.objects())


@pytest.fixture
async def log(kind, services):
    if kind == "memory":
        yield MemoryLog()
        return
    async with fresh_installation(services) as installation, Wiring(installation.settings()) as wiring:
        yield wiring.log


def ids(things):
    return {each.id for each in things}


@both
async def test_transactions_directory_and_journals(office):
    alpha, beta = await office.add_entity(branch="Москва"), await office.add_entity("Бета")
    moscow, link = (
        User(uuid4(), "m@example.com", Role.VIEWER, ["Москва"], "hash"),
        Link(alpha.id, "Б", beta.id),
    )
    envelopes = [Envelope(Topic.UPLOADS, None, bytes([number])) for number in range(3)]
    letter = DeadLetter(uuid4(), Topic.UPLOADS, None, b"{", 0, 0, "intake", "not JSON", NOW)

    async with office.uow() as uow:
        version = await uow.directory.hold_version()
        await uow.users.put(moscow)
        await uow.directory.begin_edit()
        assert await uow.directory.hold_version() != version
    async with office.uow() as uow:
        assert (await uow.users.get(moscow.id), (await uow.directory.snapshot()).version) == (None, version)
        await uow.users.put(moscow)
        await uow.directory.put_link(replace(link, counterparty_id=None))
        await uow.directory.put_link(link)
        await uow.outbox.put(*envelopes)
        added = [await uow.directory.put_accounts([Account("X1", n)], rename=n == "в") for n in "абв"]
        assert (added, [await uow.dead_letters.add(letter) for _ in range(2)]) == ([1, 0, 1], [True, False])
        await uow.commit()

    async with office.uow() as uow:
        assert [await uow.users.lock(moscow.email), await uow.users.by_token_hash("hash")] == [moscow] * 2
        assert [await uow.directory.get(each.id, visible_to=moscow) for each in (alpha, beta)] == [
            alpha,
            None,
        ]
        assert (await uow.directory.by_inn(beta.inn), (await uow.directory.read()).links) == (
            beta,
            {link.id: link},
        )
        assert Account("X1", "в") in await uow.directory.accounts()
        assert [await uow.outbox.take(2), await uow.outbox.take(2)] == [envelopes[:2], envelopes[2:]]
        assert await uow.dead_letters.unresolved([letter.id]) == [letter]
        await uow.dead_letters.save(replace(letter, resolved_at=NOW), was=letter)
        assert await uow.dead_letters.unresolved() == []
        assert (await uow.directory.remove(beta), (await uow.directory.read()).links) == (True, {})


@both
async def test_files_documents_and_closes(office):
    alpha, beta = await office.add_entity(branch="Москва"), await office.add_entity("ООО Бета")
    by_inn = from_lines([Line("62.77", "Иная", opening=1, inn=invent_inn(9))], counterparty_inn="column")
    uploads = [owing(-1), [owing(-2), by_inn], from_lines([Line("62.01", "Гамма", opening=1)], period=Q2)]
    uploads.append(from_lines([Line("76.05", "Гамма", opening=1)]))
    old, book, tied, apart = [(await office.upload(alpha, each)).accepted[0].file_id for each in uploads]
    await office.drain()
    waiting = (await office.upload(alpha, owing(-3))).accepted[0].file_id
    await office.take()

    async with office.uow() as uow:
        files, documents, jobs = uow.files, uow.documents, uow.jobs
        first, second = await files.get(old), await files.get(book)
        assert (
            await files.get(old, visible_to=replace(office.admin, role=Role.EDITOR, branches=["Казань"]))
            is None
        )
        assert [await files.ids(each, alpha.id) for each in (MAPPED, UNFINISHED)] == [
            [old, book, tied, apart],
            [waiting],
        ]
        assert [
            (await files.lock_contents(alpha.id, [each.sha256])).get(each.sha256) for each in (first, second)
        ] == [None, second]
        assert [await files.superseded_copy(alpha.id, each.sha256) for each in (first, second)] == [
            first,
            None,
        ]
        assert not await uow.directory.remove(alpha)
        (job,) = await jobs.current_of([old])
        assert await files.with_jobs([job.id, uuid4()]) == {job.id: (first, job)}
        assert await jobs.last_ordinal(old) == 1
        assert [each.stored_file_id for each in await jobs.unheard_since(uow.now() + timedelta(1))] == [
            waiting
        ]

        family = await documents.all_of_company(alpha.id)
        sixty, sixty_two = family.of_file(book)
        assert set((await documents.lock_related(first)).files) == {old, book, tied}
        assert set(
            (await documents.lock_related(first, series=[family.of_file(apart)[0].series])).files
        ) == set(family.files)
        assert ids(await documents.of_entities([alpha.id])) == set(family.documents)
        assert ids(await documents.of_period(Q1.start, Q1.end)) == ids(
            [sixty, sixty_two, *family.of_file(apart)]
        )
        assert ids(await documents.with_unknown_accounts(["62.77"])) == {sixty_two.id}
        linked = (sixty, "Бета ООО", None, beta.id)
        assert await documents.mentions(["бета"], []) == [linked] == await documents.mentions([], [], [sixty])
        assert await documents.mentions([], [invent_inn(9)]) == [(sixty_two, "Иная", invent_inn(9), None)]

        await files.save_all([(replace(second, name="Новое"), second)])
        await files.save_all(
            [(replace(second, version_no=9), second), (replace(first, name="Старое"), first)]
        )
        assert await files.get(book) == replace(second, name="Новое", version_no=9)
        assert await files.get(old) == replace(first, name="Старое")

        close = Close(uuid4(), Q1.end, 1, [alpha.id], "a@example.com", NOW, None, [], [], "digest")
        signed = SignedDocument(sixty.id, book, alpha.id, "a", "b", "60", None, date.max, sixty.status, "c")
        books = str(list(range(400_000))).encode()
        await uow.closes.add(close, {Section.BOOKS: books}, [signed])
        assert [await uow.closes.section(close.id, each) for each in (Section.BOOKS, Section.STATEMENTS)] == [
            books,
            b"",
        ]
        assert await uow.closes.parts(close.id, list(Section)) == {Section.BOOKS: books}
        assert (await uow.closes.documents(close.id), await uow.closes.signed_periods()) == (
            [signed],
            [Q1.end],
        )
        assert await documents.tied_to_close(Q1.end) == [replace(sixty, signed_for=[Q1.end])]
        await uow.closes.save(reopened := close.reopen(office.admin, NOW, "Правка"), was=close)
        assert (await uow.closes.versions(Q1.end), await uow.closes.signed_periods()) == ([reopened], [])
        assert [await uow.closes.has_file(each) for each in (book, old)] == [True, False]

        await documents.remove(gone := family.of_file(apart)[0])
        await files.remove(family.files[apart], NOW)
        assert (await documents.entries(gone.id), await jobs.current_of([apart])) == ([], [])
        verdicts = await files.verdicts([old, apart, uuid4()])
        assert {each: bool(verdicts[each].deleted_at) for each in verdicts} == {old: False, apart: True}


@both
async def test_objects(office):
    objects = office.objects
    assert [await objects.put("a/1", body, {"k": "v"}) for body in (BytesIO(b"one"), b"other")] == [
        True,
        False,
    ]
    await objects.put("b/1", b"x")
    assert (await objects.get("a/1", 3), await objects.labels("a/1")) == (b"one", {"k": "v"})
    assert b"".join([piece async for piece in objects.chunks("a/1", 3)]) == b"one"
    assert [(each.key, each.size) async for each in objects.under("a/")] == [("a/1", 3)]
    with pytest.raises(ObjectTooLarge):
        await objects.get("a/1", 2)
    for _ in range(2):
        await objects.delete("a/1")
    assert await objects.labels("a/1") is None
    with pytest.raises(ObjectMissing):
        await objects.get("a/1", 3)


@both
async def test_log(log):
    placed = [await log.publish(Envelope(Topic.UPLOADS, b"key", value)) for value in (b"1", b"2")]

    assert [(each.partition, each.offset) for each in placed] == [
        (placed[0].partition, 0),
        (placed[0].partition, 1),
    ]
    assert [[each async for each in log.read(topic)] for topic in (Topic.UPLOADS, Topic.RESULTS)] == [
        placed,
        [],
    ]

    async def progress():
        # A new broker takes a moment to elect the groups' coordinator.
        with suppress(Outage):
            return await log.progress(Agent.INTAKE)

    assert sum((await eventually(progress)).end.values()) == 2
