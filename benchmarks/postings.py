"""Two account cards: matching them, beside sorting the same postings; then a large pair's pages over HTTP."""

import asyncio
from decimal import Decimal

from benchmarks.deployment import deployed
from benchmarks.figures import Series, heading, require_equal, show, show_ratio, show_time
from benchmarks.planted_mistakes import movements
from benchmarks.usage import cpu_seconds, resident_mb, sampling
from benchmarks.workload import Sample
from cli.generator import write
from cli.generator.cards import pair_cards
from cli.generator.journal import Contract, invent_companies, invent_group
from cli.generator.journal.invention import FEATURES
from domain.reconciliation.matching.items import ItemStatus, amount_of
from domain.reconciliation.matching.match import match

_CONTRACTS = {
    "numbers are quoted": {},
    "no numbers, one amount": {"fee": Decimal("12200.00"), "quotes_numbers": False},
}
# An invoice with its payment gives the buyer about this many postings.
_POSTINGS_AN_INVOICE = 3
_PLANTED = Decimal("1845.50")
_PAGE = 100
_MOST_MB = 300


def _trade(a, b, invoices, terms):
    contracts = [Contract(a, b, "Договор 7", **terms)]
    group = invent_group(
        5, [a, b], quarters=1, invoices=invoices, outsiders=0, contracts=contracts, without=FEATURES
    )
    return group.plant("not_booked", amount=_PLANTED)


async def run(bench):
    for label, terms in _CONTRACTS.items():
        _in_memory(bench.size, label, terms)
    async with deployed(bench.services) as deployment:
        a, b, c, d = invent_companies(4)
        # The seller's card has two postings an invoice, so that is the smaller one's size.
        large = await _send_pair(deployment, _trade(a, b, bench.size.large_rows * 13 // 25, {}))
        small = await _send_pair(deployment, _trade(c, d, 2 * _PAGE, {}))
        await _over_http(deployment, bench.size, large, small)


def _in_memory(size, label, terms):
    times, sorting, counts = {}, Series(), {}
    for postings in (size.medium_rows, size.large_rows):
        group = _trade(*invent_companies(2), postings // _POSTINGS_AN_INVOICE, terms)
        sides = group.companies, group.companies[::-1]
        a, b = (movements(group, own, other, group.quarters[0], {}) for own, other in sides)
        times[postings], counts[postings] = Series(), len(a) + len(b)
        for _ in range(size.long_rounds):
            with times[postings].timing():
                items = match(a, b)
            left = [amount_of([*item.a, *item.b]) for item in items if item.status is not ItemStatus.MATCHED]
            require_equal("what is left open", (sum(left), _PLANTED in left), (_PLANTED, True))
    for _ in range(size.long_rounds):
        with sorting.timing():
            sorted(a + b, key=lambda each: (each[0].amount, each[1].date, each[1].document))
    small, large = times.values()
    heading(f"Cards of {len(a):,} and {len(b):,} postings: {label}")
    show_time("matching", large)
    show_ratio("against sorting the postings", large / sorting)
    growth = counts[size.large_rows] / counts[size.medium_rows]
    show_ratio("time a posting, against cards a tenth the size", large / small / growth, at_most=2)


async def _send_pair(deployment, group):
    """Both companies' trial balances and cards. Returns the query that names the pair."""
    (a, b), period = group.companies, group.quarters[0]
    await deployment.add_entities(group.companies)
    for own, other, account in ((a, b, "62"), (b, a, "60")):
        files = [Sample(own, "ОСВ.xlsx", write(group.report(own, period, account)), 0, None)]
        for number, card in enumerate(pair_cards(group.books(own), other, period)):
            files.append(Sample(own, f"Карточка {number}.xlsx", write(card, "xlsx"), 0, None))
        await deployment.upload_all([[file] for file in files])
    await deployment.all_finished()
    await deployment.books_ready()
    ids = deployment.entities[a]["id"], deployment.entities[b]["id"]
    return {"period_end": str(period.end), "entity_a_id": ids[0], "entity_b_id": ids[1], "limit": _PAGE}


async def _over_http(deployment, size, large, small):
    rest, api = deployment.rest, deployment.system.api
    users = [await rest.add_user("viewer", all_branches=True) for _ in range(3)]

    async def page(pair, user=None, offset=0):
        params = {**pair, "offset": offset}
        return await rest.json("GET", "/reconciliation/postings", params=params, headers=user, timeout=None)

    await page(small)
    before, started, waits = resident_mb([api.pid]), cpu_seconds(api.pid), Series()
    async with sampling(lambda: resident_mb([api.pid])) as memory:
        opening = asyncio.gather(*(page(large, user) for user in users))
        while not opening.done():
            with waits.timing(collect=False):
                await rest.read("/me")
            await asyncio.sleep(0.02)
        first, *others = await opening
    three = cpu_seconds(api.pid) - started
    require_equal("the three answers", others, [first, first])
    require_equal(
        "what is left open", (Decimal(first["unmatched_amount"]), first["is_complete"]), (_PLANTED, True)
    )

    # Seen from its other side, the pair is matched anew.
    started = cpu_seconds(api.pid)
    await page({**large, "entity_a_id": large["entity_b_id"], "entity_b_id": large["entity_a_id"]})
    one = cpu_seconds(api.pid) - started

    of_large, of_small = Series(), Series()
    for _ in range(size.uploads // 4):
        with of_large.timing(collect=False):
            await page(large, offset=first["total"] - _PAGE)
        with of_small.timing(collect=False):
            await page(small, offset=_PAGE)

    postings = await deployment.connection.fetchval("SELECT max(entry_count) FROM document")
    heading(f"A pair of {first['total']:,} items over HTTP; its larger card has {postings:,} postings")
    show("the API's processor time for one user", f"{one:.1f} s")
    show_ratio("three users at once, against one", Series([three / one]), at_most=1.5)
    grown = max(memory) - before
    show("the API's growth meanwhile", f"{grown:.0f} MB", f"under {_MOST_MB} MB", grown < _MOST_MB)
    show_time("a light request meanwhile", waits)
    show_time("the slowest of them", Series([max(waits)]))
    show_time("its last page", of_large)
    show_ratio("against a page of a small pair", of_large / of_small, at_most=1.2)
