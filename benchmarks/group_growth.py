"""The first report in a new process, for a group and for one five times as large, in which each trades with ten."""

from collections import defaultdict

from benchmarks.deployment import deployed
from benchmarks.figures import Series, heading, require_equal, show_ratio, show_time
from benchmarks.group_reports import REPORTS, load, open_page, restart_api
from cli.generator.journal import Contract, invent_companies, invent_group

_TIMED = "consolidation", "the group's statements", "checklist"
_GROWTH = 5
# Each company has so many buyers and as many sellers. If all traded with all, each one's books would grow too.
_BUYERS = 5


def _group_of(count, quarters):
    companies, contracts = invent_companies(count), []
    for at, seller in enumerate(companies):
        for step in range(1, min(_BUYERS, (count - 1) // 2) + 1):
            buyer = companies[(at + step) % count]
            contracts.append(Contract(seller, buyer, f"Договор № {at}-{step}", goods=step % 2 == 0))
    without = "joiner", "correction"
    return invent_group(1, companies, quarters=quarters, invoices=1, contracts=contracts, without=without)


async def run(bench):
    counts = small, large = bench.size.entities, _GROWTH * bench.size.entities
    first, bare = defaultdict(Series), defaultdict(Series)
    for count in counts:
        group = _group_of(count, min(bench.size.quarters, 2))
        period_end = group.quarters[-1].end
        async with deployed(bench.services) as deployment:
            await load(deployment, group)
            for name in _TIMED * bench.size.closes:
                await restart_api(deployment)
                await open_page(deployment, first[name, count], name, period_end)
                with bare[name, count].timing(collect=False):
                    await deployment.sql(REPORTS[name].query, period_end)
            summary = await open_page(deployment, Series(), "its summary", period_end)
            require_equal("the pairs that match", summary["counts"]["MATCHED"], summary["total"])
    for name in _TIMED:
        heading(f"The first {name.removeprefix('the ')}")
        for count in counts:
            show_time(f"{count:,} companies", first[name, count])
            show_ratio("  against the query", first[name, count] / bare[name, count], at_most=5)
        for_each = first[name, large] / first[name, small] / _GROWTH
        show_ratio(f"for each company, {large:,} against {small:,}", for_each, at_most=1.3)
