"""Pages of the reconciliation and the consolidation, for a group in which all companies trade with each other."""

from collections import defaultdict

from benchmarks.deployment import deployed
from benchmarks.figures import Series, heading, require_equal, show_ratio, show_time
from benchmarks.workload import Sample
from cli.generator import write
from cli.generator.journal import invent_group
from cli.runtime.wiring import Wiring
from domain.model.access import SYSTEM
from domain.model.cards import Window
from domain.reports.reconciliation import list_pairs

_SETTLEMENT_ACCOUNTS = {"58", "60", "62", "66", "67", "75", "76", "80"}
_PAGES = {
    "a page of 100 pairs": ("/reconciliation", {}),
    "the pairs that differ": ("/reconciliation", {"status": "DIFFERENT"}),
    "the summary": ("/reconciliation/summary", {}),
    "the consolidation": ("/consolidation", {}),
}


def _workbook(group, company):
    (period,) = group.quarters
    accounts = sorted(_SETTLEMENT_ACCOUNTS.intersection(group.books(company).accounts(period)))
    sheets = [group.report(company, period, account) for account in (None, *accounts)]
    return Sample(company, "ОСВ.xlsx", write(sheets), 0, None)


async def run(bench):
    size = bench.size
    group = invent_group(1, size.entities, quarters=1, invoices=1, without=("joiner", "correction"))
    period_end, (seller, buyer, *_) = group.quarters[0].end, group.companies
    first, kept, after_a_file, recomputed = (*(defaultdict(Series) for _ in range(3)), Series())
    async with (
        deployed(bench.services) as deployment,
        Wiring(deployment.system.installation.settings()) as wiring,
    ):

        async def open_pages(times, difference):
            pages = {}
            for label, (path, query) in _PAGES.items():
                with times[label].timing(collect=False):
                    pages[label] = await deployment.rest.read(path, period_end=str(period_end), **query)
            differing = [float(pair["difference"]) for pair in pages["the pairs that differ"]["items"]]
            require_equal("the differences", differing, [difference] if difference else [])
            require_equal(
                "what stays", float(pages["the consolidation"]["unreconciled"]["debit"]), difference
            )
            return pages["the summary"]["total"]

        await deployment.add_entities(group.companies)
        await deployment.upload_all([_workbook(group, company)] for company in group.companies)
        await deployment.all_finished()
        while await wiring.ledger.fill_some():
            pass
        pairs = await open_pages(first, 0)
        for number in range(1, size.rounds + 1):
            group = group.plant("not_booked", seller, buyer, amount=1000)
            await deployment.process(_workbook(group, seller))
            await open_pages(after_a_file, 1000 * number)
            await open_pages(kept, 1000 * number)
            with recomputed.timing():
                page = await list_pairs(wiring.library.open(), SYSTEM, period_end, None, None, Window())
            require_equal("the pairs", page.total, pairs)
    heading(f"{size.entities} companies, {pairs:,} pairs")
    for label in _PAGES:
        show_time(f"{label}: first asked", first[label])
        show_time(f"{label}: after one new file", after_a_file[label])
        show_time(f"{label}: nothing changed", kept[label])
    show_time("a page of balances alone, from the documents", recomputed)
    show_ratio("that page against ours", recomputed / kept["a page of 100 pairs"])
    whole = sum(series.median for series in first.values())
    for label in ("a page of 100 pairs", "the consolidation"):
        show_ratio(f"{label} against computing the group", kept[label] / whole, at_most=0.2)
