"""An operator loads whole lists into the directory. Loading one again changes nothing."""

import csv
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from importlib.resources import files
from uuid import uuid4

from domain.model.audit import Action, AuditRecord
from domain.model.directory import Account, LegalEntity
from domain.model.lists import ListedEntity
from domain.ports.records import UnitOfWork
from domain.usecases.directory import store_entity


async def import_entities(uow: UnitOfWork, listed: Collection[ListedEntity]) -> Counter[str]:
    """Add or update by INN, and count each kind. What a line leaves blank stays as it is."""
    counts: Counter[str] = Counter()
    async with uow:
        await uow.directory.begin_edit()
        for line in listed:
            was = await uow.directory.by_inn(line.inn)
            entity = _updated(was or LegalEntity(uuid4(), line.name, line.inn, None, []), line)
            await store_entity(uow, None, was, entity)
            counts["added" if was is None else "unchanged" if entity == was else "changed"] += 1
        await uow.commit()
    return counts


def _updated(entity: LegalEntity, line: ListedEntity) -> LegalEntity:
    aliases = list(dict.fromkeys([*entity.aliases, *line.aliases]))
    updated = replace(entity, name=line.name, branch=line.branch or entity.branch, aliases=aliases)
    return updated.formerly(entity.name)


async def import_chart(uow: UnitOfWork, accounts: Collection[Account]) -> int:
    """Returns how many accounts were added or renamed. None is removed."""
    async with uow:
        await uow.directory.begin_edit()
        if changed := await uow.directory.put_accounts(list(accounts), rename=True):
            description = f"Imported a chart of accounts: {changed} added or renamed."
            await uow.audit.record(AuditRecord(Action.CHART_IMPORT, None, None, description, uow.now()))
            await uow.commit()
    return changed


async def install_standard_chart(uow: UnitOfWork) -> None:
    """The Ministry of Finance's chart (order 94н) with 1C's usual sub-accounts. Users' own names stay."""
    lines = files("domain.model").joinpath("standard_chart.csv").read_text(encoding="utf-8").splitlines()
    async with uow:
        await uow.directory.begin_edit()
        if await uow.directory.put_accounts(
            [Account(**line) for line in csv.DictReader(lines)], rename=False
        ):
            await uow.commit()
