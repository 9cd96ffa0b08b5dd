"""The reports of a group in which all trade with all, each beside one SQL query for the same sums; then its close."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from benchmarks.deployment import deployed
from benchmarks.figures import Series, heading, require_equal, show, show_ratio, show_time
from benchmarks.usage import MB, cpu_seconds, resident_mb, sampling
from benchmarks.workload import Sample
from cli.generator import write
from cli.generator.journal import invent_group
from domain.kernel.errors import Outage

_SETTLEMENT_ACCOUNTS = {"58", "60", "62", "66", "67", "75", "76", "80"}
_PAGE = 100
_BALANCE = "sum(closing_debit - closing_credit)"
# Shares, capital and a lease's future payments are no debts.
_PAIRS = f"""
    SELECT least(legal_entity_id, group_counterparty_id), greatest(legal_entity_id, group_counterparty_id),
        {_BALANCE} AS difference, sum(turnover_debit), sum(turnover_credit)
    FROM reporting.ledger
    WHERE period_end = $1 AND group_counterparty_id IS NOT NULL AND account_code !~ '^(58[.]01|80|76[.]07[.][159])'
    GROUP BY 1, 2
"""
_BY_ACCOUNT = f"""
    SELECT legal_entity_id, account_code, {_BALANCE}, sum(turnover_debit), sum(turnover_credit)
    FROM reporting.ledger WHERE period_end = $1 GROUP BY 1, 2
"""
_BREAKS = """
    SELECT legal_entity_id, account_code, counterparty_name FROM reporting.ledger
    WHERE period_end IN ($1, date_trunc('quarter', $1::date)::date - 1) GROUP BY 1, 2, 3
    HAVING sum(CASE period_end WHEN $1 THEN opening_debit - opening_credit ELSE closing_credit - closing_debit END) <> 0
"""
_UNLINKED = f"""
    SELECT counterparty_name, counterparty_inn, {_BALANCE} FROM reporting.ledger
    WHERE period_end = $1 AND counterparty_name IS NOT NULL AND group_counterparty_id IS NULL GROUP BY 1, 2
