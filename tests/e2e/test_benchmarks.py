from importlib import import_module
from inspect import iscoroutinefunction

import pytest

from benchmarks.__main__ import PARTS, Bench, run_parts
from benchmarks.checks import require_stored
from benchmarks.figures import WrongWork
from benchmarks.stages import open_stages
from benchmarks.workload import QUICK, company, sample

# Each of the others starts whole deployments, minutes in all. `make bench ARGS=--quick` runs them too.
QUICKLY_RUN = [
    "recognition",
    "formats",
    "mapping",
    "quarter_close",
    "growth",
    "export",
    "planted_mistakes",
    "postings",
]


async def test_the_quick_benchmarks_run_and_find_their_work_right(services):
    """A part raises WrongWork if a result is wrong."""
    await run_parts(Bench(QUICK, services=services), QUICKLY_RUN)


@pytest.mark.parametrize("name", PARTS)
def test_every_benchmark_can_be_loaded(name):
    assert iscoroutinefunction(import_module(f"benchmarks.{name}").run)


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
