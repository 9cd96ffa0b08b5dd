import asyncio

import pytest

from benchmarks.__main__ import PARTS, Bench, run_parts
from benchmarks.checks import require_stored
from benchmarks.figures import WrongWork
from benchmarks.stages import open_stages
from benchmarks.workload import QUICK, company, sample


async def test_every_benchmark_runs_and_finds_its_work_right(services):
    """Two at a time, since no time counts here. A part raises WrongWork if a result is wrong."""
    bench, remaining = Bench(QUICK, services=services), iter(PARTS)
    await asyncio.gather(run_parts(bench, remaining), run_parts(bench, remaining))


async def test_a_benchmark_fails_on_one_wrong_kopeck(services):
    given = sample(100)
    async with open_stages(services) as stages:
        (entity,) = await stages.add_entities(company(0))
        stored = {await stages.process(entity, given): given}
        await require_stored(stages.sql, stored)
        await stages.sql(
            "UPDATE osv_entry SET turnover_debit = turnover_debit + 0.01 "
            "WHERE row_number = (SELECT max(row_number) FROM osv_entry)"
        )
        with pytest.raises(WrongWork):
            await require_stored(stages.sql, stored)
