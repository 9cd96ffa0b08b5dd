"""The directory: the group's legal entities, their aliases and links, and the chart of accounts."""

from dataclasses import replace
from typing import Annotated
from uuid import UUID, uuid4

from fastapi import Depends, Query
from pydantic import BaseModel, Field

from api.backend import Admin, Caller, Company, Given, Paged, Snapshot
from api.routes.router import Router
from domain.directory import listings
from domain.directory.companies import Divisions, EntityChanges
from domain.directory.countries import currency_of_country, require_country
from domain.directory.model import LegalEntity, Link
from domain.directory.views import AccountView, EntityView, LinkView, NameView
from domain.documents.effects import Effect
from domain.filing.directory_edits import DirectoryEditor
from domain.kernel.entered import Label
from domain.kernel.paging import Page, page_of, page_shown
from domain.kernel.periods import Day

router = Router(tags=["directory"])

Words = Annotated[Label | None, Query(description="Words of a name, an INN or a branch, in any order.")]
Remap = Annotated[
    bool, Query(description="Map the documents that this affects again. Without it, a replay does.")
]
DryRun = Annotated[bool, Query(description="Give the same answer, and change nothing.")]


class NewEntity(BaseModel):
    name: Label
    inn: Label = Field(description="The tax number of its country.")
    branch: Label | None = None
    member_from: Day | None = Field(default=None, description="Its first day in the group.")
    member_to: Day | None = Field(default=None, description="Its last day in the group.")
    country: Label = Field(default="RU", description="An ISO code, such as KZ.")
    currency: Label | None = Field(default=None, description="Of its books. By default, its country's.")
    divisions: Divisions = []
    chart: Label | None = Field(
        default=None,
        description="The table that maps its chart of accounts, or RU for none. By default, its country's.",
    )


class RenamedDivision(BaseModel):
    name: Label
    new_name: Label


class NewAlias(BaseModel):
    alias: Label


class NewLink(BaseModel):
    name: Label
    counterparty_id: UUID | None = Field(description="Null means an outsider.")


class EditedEntity(EntityView):
    effect: Effect


class EditedLink(LinkView):
    effect: Effect


def _edited(entity: LegalEntity, effect: Effect) -> EditedEntity:
    return EditedEntity(**dict(EntityView.model_validate(entity)), effect=effect)


def _linked(link: Link, effect: Effect) -> EditedLink:
    return EditedLink(**dict(LinkView.model_validate(link)), effect=effect)


async def _editor(
    user: Admin, backend: Given, remap: Remap = True, dry_run: DryRun = False
) -> DirectoryEditor:
    return DirectoryEditor(backend.uow(), user, remap, dry_run)


Editor = Annotated[DirectoryEditor, Depends(_editor)]


async def _company_editor(_: Company, editor: Editor) -> DirectoryEditor:
    """Another branch's company is not found, whatever the caller's role."""
    return editor


CompanyEditor = Annotated[DirectoryEditor, Depends(_company_editor)]


@router.get("/legal-entities")
async def list_entities(
    user: Caller, uow: Snapshot, window: Paged, inn: Label | None = None, search: Words = None
) -> Page[EntityView]:
    return page_shown(await listings.companies(uow, user, inn, search), window, EntityView.model_validate)


@router.post("/legal-entities", status_code=201)
async def create_entity(body: NewEntity, editor: Editor) -> EditedEntity:
    """Stored rows that name it are linked to it."""
    currency = body.currency or currency_of_country(require_country(body.country))
    entity = replace(LegalEntity(id=uuid4(), aliases=[], **dict(body)), currency=currency)
    return _edited(*await editor.create(entity))


@router.get("/legal-entities/{id}")
async def get_entity(company: Company) -> EntityView:
    return EntityView.model_validate(company)


@router.patch("/legal-entities/{id}")
async def update_entity(id: UUID, body: EntityChanges, editor: CompanyEditor) -> EditedEntity:
    """Changes the fields that are sent. A former name stays as an alias, and a new country brings its currency."""
    return _edited(*await editor.update(id, body))


@router.delete("/legal-entities/{id}")
async def remove_entity(id: UUID, editor: CompanyEditor) -> EditedEntity:
    """Only a company that has no files."""
    return _edited(*await editor.remove(id))


@router.patch("/legal-entities/{id}/divisions")
async def rename_division(id: UUID, body: RenamedDivision, editor: CompanyEditor) -> EditedEntity:
    """It keeps its documents, signed ones too, and reports may still name it by its former name."""
    return _edited(*await editor.rename_division(id, body.name, body.new_name))


@router.post("/legal-entities/{id}/aliases", status_code=201)
async def add_alias(id: UUID, body: NewAlias, editor: CompanyEditor) -> EditedEntity:
    """Another name under which the entity appears in reports."""
    return _edited(*await editor.add_alias(id, body.alias))


@router.delete("/legal-entities/{id}/aliases")
async def remove_alias(id: UUID, alias: Label, editor: CompanyEditor) -> EditedEntity:
    return _edited(*await editor.remove_alias(id, alias))


@router.get("/legal-entities/{id}/links")
async def list_links(company: Company, uow: Snapshot, window: Paged) -> Page[LinkView]:
    return page_shown(await listings.links(uow, company.id), window, LinkView.model_validate)


@router.post("/legal-entities/{id}/links", status_code=201)
async def add_link(id: UUID, body: NewLink, editor: CompanyEditor) -> EditedLink:
    """Say whom a name means in this company's books. It beats aliases and names, but not a row's own INN."""
    link = Link(id, body.name, body.counterparty_id)
    return _linked(*await editor.link(link))


@router.delete("/legal-entities/{id}/links/{link_id}")
async def remove_link(id: UUID, link_id: UUID, editor: CompanyEditor) -> EditedLink:
    return _linked(*await editor.unlink(id, link_id))


@router.get("/names")
async def list_names(user: Caller, uow: Snapshot, window: Paged, search: Words = None) -> Page[NameView]:
    """Every alias and link, by name."""
    return page_of(await listings.names(uow, user, search), window)


@router.get("/branches")
async def list_branches(user: Caller, uow: Snapshot, window: Paged) -> Page[str]:
    """The branches of the companies that the caller sees."""
    return page_of(await listings.branches(uow, user), window)


@router.get("/accounts")
async def list_accounts(
    _: Caller,
    uow: Snapshot,
    window: Paged,
    search: Annotated[Label | None, Query(description="The start of a code, or a part of a name.")] = None,
) -> Page[AccountView]:
    """The chart of accounts, by code."""
    return page_shown(await listings.accounts(uow, search), window, AccountView.model_validate)
