"""What the companies' statements take from closes: the signed ones, and the waivers."""

from collections.abc import Collection, Mapping
from datetime import date
from uuid import UUID

from pydantic import BaseModel, TypeAdapter

from domain.books.ledger import Ledger
from domain.closes.model import Close, Section
from domain.closes.points.gathering import read_state
from domain.closes.points.of_statements import waived_by
from domain.closes.ports import UnitOfWork
from domain.closes.reports.kinds import GroupReport
from domain.closes.reports.stored import recorded, standing_close
from domain.directory.queries import members_on
from domain.statements.inputs import CompanyInputs
from domain.statements.queries import read_statements
from domain.statements.reading import read_table
from domain.statements.sums import IsWaived, nothing_is_waived
from domain.statements.table import TableLine
from domain.statements.views import CompanyStatements


class SignedStatements(BaseModel):
    """The members' statements, with what was entered for them then."""

    companies: list[CompanyStatements]
    lines: list[TableLine]
    inputs: dict[UUID, CompanyInputs]


async def _to_sign(uow: UnitOfWork, period_end: date) -> SignedStatements:
    """A period is signed only once each of its blockers is waived or forced."""
    members = await Ledger.of(uow, await members_on(uow, period_end))
    statements = await read_statements(uow, ClosesOfStatements(uow), members, period_end, lambda _: True)
    return SignedStatements(
        companies=[each.model_copy(update={"is_signed": True}) for each in statements.values()],
        lines=list((await read_table(uow)).own_lines),
        inputs=await uow.statement_inputs.of_companies(members.entities),
    )


MEMBERS_STATEMENTS = GroupReport(Section.STATEMENTS, TypeAdapter(SignedStatements), _to_sign)


class ClosesOfStatements:
    def __init__(self, uow: UnitOfWork, chosen: Mapping[date, Close | None] | None = None) -> None:
        """`chosen` takes the place of a day's standing close."""
        self._uow, self._chosen = uow, chosen or {}

    async def signed(self, entity_ids: Collection[UUID], day: date) -> dict[UUID, CompanyStatements]:
        close = self._chosen[day] if day in self._chosen else await standing_close(self._uow, day)
        record = await recorded(self._uow, close, MEMBERS_STATEMENTS) if close else None
        companies = record.companies if record else []
        return {each.legal_entity_id: each for each in companies if each.legal_entity_id in entity_ids}

    async def waivers(self, day: date) -> IsWaived:
        # Only the whole checklist tells whether a waiver still holds, so it is not read in vain.
        if not (await self._uow.waivers.of_period(day) or (await self._uow.policy.get()).materiality):
            return nothing_is_waived
        # Stored results bear on no point of the statements.
        return waived_by((await read_state(self._uow, None, day)).accepted)

    async def version(self, day: date) -> str:
        close, waivers = await standing_close(self._uow, day), await self._uow.waivers.of_period(day)
        materiality = (await self._uow.policy.get()).materiality
        return f"{close and close.id} {[each.id for each in waivers]} {materiality}"
