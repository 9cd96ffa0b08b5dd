"""Setting the required pack, and marking that a company has nothing to report."""

from datetime import date, datetime
from uuid import UUID

from domain.books.expected import Asked
from domain.books.pack import NothingToReport, RequiredPack
from domain.closes.guard import PERIOD_IS_SIGNED
from domain.model.access import Role, User, found
from domain.model.audit import Action, AuditRecord, Details
from domain.model.errors import Conflict
from domain.model.findings import Finding, Wording
from domain.ports.ledger import EditExpectations, ExpectationsEdit
from domain.ports.reports import OpenBooks
from domain.reports.scope import entities_in_scope

HAS_SOMETHING = Wording(
    "HAS_SOMETHING_TO_REPORT",
    "The company's reports for this period have a balance or a turnover there.",
    "В ведомостях организации за этот период здесь есть сальдо или обороты.",
)
ALREADY_MARKED = Wording("ALREADY_MARKED", "It is already marked.", "Отметка уже стоит.")
_PACK_SET = Wording("", "The required pack was changed.", "Изменён обязательный комплект ведомостей.")
_MARKED = Wording(
    "",
    "Marked as having nothing to report on {account} for the period to {end}.",
    "Отмечено, что по счёту {account} за период по {end:%d.%m.%Y} данных нет.",
)
_UNMARKED = Wording(
    "",
    "The mark of nothing to report on {account} for the period to {end} was removed.",
    "Снята отметка об отсутствии данных по счёту {account} за период по {end:%d.%m.%Y}.",
)


async def read_pack(opened: OpenBooks, user: User) -> RequiredPack:
    """With the exceptions of the companies that the user sees."""
    async with opened as stored:
        visible, pack = await entities_in_scope(stored, user), await stored.expectations.pack()
    own = [each for each in pack.exceptions if each.legal_entity_id in visible]
    return RequiredPack(accounts=pack.accounts, exceptions=own)


async def set_pack(
    opened: OpenBooks, editing: EditExpectations, user: User, pack: RequiredPack, now: datetime
) -> RequiredPack:
    """Raises Forbidden, and NotFound for an exception that names no company."""
    user.require(Role.ADMIN)
    async with opened as stored:
        entities = await entities_in_scope(stored, user)
    for each in pack.exceptions:
        found(entities.get(each.legal_entity_id))
    async with editing as edit:
        if (before := await edit.pack()) != pack:
            await edit.put_pack(pack)
            states = Details.of("required_pack", before), Details.of("required_pack", pack)
            await edit.record(_record(Action.POLICY_UPDATE, user, None, _PACK_SET(), now, *states))
    return pack


async def mark_nothing_to_report(
    opened: OpenBooks, editing: EditExpectations, user: User, mark: NothingToReport
) -> NothingToReport:
    """Raises NotFound, Forbidden, and Conflict if it is marked already or the books say otherwise."""
    async with opened as stored:
        entities = await entities_in_scope(stored, user, mark.legal_entity_id)
        user.require(Role.EDITOR)
        asked = await Asked.read(stored, entities, mark.period_end)
    (own,) = (await asked.obligations(stored.ledger, await stored.class_table())).values()
    if own.books.has_something_on(mark.account):
        raise Conflict(HAS_SOMETHING())
    async with editing as edit:
        await _require_open(edit, mark.period_end)
        if any(each.account == mark.account for each in await edit.marks(entities, mark.period_end)):
            raise Conflict(ALREADY_MARKED())
        await edit.add_mark(mark)
        told, state = _MARKED(account=mark.account or "*", end=mark.period_end), Details.of("mark", mark)
        await edit.record(
            _record(
                Action.NOTHING_TO_REPORT,
                user,
                mark.legal_entity_id,
                told,
                mark.marked_at,
                None,
                state,
                mark.reason,
            )
        )
    return mark


async def remove_mark(
    opened: OpenBooks,
    editing: EditExpectations,
    user: User,
    entity_id: UUID,
    period_end: date,
    account: str | None,
    reason: str | None,
    now: datetime,
) -> None:
    """Raises NotFound and Forbidden."""
    async with opened as stored:
        entities = await entities_in_scope(stored, user, entity_id)
    user.require(Role.EDITOR)
    async with editing as edit:
        await _require_open(edit, period_end)
        marks = await edit.marks(entities, period_end)
        mark = found(next((each for each in marks if each.account == account), None))
        await edit.remove_mark(mark)
        told, state = _UNMARKED(account=account or "*", end=period_end), Details.of("mark", mark)
        await edit.record(_record(Action.NOTHING_TO_REPORT, user, entity_id, told, now, state, None, reason))


async def _require_open(edit: ExpectationsEdit, period_end: date) -> None:
    if await edit.is_signed(period_end):
        raise Conflict(PERIOD_IS_SIGNED(period_end=period_end))


def _record(
    action: Action,
    user: User,
    entity_id: UUID | None,
    told: Finding,
    now: datetime,
    before: Details | None,
    after: Details | None,
    reason: str | None = None,
) -> AuditRecord:
    return AuditRecord(
        action,
        user_id=user.audit_id,
        object_id=entity_id,
        description=told.message,
        description_ru=told.message_ru,
        created_at=now,
        legal_entity_id=entity_id,
        before_value=before,
        after_value=after,
        reason=reason,
    )
