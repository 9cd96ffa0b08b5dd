"""Balances can agree while the trade behind them does not."""

import pytest

from cli.generator import Line, month, quarter
from domain.reconciliation.view import PairFilter
from tests.support.holding import Q2, codes, owed

SET_OFF = {"62.01": (600, 600), "62.02": (600, 600)}


def lines(partner, turnovers):
    return [
        Line(account, partner, debit=debit, credit=credit) for account, (debit, credit) in turnovers.items()
    ]


@pytest.mark.parametrize(
    ("ours", "theirs", "check"),
    [
        ({"62.01": (610, 600)}, {"60.01": (0, 10)}, "DIFFERENT"),
        ({"62.01": (610, 600)}, {"76.05": (600, 610)}, "MATCHED"),
        (SET_OFF, {"60.01": (600, 600)}, "MATCHED"),
        (SET_OFF, {"60.01": (600, 600), "60.02": (600, 600)}, "MATCHED"),
        (SET_OFF, {"60.01": (1200, 1200)}, "DIFFERENT"),
        ({"62.01": (610, 600)}, {"76.09": (600, 610)}, "MATCHED"),
        ({"62.01": (610, 600), "76.09": (900, 900)}, {"60.01": (0, 10), "76.09": (900, 900)}, "DIFFERENT"),
        ({"62.01": (10, 0), "62.21": (77, 77)}, {"60.01": (0, 10), "60.21": (70, 70)}, "MATCHED"),
        ({"58.03": (610, 600)}, {"66.03": (0, 10)}, "NOT_CHECKED"),
    ],
)
async def test_rouble_trade_is_judged_without_set_offs(holding, alpha, beta, ours, theirs, check):
    holding.send_chart(alpha, *lines("Бета", ours))
    holding.send_chart(beta, *lines("Альфа", theirs))

    pair = await holding.pair()

    assert (pair.status, pair.turnover_check) == ("MATCHED", check)
    assert codes(pair.warnings) == ["TURNOVER_DIFFERS"] * (check == "DIFFERENT")


@pytest.mark.parametrize(("theirs", "check"), [(600, "NOT_CHECKED"), (1200, "MATCHED"), (1300, "DIFFERENT")])
async def test_account_in_one_lump_is_judged_only_where_set_offs_cannot_explain_it(
    holding, alpha, beta, theirs, check
):
    holding.send(alpha, *lines("Бета", SET_OFF), sub_accounts=False)
    holding.send(beta, Line("60.01", "Альфа", debit=theirs, credit=theirs))

    assert (await holding.pair()).turnover_check == check


async def test_turnovers_over_different_dates_are_neither_shown_nor_judged(holding, alpha, beta):
    holding.send(alpha, Line("62.01", "Бета", debit=610, credit=600), period=Q2)
    holding.send(beta, owed("60.01", "Альфа", -10), period=month(2026, 6))

    pair = await holding.pair(Q2)

    assert (pair.status, pair.warnings, pair.turnover_check) == ("MATCHED", [], "NOT_CHECKED")
    assert (pair.classes[0].a_turnover_debit, pair.classes[0].turnover_start) == (None, None)
    assert (await holding.view(Q2)).summary(PairFilter()).turnovers_not_checked == 1


async def test_settled_pair_in_years_to_date_still_has_its_turnovers_judged(holding, alpha, beta):
    half_year = quarter(2026, 2, cumulative=True)
    holding.send(alpha, Line("62.01", "Бета", debit=610, credit=610), period=half_year)
    holding.send(beta, Line("60.01", "Альфа", debit=10, credit=10), period=half_year)

    assert codes((await holding.pair(Q2)).warnings) == ["TURNOVER_DIFFERS"]
