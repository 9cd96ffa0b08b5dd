"""The group's legal entities and their aliases."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Query
from pydantic import BaseModel, ConfigDict, with_config
from typing_extensions import TypedDict

from api.backend import Admin, Caller, Given, Label, Paged
from domain.model.access import Role, found
from domain.model.cards import EntityCard, Page
from domain.usecases import directory

router = APIRouter(tags=["directory"])

Remap = Annotated[
    bool, Query(description="Map the files that use the name again. Without it, a replay does.")
]


class NewEntity(BaseModel):
    name: Label
    inn: Label
    branch: Label | None = None


@with_config(ConfigDict(extra="forbid"))
class EntityChanges(TypedDict, total=False):
    name: Label
    inn: Label
    branch: Label | None


class NewAlias(BaseModel):
    alias: Label


async def _may_edit(id: UUID, user: Caller, backend: Given) -> None:
    """As a dependency, so that a refusal comes before any complaint about the body."""
    found(await backend.reads.entity(user, id))
    user.require(Role.ADMIN)


_EDITING = [Depends(_may_edit)]


@router.get("/legal-entities")
async def list_entities(
    user: Caller, backend: Given, window: Paged, inn: Label | None = None
) -> Page[EntityCard]:
    return await backend.reads.entities(user, window, inn)


@router.post("/legal-entities", status_code=201)
async def create_entity(body: NewEntity, user: Admin, backend: Given) -> EntityCard:
    """Rows stored earlier are linked to it by the next replay."""
    return EntityCard.model_validate(
        await directory.create_entity(backend.uow(), user, body.name, body.inn, body.branch)
    )


@router.get("/legal-entities/{id}")
async def get_entity(id: UUID, user: Caller, backend: Given) -> EntityCard:
    return found(await backend.reads.entity(user, id))


@router.patch("/legal-entities/{id}", dependencies=_EDITING)
async def update_entity(id: UUID, body: EntityChanges, user: Caller, backend: Given) -> EntityCard:
    """Changes the fields that are sent. Rows stored earlier follow at the next replay."""
    return EntityCard.model_validate(await directory.update_entity(backend.uow(), user, id, body))


@router.post("/legal-entities/{id}/aliases", status_code=201, dependencies=_EDITING)
async def add_alias(
    id: UUID, body: NewAlias, user: Caller, backend: Given, remap: Remap = True
) -> EntityCard:
    """Another name under which the entity appears in reports."""
    return EntityCard.model_validate(
        await directory.add_alias(backend.uow(), user, id, body.alias, remap=remap)
    )


@router.delete("/legal-entities/{id}/aliases", dependencies=_EDITING)
async def remove_alias(
    id: UUID, alias: Label, user: Caller, backend: Given, remap: Remap = True
) -> EntityCard:
    return EntityCard.model_validate(
        await directory.remove_alias(backend.uow(), user, id, alias, remap=remap)
    )
