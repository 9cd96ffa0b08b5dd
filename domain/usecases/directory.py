"""Editing the directory of the group's companies. `user` is None for an operator at the command line."""

from dataclasses import replace
from typing import TypedDict
from uuid import UUID, uuid4

from domain.model.access import Role, User, found
from domain.model.audit import Action, AuditRecord
from domain.model.directory import LegalEntity
from domain.model.documents import name_hash
from domain.model.errors import Conflict, Refused
from domain.model.findings import Wording
from domain.model.names import normalize_name, require_inn
from domain.ports.records import UnitOfWork

INN_TAKEN = Wording(
    "DUPLICATE_INN", "The INN {inn} already belongs to «{name}».", "ИНН {inn} уже принадлежит «{name}»."
)
EMPTY_ALIAS = Wording(
    "EMPTY_ALIAS",
    "Nothing is left of «{alias}» without its legal form and punctuation, so it could match no name.",
    "От «{alias}» ничего не остаётся без правовой формы и знаков препинания.",
)


class EntityChanges(TypedDict, total=False):
    name: str
    inn: str
    branch: str | None


async def create_entity(
    uow: UnitOfWork, user: User | None, name: str, inn: str, branch: str | None
) -> LegalEntity:
    """Raises Forbidden, Refused for a bad INN, or Conflict for one that is taken."""
    if user:
        user.require(Role.ADMIN)
    entity = LegalEntity(uuid4(), name, require_inn(inn), branch, [])
    async with uow:
        await uow.directory.begin_edit()
        await store_entity(uow, user, None, entity)
        await uow.commit()
    return entity


async def update_entity(uow: UnitOfWork, user: User, entity_id: UUID, changes: EntityChanges) -> LegalEntity:
    """Stored rows follow at the next replay."""
    async with uow:
        entity = await _edit(uow, user, entity_id)
        changed = replace(entity, **changes)
        changed = replace(changed, inn=require_inn(changed.inn)).formerly(entity.name)
        await store_entity(uow, user, entity, changed)
        await uow.commit()
    return changed


async def add_alias(uow: UnitOfWork, user: User, entity_id: UUID, alias: str, *, remap: bool) -> LegalEntity:
    """With `remap`, the files that use the name go through the mapper again."""
    async with uow:
        entity = await _edit(uow, user, entity_id)
        if not normalize_name(alias):
            raise Refused(EMPTY_ALIAS(alias=alias))
        changed = replace(entity, aliases=list(dict.fromkeys([*entity.aliases, alias])))
        await store_entity(uow, user, entity, changed)
        if remap:
            await _remap_files_naming(uow, alias)
        await uow.commit()
    return changed


async def remove_alias(
    uow: UnitOfWork, user: User, entity_id: UUID, alias: str, *, remap: bool
) -> LegalEntity:
    async with uow:
        entity = await _edit(uow, user, entity_id)
        found(alias if alias in entity.aliases else None)
        changed = replace(entity, aliases=[other for other in entity.aliases if other != alias])
        await store_entity(uow, user, entity, changed)
        if remap:
            await _remap_files_naming(uow, alias)
        await uow.commit()
    return changed


async def store_entity(
    uow: UnitOfWork, user: User | None, was: LegalEntity | None, entity: LegalEntity
) -> None:
    """Write and audit it, in a transaction that has begun an edit. Raises Conflict if its INN is taken."""
    if entity == was:
        return
    holder = await uow.directory.by_inn(entity.inn)
    if holder and holder.id != entity.id:
        raise Conflict(INN_TAKEN(inn=entity.inn, name=holder.name))
    await uow.directory.put(entity)
    await uow.audit.record(
        AuditRecord(
            Action.ENTITY_UPDATE if was else Action.ENTITY_CREATE,
            user.id if user else None,
            entity.id,
            f"{'Changed' if was else 'Registered'} «{entity.name}».",
            uow.now(),
            entity.id,
            before_value=was,
            after_value=entity,
        )
    )


async def _edit(uow: UnitOfWork, user: User, entity_id: UUID) -> LegalEntity:
    found(await uow.directory.get(entity_id, visible_to=user))
    user.require(Role.ADMIN)
    await uow.directory.begin_edit()
    return found(await uow.directory.get(entity_id))


async def _remap_files_naming(uow: UnitOfWork, name: str) -> None:
    jobs = await uow.documents.jobs_naming([name_hash(normalize_name(name))])
    await uow.outbox.put(*(job.report() for job in jobs))
