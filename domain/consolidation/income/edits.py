"""Entering a pair's figures and removing them. It is for an editor who sees the whole group.

Those of a period cannot change once it is signed. An asset's can: a signed close keeps its own journal.
"""

from datetime import date
from typing import TypeVar
from uuid import UUID, uuid4

from domain.consolidation.income.figures import (
    AssetFigures,
    Entered,
    EnteredAsset,
    EnteredLease,
    EnteredSales,
    EnteredStock,
    Figures,
    LeaseFigures,
    SalesFigures,
)
from domain.consolidation.ports import UnitOfWork
from domain.directory.queries import require_whole_group
from domain.documents.signed_periods import require_open
from domain.kernel.access import Role, User, found
from domain.kernel.amounts import in_words
from domain.kernel.audit import Action, Details, deed
from domain.kernel.errors import Refused
from domain.kernel.findings import Wording
from domain.kernel.periods import month_end, year_to

Kind = TypeVar("Kind", EnteredSales, EnteredStock, EnteredLease, EnteredAsset)

ONE_COMPANY = Wording(
    "FIGURES_INVALID",
    "The seller and the buyer must be two companies.",
    "Продавец и покупатель должны быть разными организациями.",
)
NOT_A_MEMBER = Wording(
    "NOT_A_MEMBER",
    "{company} is not in the group at that time ({day:%d.%m.%Y}).",
    "{company} в это время ({day:%d.%m.%Y}) не входит в группу.",
)
NOT_A_PERIOD_END = Wording(
    "INVALID_PERIOD",
    "{day:%d.%m.%Y} is not the last day of a month, so no close would use these figures.",
    "{day:%d.%m.%Y} — не последний день месяца, и эти данные не войдут ни в одно закрытие.",
)
ABOVE_TURNOVER = Wording(
    "FIGURES_INVALID",
    "The sales without VAT, {total}, exceed the pair's turnover with VAT, {turnover}.",
    "Продажи без НДС, {total}, больше оборота пары с НДС, {turnover}.",
)
PART_ABOVE_WHOLE = Wording(
    "FIGURES_INVALID",
    "The other income is a part of the sales, {total}, and only it can have VAT on account 91.",
    "Прочие доходы — это часть продаж ({total}), и НДС на счёте 91 может быть только с них.",
)
WORN_ABOVE_COST = Wording(
    "FIGURES_INVALID",
    "The accumulated depreciation exceeds the asset's cost.",
    "Накопленная амортизация больше стоимости актива.",
)
BEFORE_BOUGHT = Wording(
    "INVALID_PERIOD",
    "The asset is put to use or disposed of before it is bought.",
    "Актив введён в эксплуатацию или выбыл раньше, чем куплен.",
)
_SET = Wording(
    Action.POLICY_UPDATE,
    "Entered for {seller} and {buyer} on {day:%d.%m.%Y}: {what}.",
    "Для {seller} и {buyer} на {day:%d.%m.%Y} введено: {what}.",
)
_REMOVED = Wording(
    Action.POLICY_UPDATE,
    "Removed for {seller} and {buyer} on {day:%d.%m.%Y}: {what}.",
    "Для {seller} и {buyer} на {day:%d.%m.%Y} удалено: {what}.",
)
_WHAT = {
    "sales": Wording("", "sales within the group", "внутригрупповые продажи"),
    "stock": Wording("", "stock bought within the group", "запасы, купленные внутри группы"),
    "leases": Wording("", "a lease within the group", "внутригрупповая аренда"),
    "assets": Wording("", "an asset bought within the group", "актив, купленный внутри группы"),
}


async def list_figures(uow: UnitOfWork, user: User, kind: type[Kind], period_end: date) -> list[Kind]:
    """The period's, or the assets bought by its end. Raises Forbidden."""
    await require_whole_group(uow, user, period_end)
    own = [each for each in await uow.pair_figures.of_periods([period_end]) if isinstance(each, kind)]
    return [each for each in own if day_of(each) <= period_end]


