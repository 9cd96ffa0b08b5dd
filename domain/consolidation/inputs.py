"""All that the journal is computed from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Self
from uuid import UUID

from domain.adjustments.carrying import awaiting_a_kind, in_force
from domain.adjustments.impairment import without_goodwill_of, written_off
from domain.adjustments.model import Adjustment
from domain.books.ledger import Ledger
from domain.consolidation.income.reading import IncomeInputs
from domain.consolidation.ownership import Ownership, in_the_group_this_year
from domain.consolidation.ports import UnitOfWork
from domain.kernel.access import SYSTEM
from domain.reconciliation.queries import view_of
from domain.reconciliation.view import ReconciliationView
from domain.statements.reading import read_table
from domain.statements.table import LineTable


@dataclass(frozen=True)
class Inputs:
    """A step's new input goes here, and into `inputs_key`."""

    # With the members' books, the explanations and the tolerance.
    reconciliation: ReconciliationView
    # Those that are posted at this date, carried ones too.
    adjustments: list[Adjustment]
    # Those since the last signed period that are not posted, and may have been meant to be.
    without_a_kind: list[Adjustment]
    # Of the goodwill of each company that has left this year.
    impairments: Mapping[UUID, Decimal]
    ownership: Ownership
    lines: LineTable
    income: IncomeInputs
    # Where the group's share in a company changed this year: its `eliminated_profit` on the days around that.
    eliminated_earlier: Mapping[tuple[UUID, date], Decimal] = field(default_factory=dict)

    @classmethod
    async def read(cls, uow: UnitOfWork, period_end: date, *, as_opened: bool = False) -> Self:
        """Applies no access policy. With `as_opened`, from the reports that open on the next day."""
        view = await view_of(uow, SYSTEM, period_end, as_opened=as_opened)
        ledger = await Ledger.of(uow, await in_the_group_this_year(uow, period_end))
        ledger = ledger.as_opened_after(period_end) if as_opened else ledger
        signed = [day for day in await uow.closes.signed_periods() if day < period_end]
        without_a_kind = awaiting_a_kind(view.adjustments, period_end, since=max(signed, default=date.min))
        ownership = await Ownership.read(uow, ledger, period_end)
        leavers = {each: span.end for each, span in ownership.spans.items() if ownership.is_gone(each)}
        gone = {
            each.id for each in await uow.directory.entities() if (each.member_to or date.max) < period_end
        }
        gone.update(leavers)
        return cls(
            reconciliation=view,
            adjustments=[without_goodwill_of(gone, each) for each in in_force(view.adjustments, period_end)],
            impairments={
                each: written_off(view.adjustments, each, day, period_end) for each, day in leavers.items()
            },
            without_a_kind=without_a_kind,
            ownership=ownership,
            income=await IncomeInputs.read(uow, ledger, ownership),
            lines=await read_table(uow),
        )
