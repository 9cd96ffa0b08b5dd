"""Small files in one transaction, on Postgres."""

import asyncio
from dataclasses import replace
from uuid import UUID

from cli.generator import generate, quarter, write
from domain.books.rows_in_hand import take_rows
from domain.documents.messages import RecognitionReport, RecognitionRequest
from infra.postgres.books.sources import PostgresSources
from tests.support.agents import mapper_in_process


async def recognized(desk, *uploads):
    for entity, report in uploads:
        await desk.rest.upload(entity, write(report))
    await desk.deliver(*await desk.take(RecognitionRequest))
    return [each for each in await desk.take(RecognitionReport) if each.status != "processing"]


async def test_files_that_come_together_share_a_transaction_and_each_has_its_own_rows(desk, alpha):
    sheets = [generate(seed, rows=10 + 10 * seed, period=quarter(2026, 1 + seed // 2)) for seed in range(4)]
    reports = await recognized(desk, *((alpha, each) for each in sheets))

    assert await asyncio.gather(*map(desk.mapper, reports)) == [True] * 4

    stored = await desk.sql(
        "SELECT f.status, count(*), min(e.xmin::text) FROM stored_file f JOIN document d ON d.stored_file_id = f.id "
        "JOIN osv_entry e ON e.document_id = d.id GROUP BY f.id ORDER BY f.uploaded_at"
    )
    statuses, rows, transactions = zip(*stored, strict=True)
    assert statuses == ("SUPERSEDED", "PROCESSED") * 2
    assert (list(rows), len(set(transactions))) == ([len(each.entries) for each in sheets], 1)


async def test_a_worker_maps_its_own_small_result_without_fetching_it_and_then_forgets_it(
    desk, alpha, monkeypatch
):
    kept = desk.wiring.just_written
    monkeypatch.setattr(desk, "parser", replace(desk.parser, just_written=kept))
    reports = await recognized(desk, (alpha, generate(1)))
    monkeypatch.setattr(desk.objects, "get", None)

    mapper = replace(mapper_in_process(desk.uow, desk.objects), just_written=kept)
    assert await mapper.map_batch(reports) == [True]
    take_rows(kept, UUID(alpha["id"]))
    assert kept.bytes_used == 0


async def test_books_from_the_rows_in_hand_are_those_from_the_stored_rows(desk, alpha, monkeypatch):
    kept, company = desk.wiring.just_written, UUID(alpha["id"])
    sheets = [generate(seed, account="60", period=quarter(2026, seed)) for seed in (1, 2)]
    reports = await recognized(desk, *((alpha, each) for each in sheets))
    await replace(mapper_in_process(desk.uow, desk.objects), just_written=kept).map_batch(reports)
    stored = "SELECT xmin::text FROM books ORDER BY id"

    with monkeypatch.context() as patched:
        patched.setattr(PostgresSources, "rows", None)
        await desk.wiring.book_keeper.refresh(company, take_rows(kept, company))
    from_hand = await desk.sql(stored)
    await desk.wiring.book_keeper.refresh(company, rebuild=True)

    assert len(from_hand) == 2
    assert await desk.sql(stored) == from_hand


async def test_a_company_whose_slots_are_locked_holds_up_no_other(desk, alpha):
    beta = await desk.rest.add_entity("Бета")
    busy, free = await recognized(desk, (alpha, generate(1)), (beta, generate(2)))

    async with desk.uow() as holder:
        await holder.documents.lock_related(await holder.files.get(busy.file_id))
        assert await mapper_in_process(desk.uow, desk.objects).map_batch([busy, free]) == [None, True]

    assert (await desk.rest.card(busy.file_id))["documents"] == []
    assert await desk.mapper(busy) is True
