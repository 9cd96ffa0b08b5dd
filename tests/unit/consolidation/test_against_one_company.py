"""The group's statements are those of the same business kept as one company, to the kopeck, over two years."""

import gc
import weakref
from collections import ChainMap
from datetime import timedelta
from functools import cache
from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

from cli.generator.sound import EVERYTHING, Habits, sound_group
from domain.consolidation.statements import read_group_statements
from domain.consolidation.steps import consolidate
from domain.statements.sums import nothing_is_waived
from tests.support.rest import eventually
from tests.support.sound import entered, report_quarter


def differences(statements, truth):
    true = truth.balance_sheet | truth.profit_and_loss
    assert statements.lines.keys() == true.keys()
    lines = statements.lines.values()
    return {each.code: each.figure - true[each.code] for each in lines if each.figure != true[each.code]}


@pytest.mark.parametrize(
    ("seed", "features", "habits", "quarters"),
    [
        (0, EVERYTHING, Habits(turnovers=True), 8),
        (1, EVERYTHING - {"branch", "rare_lines"} | {"bargain"}, Habits(cards=True), 3),
    ],
)
async def test_every_line_is_that_of_the_business_kept_as_one_company(seed, features, habits, quarters):
    group = sound_group(seed, features)
    holding = await entered(group)
    for quarter in group.quarters[:quarters]:
        await report_quarter(holding, group, quarter, habits)
        # No card of a debt shows which line bears a lease's depreciation.
        accepted = await holding.accept_estimates(quarter)
        assert [each.code for each in accepted] == (["GROUP_LEASE_UNKNOWN"] if habits.cards else [])

        statements = await holding.statements(quarter)

        assert [each.message for each in statements.findings] == []
        assert differences(statements, group.group_statements(quarter.end)) == {}

    signatures = SimpleNamespace(waivers=AsyncMock(return_value=nothing_is_waived))
    compared = await read_group_statements(holding.uow, signatures, AsyncMock(return_value=None), quarter.end)
    true_on = cache(lambda day: ChainMap(*group.group_statements(day)))
    opening = group.quarters[0].start - timedelta(days=1)
    for line in compared.lines.values():
        for each in line.comparatives:
            # Opening balances give a balance sheet, and no P&L.
            is_known = each.period_end > opening or (
                each.period_end == opening and line in compared.balance_sheet
            )
            assert (line.code, each.amount) == (
                line.code,
                true_on(each.period_end)[line.code] if is_known else None,
            )


@pytest.mark.parametrize("habits", [Habits(), Habits(turnovers=True)], ids=["questions", "entries"])
async def test_a_consolidation_that_nobody_holds_is_freed_without_the_collector(habits):
    group = sound_group(0, EVERYTHING)
    holding = await entered(group)
    for quarter in group.quarters[:3]:
        await report_quarter(holding, group, quarter, habits)
    gc.disable()
    try:
        journal = weakref.ref((await consolidate(holding.uow, quarter.end)).journal)
        # The thread that made it lets go of its result a moment later.
        await eventually(AsyncMock(side_effect=lambda: journal() is None), 5)
    finally:
        gc.enable()
