from dataclasses import replace
from datetime import UTC, datetime
from uuid import uuid4

from domain.directory.model import Directory
from domain.documents.messages import Envelope, Message
from domain.kernel.access import SYSTEM
from domain.kernel.cache import Cache
from tests.support.books import as_stored
from tests.support.memory.documents import MemoryCloses, MemoryDocuments
from tests.support.memory.files import MemoryFiles, MemoryJobs
from tests.support.memory.tables import Repository, Tables


class MemoryCompanies(Repository):
    async def read(self):
        tables = self._tables
        return Directory(
            tables.directory_version,
            tables.entities.values(),
            tables.accounts.values(),
            tables.links.values(),
        )

    snapshot = read

    async def hold_version(self):
        return self._tables.directory_version

    async def begin_edit(self):
        self._tables.directory_version = uuid4()

    async def get(self, entity_id, visible_to=SYSTEM):
        return self._if_visible(self._tables.entities.get(entity_id), visible_to)

    async def by_inn(self, inn):
        return next((entity for entity in self._tables.entities.values() if entity.inn == inn), None)

    async def put(self, entity):
        self._tables.entities[entity.id] = entity

    async def remove(self, entity):
        tables = self._tables
        if any(file.legal_entity_id == entity.id for file in tables.files.values()):
            return False
        del tables.entities[entity.id]
        for link in list(tables.links.values()):
            if entity.id in (link.legal_entity_id, link.counterparty_id):
                await self.remove_link(link)
        for verdict in tables.verdicts.values():
            if verdict.legal_entity_id == entity.id:
                tables.verdicts[verdict.file_id] = replace(verdict, legal_entity_id=None)
        return True

    async def put_link(self, link):
        self._tables.links[link.id] = link

    async def remove_link(self, link):
        self._tables.links.pop(link.id, None)

    async def accounts(self):
        return list(self._tables.accounts.values())

    async def put_accounts(self, accounts, rename):
        stored = self._tables.accounts
        fresh = [new for new in accounts if new.code not in stored or (rename and new != stored[new.code])]
        stored.update({account.code: account for account in fresh})
        return len(fresh)


class MemoryUsers(Repository):
    async def get(self, user_id):
        return self._tables.users.get(user_id)

    async def lock(self, email):
        return next((user for user in self._tables.users.values() if user.email == email), None)

    async def by_token_hash(self, token_hash):
        return next((user for user in self._tables.users.values() if user.token_hash == token_hash), None)

    async def put(self, user):
        self._tables.users[user.id] = user


class MemoryAuditLog(Repository):
    async def record(self, *records):
        for record in records:
            self._tables.audit.setdefault(record.id, record)


class MemoryOutbox(Repository):
    async def put(self, *messages):
        envelopes = (each.envelope() if isinstance(each, Message) else each for each in messages)
        self._tables.outbox += [Envelope(each.topic, each.key, each.value) for each in envelopes]

    async def put_later(self, messages, delay):
        """No time passes here, so they are due at once."""
        await self.put(*messages)

    async def take(self, limit):
        taken, self._tables.outbox = self._tables.outbox[:limit], self._tables.outbox[limit:]
        return taken

    async def announce(self, *outcomes):
        self._tables.announced += outcomes


class MemoryDeadLetters(Repository):
    async def add(self, letter):
        is_new = letter.id not in self._tables.dead_letters
        self._tables.dead_letters.setdefault(letter.id, letter)
        return is_new

    async def unresolved(self, ids=None, reason=None):
        letters = (each for each in self._tables.dead_letters.values() if ids is None or each.id in ids)
        letters = (each for each in letters if reason in (None, each.reason))
        return sorted((each for each in letters if not each.resolved_at), key=lambda each: each.created_at)

    async def last_reason(self, topic, key):
        letters = [
            each for each in self._tables.dead_letters.values() if (each.topic, each.key) == (topic, key)
        ]
        return letters[-1].reason if letters else None

    async def save(self, letter, was):
        self._update(self._tables.dead_letters, letter, was)


class MemorySources:
    """Only `rows`, which is all that the use cases of files ask of it."""

    def __init__(self, documents):
        self._documents = documents

    async def rows(self, source, after_row, limit):
        document = await self._documents.get(source.id)
        is_same = document and document.entries_digest == source.entries_digest
        entries = await self._documents.entries(source.id) if is_same else []
        return [as_stored(each) for each in entries if each.row_number > after_row][:limit]


class MemoryDatabase:
    def __init__(self):
        self.tables = Tables()

    def uow(self):
        return MemoryUnitOfWork(self)


class MemoryUnitOfWork:
    """Works on a copy of the tables. It has no locks, so two that write at once are an error: test races on Postgres."""

    def __init__(self, database):
        self._database, self.cache = database, Cache(1 << 24)

    async def __aenter__(self):
        self._base = self._database.tables
        tables = self._own = self._base.snapshot()
        self.files, self.jobs = MemoryFiles(tables), MemoryJobs(tables)
        self.documents, self.closes = MemoryDocuments(tables), MemoryCloses(tables)
        self.directory, self.users = MemoryCompanies(tables), MemoryUsers(tables)
        self.audit, self.outbox = MemoryAuditLog(tables), MemoryOutbox(tables)
        self.dead_letters, self.sources = MemoryDeadLetters(tables), MemorySources(self.documents)
        return self

    async def __aexit__(self, kind, error, traceback):
        pass

    async def commit(self):
        if self._own != self._base:
            assert self._database.tables is self._base, "another transaction has written meanwhile"
            self._base = self._database.tables = self._own.snapshot()

    def now(self):
        return datetime.now(UTC)
