"""What becomes of an impairment of goodwill once its company has left the group."""

from collections.abc import Collection, Sequence
from datetime import date
from decimal import Decimal
from uuid import UUID

from domain.adjustments.carrying import in_force, standing_lines
from domain.adjustments.model import Adjustment
from domain.books.results import RETAINED_EARNINGS, is_result
from domain.kernel.accounts import root_of
from domain.kernel.amounts import ZERO
from domain.kernel.periods import eve_of, quarter_to
from domain.statements.units import GroupAccount


def written_off(adjustments: Sequence[Adjustment], company_id: UUID, left_on: date, day: date) -> Decimal:
    """By how much the company's goodwill was impaired when it left, as the period to `day` takes it.

    An earlier year's impairment counts even if it was ended for the quarter of the sale: it has been a cost once.
    """
    counted = in_force(adjustments, day)
    posted = {each.series for each in counted}
    for each in in_force(adjustments, eve_of(quarter_to(left_on))):
        is_this_years = any(is_result(line.account) for line in standing_lines(each, day))
        if each.series not in posted and not is_this_years:
            counted.append(each)
    amount = ZERO
    for adjustment in counted:
        for line in adjustment.lines:
            if line.account == GroupAccount.GOODWILL and line.legal_entity_id == company_id:
                amount -= line.amount
    return amount


def without_goodwill_of(gone: Collection[UUID], adjustment: Adjustment) -> Adjustment:
    """Their goodwill has gone with them, so its impairment is the group's own, against retained earnings."""
    named = {line.legal_entity_id for line in adjustment.lines if line.account == GroupAccount.GOODWILL}
    lines = []
    for line in adjustment.lines:
        account = RETAINED_EARNINGS if line.account == GroupAccount.GOODWILL else line.account
        is_on_equity = root_of(account) == RETAINED_EARNINGS or is_result(account)
        if is_on_equity and line.legal_entity_id in named and line.legal_entity_id in gone:
            lines.append(line.model_copy(update={"account": account, "legal_entity_id": None}))
        else:
            lines.append(line)
    return adjustment.model_copy(update={"lines": lines})
