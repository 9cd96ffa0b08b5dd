"""How often matching names a planted mistake, and how often it pairs wrongly, on generated books."""

from collections import Counter
from dataclasses import dataclass
from uuid import uuid4

from benchmarks.figures import heading, require_equal, show
from cli.generator.cards import pair_cards
from cli.generator.journal import MISTAKES, invent_group
from cli.generator.journal.group import debt_class_of
from domain.reconciliation.matching.entries import Movement
from domain.reconciliation.matching.items import ItemStatus, amount_of
from domain.reconciliation.matching.match import match

# A loan booked as an advance is the same posting on both sides: the classes find it, not the cards.
NAMED_BY_CARDS = [mistake for mistake in MISTAKES if mistake != "loan_as_advance"]


@dataclass
class Matched:
    """Two companies' items, beside the events of the journal that their postings came from."""

    items: list
    events: dict

    def events_of(self, entries):
        return {
            self.events[each.document_id, each.row_number] for entry in entries for each in entry.movements
        }

    def is_false(self, item):
        return bool(item.a and item.b) and self.events_of(item.a) != self.events_of(item.b)

    @property
    def open_items(self):
        return [item for item in self.items if item.status is not ItemStatus.MATCHED]

    @property
    def difference(self):
        return sum(amount_of([*item.a, *item.b]) for item in self.open_items)


def movements(group, own, other, period, events):
    """The postings of which just one side is a debt with the other company, as the journal has them."""
    found = []
    for card in pair_cards(group.books(own), other, period):
        document_id, sources = uuid4(), card.sources()
        for row in card.document().postings:
            posting, place = sources[row.row_number], (document_id, row.row_number)
            events[place] = posting.event
            in_debit, in_credit = (_is_debt(side, other) for side in (posting.debit, posting.credit))
            if in_debit and not in_credit and row.debit:
                found.append((Movement(*place, row.debit, row.debit_account, row.credit_account), row))
            elif in_credit and not in_debit and row.credit:
                found.append((Movement(*place, -row.credit, row.credit_account, row.debit_account), row))
    return found


def _is_debt(side, other):
    return side.counterparty == other.spelling and debt_class_of(side.account) not in (None, "INVESTMENT")


def matched(group, a, b):
    period, events = group.quarters[-1], {}
    return Matched(
        match(movements(group, a, b, period, events), movements(group, b, a, period, events)), events
    )


def count(seeds, invoices):
    """Each mistake is planted in each seed's group, once with its own amount and once with a recurring one."""
    counts = Counter()
    for seed in seeds:
        sound = invent_group(seed, companies=3, invoices=invoices, outsiders=0, without=("joiner",))
        fee = next((contract for contract in sound.contracts if contract.fee), None)
        ways = {
            "own": {},
            **({"recurring": {"seller": fee.seller, "buyer": fee.buyer, "amount": fee.fee}} if fee else {}),
        }
        for way, options in ways.items():
            for mistake in NAMED_BY_CARDS:
                group = sound.plant(mistake, **options)
                for planted in group.planted:
                    _judge(matched(group, planted.a, planted.b), planted, way, counts)
    return counts


def _judge(result, planted, way, counts):
    require_equal("the open items' sum", result.difference, planted.difference)
    named = result.events_of([entry for item in result.open_items for entry in (*item.a, *item.b)])
    counts[way, "planted"] += 1
    if named == set(planted.events):
        counts[way, "named"] += 1
    elif any(not item.is_certain for item in result.items):
        counts[way, "in doubt"] += 1
    for item in result.items:
        if item.a and item.b:
            counts["certain" if item.is_certain else "doubtful", "pairs"] += 1
            counts["certain" if item.is_certain else "doubtful", "false"] += result.is_false(item)


async def run(bench):
    seeds = range(10 * bench.size.rounds)
    counts = count(seeds, invoices=20)
    heading(f"{len(seeds)} generated groups of three companies")
    for way, label in (("own", "an amount of their own"), ("recurring", "a subscription's amount")):
        named, planted = counts[way, "named"], counts[way, "planted"]
        show(f"mistakes with {label}: named exactly", f"{named:,} of {planted:,}")
        show("  of the rest, shown with a doubt", f"{counts[way, 'in doubt']:,} of {planted - named:,}")
    for kind in ("certain", "doubtful"):
        show(f"pairs shown as {kind}: false", f"{counts[kind, 'false']:,} of {counts[kind, 'pairs']:,}")
