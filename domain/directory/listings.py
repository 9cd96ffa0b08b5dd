"""The directory's lists. Each holds only what the user may see."""

from uuid import UUID

from domain.directory.model import Account, LegalEntity, Link
from domain.directory.ports import UnitOfWork
from domain.directory.queries import entities_in_scope
from domain.directory.search import Search
from domain.directory.views import NameView
from domain.kernel.access import User


async def companies(uow: UnitOfWork, user: User, inn: str | None, search: str | None) -> list[LegalEntity]:
    """By name."""
    chosen = [each for each in await uow.directory.entities(user) if inn in (None, each.inn)]
    return list(filter(Search(search).finds_company, chosen)) if search else chosen


async def links(uow: UnitOfWork, entity_id: UUID) -> list[Link]:
    """In one company's books. Applies no access policy."""
    own = [
        each for each in (await uow.directory.snapshot()).links.values() if each.legal_entity_id == entity_id
    ]
    return sorted(own, key=lambda link: link.name.casefold())


async def names(uow: UnitOfWork, user: User, search: str | None) -> list[NameView]:
    """`search` finds one by itself, by the company that it means, or by the one whose books have it."""
    seen, listed = await entities_in_scope(uow, user), []
    for each in seen.values():
        for alias in each.aliases:
            listed.append(
                NameView(
                    kind="ALIAS", name=alias, legal_entity_id=each.id, counterparty_id=each.id, link_id=None
                )
            )
    for link in (await uow.directory.snapshot()).links.values():
        if link.legal_entity_id in seen:
            listed.append(NameView(kind="LINK", link_id=link.id, **vars(link)))
    if search:
        sought = Search(search)
        named = {each.id for each in seen.values() if sought.finds_company(each)}
        listed = [
            each
            for each in listed
            if sought.finds(each.name) or named & {each.legal_entity_id, each.counterparty_id}
        ]
    return sorted(listed, key=lambda each: (each.name.casefold(), each.legal_entity_id, each.kind))


async def branches(uow: UnitOfWork, user: User) -> list[str]:
    return sorted({each.branch for each in await uow.directory.entities(user) if each.branch})


async def accounts(uow: UnitOfWork, search: str | None) -> list[Account]:
    """By code."""
    wanted, chart = (
        (search or "").casefold(),
        sorted(await uow.directory.accounts(), key=lambda each: each.code),
    )
    return [
        each for each in chart if each.code.casefold().startswith(wanted) or wanted in each.name.casefold()
    ]
