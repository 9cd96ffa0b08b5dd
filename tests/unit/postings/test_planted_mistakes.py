"""Matching the cards of generated books, judged by the events that the postings came from."""

from decimal import Decimal

import pytest

from benchmarks.planted_mistakes import NAMED_BY_CARDS, count, matched
from cli.generator.journal import Contract, invent_companies, invent_group


def test_every_planted_mistake_is_named_and_no_false_pair_is_shown_as_certain():
    counts = count(seeds=range(3), invoices=6)

    assert counts["own", "named"] == counts["own", "planted"] >= 3 * len(NAMED_BY_CARDS)
    assert (
        counts["recurring", "named"] + counts["recurring", "in doubt"] == counts["recurring", "planted"] > 0
    )
    assert counts["certain", "false"] == 0 < counts["certain", "pairs"]


@pytest.mark.parametrize("quotes_numbers", [True, False])
def test_many_equal_amounts_with_reversals_leave_nothing_open_and_no_false_pair_certain(quotes_numbers):
    a, b = invent_companies(2)
    contract = Contract(a, b, "Абонентский", fee=Decimal("12200.00"), quotes_numbers=quotes_numbers)

    result = matched(invent_group(5, [a, b], invoices=150, outsiders=0, contracts=[contract]), a, b)

    assert result.open_items == []
    assert [item for item in result.items if item.is_certain and result.is_false(item)] == []
    assert (sum(item.is_certain for item in result.items) > 150) == quotes_numbers