"""


class _Report(NamedTuple):
    path: str
    query: str
    is_paged: bool = True


REPORTS = {
    "reconciliation": _Report("/reconciliation", f"{_PAIRS} ORDER BY 1, 2 LIMIT {_PAGE}"),
    "its summary": _Report(
        "/reconciliation/summary", f"SELECT difference = 0, count(*) FROM ({_PAIRS}) pairs GROUP BY 1", False
    ),
    "consolidation": _Report("/consolidation", _BY_ACCOUNT, False),
    "the group's statements": _Report("/consolidation/statements", _BY_ACCOUNT, False),
    "checklist": _Report("/checklist", _BY_ACCOUNT, False),
    "completeness": _Report("/completeness", _BY_ACCOUNT),
    "continuity": _Report("/continuity", _BREAKS),
    "unlinked counterparties": _Report("/unlinked-counterparties", _UNLINKED),
}
# Each asks for every page of its report.
_COMMANDS = "checklist", "consolidation", "reconciliation"


def workbook_of(group, company, period):
    accounts = sorted(_SETTLEMENT_ACCOUNTS.intersection(group.books(company).accounts(period)))
    sheets = [group.report(company, period, account) for account in (None, *accounts)]
    return Sample(company, f"ОСВ {period.end}.xlsx", write(sheets), 0, None)


async def load(deployment, group):
    await deployment.add_entities(group.companies)
    for period in group.quarters:
        await deployment.upload_all([[workbook_of(group, company, period)] for company in group.companies])
    await deployment.all_finished()
    await deployment.books_ready()
    await deployment.sql("ANALYZE")


async def restart_api(deployment):
    """The reports share what the API keeps in memory, so only a new process shows what the first asker waits."""
    deployment.system.api.stop()
    await deployment.system.start(deployment.system.api)
    await deployment.rest.read("/periods")


async def open_page(deployment, times, name, period_end, offset=0):
    window = {"limit": _PAGE, "offset": offset} if REPORTS[name].is_paged else {}
    with times.timing(collect=False):
        query = {"period_end": str(period_end), **window}
        return await deployment.rest.json("GET", REPORTS[name].path, params=query, timeout=None)


async def run(bench):
    size = bench.size
    group = invent_group(
        1, size.entities, quarters=size.quarters, invoices=1, without=("joiner", "correction")
    )
    last, (seller, buyer, *_) = group.quarters[-1], group.companies
    first, later, after_a_file, bare = (defaultdict(Series) for _ in range(4))
    async with deployed(bench.services) as deployment:

        async def send_a_mistake():
            nonlocal group
            group = group.plant("not_booked", seller, buyer, amount=1000)
            await deployment.process(workbook_of(group, seller, last))
            await deployment.books_ready()

        await load(deployment, group)
        for name in REPORTS:
            await restart_api(deployment)
            await open_page(deployment, first[name], name, last.end)
        for number in range(1, size.long_rounds + 1):
            await send_a_mistake()
            pages = {
                name: await open_page(deployment, after_a_file[name], name, last.end) for name in REPORTS
            }
            await _require_difference(deployment, last.end, pages, 1000 * number)
            for name, report in REPORTS.items():
                await open_page(deployment, later[name], name, last.end, offset=_PAGE)
                with bare[name].timing(collect=False):
                    await deployment.sql(report.query, last.end)
        heading(
            f"{size.entities} companies, {size.quarters} quarter(s), {pages['its summary']['total']:,} pairs"
        )
        for name in REPORTS:
            show_time(f"{name}: the query", bare[name])
            for case, times in (
                ("first asked", first),
                ("after a new file", after_a_file),
                ("a later page", later),
            ):
                show_time(f"{name}: {case}", times[name])
                show_ratio("  against the query", times[name] / bare[name].median, at_most=5)
        await _time_commands(deployment, last.end, bare)

        heading("The close")
        close = await _sign(deployment, last.end, first["checklist"])
        await deployment.rest.json(
            "POST", f"/closes/{close['id']}/reopen", json={"reason": "Замер"}, timeout=None
        )
        await send_a_mistake()
        close = await _sign(deployment, last.end, first["checklist"])
        await _compare(deployment, close)
        await _download_pack(deployment, close)


async def _time_commands(deployment, period_end, bare):
    for name in _COMMANDS:
        seconds = Series()
        with seconds.timing(collect=False):
            result = await deployment.system.run(
                "report", name, "--period-end", period_end, "--format", "csv"
            )
        require_equal(f"what `report {name}` complains of", result.stderr if result.returncode else "", "")
        show_time(f"`oborotka report {name}`, whole", seconds)
        show_ratio("  against the query", seconds / bare[name].median)


async def _sign(deployment, period_end, first_checklist):
    waits, seconds = Series(), Series()

    async def wait_as_a_file_would():
        while True:
            with waits.timing(collect=False), suppress(Outage):
                async with deployment.wiring.uow() as uow:
                    await uow.closes.lock(shared=True)
            await asyncio.sleep(0.1)

    waiting = asyncio.create_task(wait_as_a_file_would())
    with seconds.timing(collect=False):
        body = {"period_end": str(period_end), "force": True, "reason": "Замер"}
        close = await deployment.rest.json("POST", "/closes", 201, json=body, timeout=None)
    # The wait that the signature has just ended.
    await asyncio.sleep(0.2)
    waiting.cancel()
    await asyncio.wait([waiting])
    show_time(f"signing version {close['version']}", seconds)
    show_ratio("  against the first checklist", seconds / first_checklist.median)
    show_time("  of which files wait for its lock", Series([max(waits)]))
    return close


async def _compare(deployment, close):
    await restart_api(deployment)
    api, seconds = [deployment.system.api.pid], Series()
    before = resident_mb(api, children=False)
    async with sampling(lambda: resident_mb(api, children=False)) as sizes:
        with seconds.timing(collect=False):
            changes = await deployment.rest.json("GET", f"/closes/{close['id']}/changes", timeout=None)
    require_equal("the pairs that have changed", len(changes["pairs"]), 1)
    show_time("comparing the two versions", seconds)
    show("  the API grows by", f"{max(sizes) - before:,.0f} MB", "under 100 MB", max(sizes) - before < 100)


async def _download_pack(deployment, close):
    api, first_byte, whole, size = deployment.system.api.pid, Series(), Series(), 0
    before, used = resident_mb([api], children=False), cpu_seconds(api, children=False)
    request = deployment.rest.build_request("GET", f"/closes/{close['id']}/pack", timeout=None)
    async with sampling(lambda: resident_mb([api], children=False)) as sizes:
        with whole.timing(collect=False):
            with first_byte.timing(collect=False):
                response = await deployment.rest.send(request, stream=True)
            require_equal("the pack's status", response.status_code, 200)
            async for piece in response.aiter_bytes():
                size += len(piece)
    show_time(f"the auditor's pack, {size / MB:,.0f} MB", whole)
    show_time("  its first byte", first_byte)
    show_time("  the API's processor time", Series([cpu_seconds(api, children=False) - used]))
    show("  the API grows by", f"{max(sizes) - before:,.0f} MB")


async def _require_difference(deployment, period_end, pages, planted):
    differing = await deployment.rest.read("/reconciliation", period_end=str(period_end), status="DIFFERENT")
    require_equal(
        "the differences", [abs(float(pair["difference"])) for pair in differing["items"]], [planted]
    )
    require_equal("what stays", float(pages["consolidation"]["unreconciled"]["debit"]), planted)
    require_equal("breaks between the quarters", pages["continuity"]["total"], 0)
    by_query = [
        abs(row["difference"]) for row in await deployment.sql(_PAIRS, period_end) if row["difference"]
    ]
    require_equal("the query's differences", by_query, [planted])
