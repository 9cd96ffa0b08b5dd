"""The group's statements, with what they are made of. Each query raises Forbidden unless the user sees every member."""

import asyncio
from datetime import date
from functools import partial
from typing import TypeVar

from pydantic import TypeAdapter

from domain.closes.ports import UnitOfWork
from domain.closes.reports.kinds import GroupReport
from domain.closes.reports.of_group import ENTRIES
from domain.closes.reports.period import Period
from domain.closes.reports.stored import recorded, standing_close
from domain.closes.signed_statements import ClosesOfStatements
from domain.consolidation.sheets import GroupFigures
from domain.consolidation.statements import read_group_statements
from domain.consolidation.steps import read_consolidated
from domain.consolidation.structure import structure_of
from domain.consolidation.views import GroupStatements, GroupStructure, Worksheet
from domain.consolidation.worksheet import worksheet_of
from domain.statements.sums import IsWaived

T = TypeVar("T")


async def _todays(uow: UnitOfWork, day: date, is_waived: IsWaived | None = None) -> GroupStatements:
    return await read_group_statements(uow, ClosesOfStatements(uow), partial(_standing, uow), day, is_waived)


async def _standing(uow: UnitOfWork, day: date) -> GroupStatements | None:
    close = await standing_close(uow, day)
    return await recorded(uow, close, STATEMENTS) if close else None


async def _to_sign(uow: UnitOfWork, day: date) -> GroupStatements:
    """A period is signed only once each of its blockers is waived or forced."""
    statements = await _todays(uow, day, lambda _: True)
    return statements.model_copy(update={"is_signed": True})


async def _worksheet(uow: UnitOfWork, day: date) -> Worksheet:
    return await asyncio.to_thread(worksheet_of, await read_consolidated(uow, day))


async def _structure(uow: UnitOfWork, day: date) -> GroupStructure:
    return await asyncio.to_thread(structure_of, await read_consolidated(uow, day))


STATEMENTS = GroupReport("group-statements", TypeAdapter(GroupStatements), _to_sign)
WORKSHEET = GroupReport("worksheet", TypeAdapter(Worksheet), _worksheet)
STRUCTURE = GroupReport("structure", TypeAdapter(GroupStructure), _structure)


async def read_statements(period: Period) -> GroupStatements:
    return await _signed(period, STATEMENTS) or await _todays(period.uow, period.end)


async def read_worksheet(period: Period) -> Worksheet:
    return await _signed(period, WORKSHEET) or await _worksheet(period.uow, period.end)


async def read_structure(period: Period) -> GroupStructure:
    return await _signed(period, STRUCTURE) or await _structure(period.uow, period.end)


async def read_figures(period: Period) -> GroupFigures:
    statements, worksheet = await read_statements(period), await read_worksheet(period)
    return GroupFigures(statements, worksheet, await period.of_group(ENTRIES), await read_structure(period))


async def _signed(period: Period, report: GroupReport[T]) -> T | None:
    """A close from before the group had statements turns the period to today's figures, and its basis says so."""
    await period.require_whole_group()
    value = await recorded(period.uow, period.signed, report) if period.signed else None
    if period.signed and value is None:
        period.is_live = True
        await period.require_whole_group()
    return value