async def enter_figures(uow: UnitOfWork, user: User, kind: type[Kind], fields: dict[str, object]) -> Kind:
    """In place of those on the same subject. Raises Forbidden, NotFound, Refused or Conflict."""
    async with uow:
        now = kind.model_validate({**fields, "id": uuid4(), "author": user.email, "created_at": uow.now()})
        await _begin(uow, user, now)
        await _check(uow, now)
        of_pair = await uow.pair_figures.of_pair(now.seller_id, now.buyer_id)
        was = next((each for each in of_pair if isinstance(each, kind) and each.subject == now.subject), None)
        if was:
            now = now.model_copy(update={"id": was.id})
        await uow.pair_figures.put(now)
        await _finish(uow, user, _SET, was, now)
    return now


async def remove_figures(
    uow: UnitOfWork, user: User, kind: type[Kind], figures_id: UUID, reason: str | None
) -> None:
    async with uow:
        user.require(Role.EDITOR)
        alike = (each for each in await uow.pair_figures.all() if isinstance(each, kind))
        was = found(next((each for each in alike if each.id == figures_id), None))
        await _begin(uow, user, was)
        await uow.pair_figures.remove(figures_id)
        await _finish(uow, user, _REMOVED, was, None, reason)


def day_of(figures: Figures) -> date:
    return figures.bought_on if isinstance(figures, AssetFigures) else figures.period_end


async def _begin(uow: UnitOfWork, user: User, figures: Figures) -> None:
    user.require(Role.EDITOR)
    await require_whole_group(uow, user, day_of(figures))
    if isinstance(figures, AssetFigures):
        await uow.closes.lock(shared=True)
    else:
        await require_open(uow, figures.period_end)
    await uow.pair_figures.lock()


async def _check(uow: UnitOfWork, figures: Figures) -> None:
    day = day_of(figures)
    if figures.seller_id == figures.buyer_id:
        raise Refused(ONE_COMPANY())
    # The sales of one that has left stay in the P&L for the rest of that year.
    since = year_to(day).start if isinstance(figures, SalesFigures) else day
    for entity_id in (figures.seller_id, figures.buyer_id):
        company = found(await uow.directory.get(entity_id))
        if (company.member_from or date.min) > day or (company.member_to or date.max) < since:
            raise Refused(NOT_A_MEMBER(company=company.name, day=day))
    if isinstance(figures, AssetFigures):
        if min(figures.in_use_on or day, figures.disposed_on or day) < day:
            raise Refused(BEFORE_BOUGHT())
    elif day != month_end(day.year, day.month):
        raise Refused(NOT_A_PERIOD_END(day=day))
    if isinstance(figures, SalesFigures):
        _check_sales(figures)
    if isinstance(figures, LeaseFigures) and figures.accumulated_depreciation > figures.asset:
        raise Refused(WORN_ABOVE_COST())


def _check_sales(sales: SalesFigures) -> None:
    total = in_words(sales.total)
    if abs(sales.total) > abs(sales.turnover):
        raise Refused(ABOVE_TURNOVER(total=total, turnover=in_words(sales.turnover)))
    if sales.other_income > abs(sales.total) or sales.other_income_vat > sales.other_income:
        raise Refused(PART_ABOVE_WHOLE(total=total))


async def _finish(
    uow: UnitOfWork,
    user: User,
    wording: Wording,
    was: Entered | None,
    now: Entered | None,
    reason: str | None = None,
) -> None:
    figures = now or was
    assert figures
    seller, buyer = [found(await uow.directory.get(each)) for each in (figures.seller_id, figures.buyer_id)]
    told = wording(seller=seller.name, buyer=buyer.name, day=day_of(figures), what=_WHAT[figures.kind]())
    before, after = (Details.of(f"group_{figures.kind}", each) if each else None for each in (was, now))
    await uow.audit.record(deed(told, user, uow.now(), figures.id, before=before, after=after, reason=reason))
    await uow.commit()
