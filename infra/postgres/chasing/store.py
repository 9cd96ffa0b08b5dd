"""Reading and writing them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date
from uuid import UUID

from domain.chasing.model import Deadline, Letter, LetterStatus, Person
from infra.postgres.chasing.schema import deadline, letter, responsible_person
from infra.postgres.columns import Repository, among, as_row


class PostgresChasing(Repository):
    async def lock(self) -> None:
        await self._lock("chasing")

    async def people(self, entity_ids: Collection[UUID]) -> dict[UUID, list[Person]]:
        query = responsible_person.select().where(among(responsible_person.c.legal_entity_id, entity_ids))
        people = defaultdict(list)
        for entity_id, email, language in sorted(await self._connection.execute(query)):
            people[entity_id].append(Person(email=email, language=language))
        return dict(people)

    async def put_people(self, entity_id: UUID, people: Sequence[Person]) -> None:
        await self._delete(responsible_person, legal_entity_id=entity_id)
        if rows := [{"legal_entity_id": entity_id, **dict(person)} for person in people]:
            await self._connection.execute(responsible_person.insert(), rows)

    async def deadlines(self) -> list[Deadline]:
        return await self._all(Deadline, deadline.select())

    async def put_deadline(self, record: Deadline, /) -> None:
        await self._put(deadline, as_row(record))

    async def letters(self, period_end: date) -> list[Letter]:
        query = letter.select().filter_by(period_end=period_end)
        return await self._all(Letter, query.order_by(letter.c.created_at.desc(), letter.c.email))

    async def add_letter(self, record: Letter, /) -> None:
        await self._insert(letter, record)

    async def set_status(self, letter_id: UUID, status: LetterStatus, refusal: str | None = None) -> None:
        await self._connection.execute(
            letter.update().filter_by(id=letter_id).values(status=status, refusal=refusal)
        )
