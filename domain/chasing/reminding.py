"""Writing to the people responsible, when someone asks or the schedule says so."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from datetime import date, timedelta
from uuid import UUID, uuid4

from domain.chasing.chase_list import cards_for_pairs, list_missing
from domain.chasing.letters import ToDo, subject_of, text_of, to_do
from domain.chasing.model import Letter, LetterStatus, Mail, Person, deadline_for
from domain.chasing.ports import UnitOfWork
from domain.chasing.views import LetterView, Reminded
from domain.closes.points.gathering import read_state
from domain.closes.reports.period import Period
from domain.directory.queries import entities_in_scope
from domain.documents.ports.objects import ObjectStore
from domain.kernel.access import SYSTEM, Role, User
from domain.kernel.audit import Action, Details, deed
from domain.kernel.errors import Conflict
from domain.kernel.findings import Wording
from domain.kernel.paging import Page, Window, page_of
from domain.kernel.periods import quarter_start

NO_MAIL_SERVER = Wording(
    "MAIL_NOT_SET",
    "No mail server is set. Whoever runs Oborotka sets OBOROTKA_SMTP_HOST.",
    "Почтовый сервер не настроен. Тот, кто обслуживает Oborotka, задаёт его в OBOROTKA_SMTP_HOST.",
)
IS_SIGNED = Wording(
    "PERIOD_CLOSED",
    "The period is signed, so nothing is owed for it.",
    "Период подписан, и за него ничего не ожидается.",
)
_REMINDED = Wording(
    Action.REMINDER_SEND,
    "The people responsible for «{name}» were reminded of the period to {end}.",
    "Ответственным за «{name}» отправлено напоминание о периоде по {end:%d.%m.%Y}.",
)
# A deadline is within a year of its period, and its last reminder within a quarter of that.
_QUARTERS_WATCHED = 6


@dataclass(frozen=True)
class _Drafts:
    period_end: date
    by_person: dict[Person, list[ToDo]]
    # Companies that have something to do, and nobody to write to.
    unattended: list[UUID]


@dataclass(frozen=True)
class Reminders:
    uow: Callable[[], UnitOfWork]
    snapshot: Callable[[], UnitOfWork]
    objects: ObjectStore | None
    # Of the console. None where no mail server is set.
    url: str | None

    async def send_now(self, user: User, period_end: date, entity_id: UUID | None) -> Reminded:
        """For the companies that the user sees, or one of them. Raises NotFound, Forbidden and Conflict."""
        async with self.snapshot() as snapshot:
            entities = await entities_in_scope(snapshot, user, entity_id)
            user.require(Role.EDITOR)
            if self.url is None:
                raise Conflict(NO_MAIL_SERVER())
            if await _is_signed(snapshot, period_end):
                raise Conflict(IS_SIGNED())
            drafts = await self._draft(snapshot, period_end, entities)
        async with self.uow() as uow:
            await uow.chasing.lock()
            letters = await self._post(uow, user, drafts)
            await uow.commit()
        return Reminded(letters=list(map(LetterView.model_validate, letters)), unattended=drafts.unattended)

    async def send_due(self) -> int:
        """Returns how many letters it wrote. Each reminder goes once, however many workers run."""
        async with self.snapshot() as snapshot:
            now, deadlines = snapshot.now(), await snapshot.chasing.deadlines()
        periods, day = {each.period_end for each in deadlines}, now.date() + timedelta(days=92)
        for _ in range(_QUARTERS_WATCHED + 1):
            periods.add(day := quarter_start(day) - timedelta(days=1))
        count = 0
        for period_end in sorted(periods):
            if (deadline := deadline_for(period_end, deadlines)) and deadline.reminder_is_due(now):
                count += await self._send_scheduled(period_end)
        return count

    async def _send_scheduled(self, period_end: date) -> int:
        async with self.snapshot() as snapshot:
            drafts = _Drafts(period_end, {}, [])
            if not await _is_signed(snapshot, period_end):
                drafts = await self._draft(snapshot, period_end, await entities_in_scope(snapshot, SYSTEM))
        async with self.uow() as uow:
            await uow.chasing.lock()
            now, deadline = uow.now(), deadline_for(period_end, await uow.chasing.deadlines())
            if not (deadline and deadline.reminder_is_due(now)):
                return 0
            await uow.chasing.put_deadline(replace(deadline, settled_at=now))
            letters = await self._post(uow, SYSTEM, drafts)
            await uow.commit()
        return len(letters)

    async def _draft(self, uow: UnitOfWork, period_end: date, entity_ids: Collection[UUID]) -> _Drafts:
        state = await read_state(uow, self.objects, period_end)
        ledger = state.members.only(entity_ids)
        people = await uow.chasing.people(ledger.entities)
        reports = await list_missing(await Period.asked(uow, SYSTEM, period_end, live=True), None)
        reports += await cards_for_pairs(uow, SYSTEM, ledger.only(people), period_end)
        by_person: defaultdict[Person, list[ToDo]] = defaultdict(list)
        first_named: dict[str, Person] = {}
        unattended = []
        for entity in ledger.entities.values():
            if own := to_do(entity, reports, state):
                for person in people.get(entity.id, ()):
                    by_person[first_named.setdefault(person.email, person)].append(own)
                if entity.id not in people:
                    unattended.append(entity.id)
        return _Drafts(period_end, by_person, unattended)

    async def _post(self, uow: UnitOfWork, user: User, drafts: _Drafts) -> list[Letter]:
        """While a letter about the same companies still waits, it stands for the new one."""
        assert self.url
        period_end, now = drafts.period_end, uow.now()
        deadline = deadline_for(period_end, await uow.chasing.deadlines())
        earlier = await uow.chasing.letters(period_end)
        waiting = {
            (each.email, *each.legal_entity_ids): each
            for each in earlier
            if each.status is LetterStatus.WAITING
        }
        letters, reminded = [], defaultdict(list)
        for person, companies in drafts.by_person.items():
            entity_ids = [own.entity.id for own in companies]
            letter = waiting.get((person.email, *entity_ids))
            if letter is None:
                letter = Letter(uuid4(), period_end, person.email, entity_ids, now)
                due_on = deadline.due_on if deadline else None
                text = text_of(companies, period_end, due_on, now.date(), self.url, person.language)
                subject = subject_of(period_end, person.language)
                await uow.chasing.add_letter(letter)
                mail = Mail(letter_id=letter.id, to=person.email, subject=subject, text=text, written_at=now)
                await uow.mail.put(mail, now)
                for own in companies:
                    reminded[own.entity.id, own.entity.name].append(person.email)
            letters.append(letter)
        for (entity_id, name), addresses in reminded.items():
            told, state = _REMINDED(name=name, end=period_end), Details.of("reminded", addresses)
            await uow.audit.record(deed(told, user, now, entity_id, legal_entity_id=entity_id, after=state))
        return letters


async def _is_signed(uow: UnitOfWork, period_end: date) -> bool:
    return any(close.stands for close in await uow.closes.versions(period_end))


async def list_letters(uow: UnitOfWork, user: User, period_end: date, window: Window) -> Page[LetterView]:
    """The latest first. Each names only the companies that the user sees, and one about none of them is left out."""
    visible, letters = await entities_in_scope(uow, user), []
    for letter in await uow.chasing.letters(period_end):
        if seen := [each for each in letter.legal_entity_ids if each in visible]:
            letters.append(LetterView.model_validate(replace(letter, legal_entity_ids=seen)))
    return page_of(letters, window)
