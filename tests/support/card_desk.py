"""A generated group that sends account cards, traced with no service."""

from contextlib import asynccontextmanager
from datetime import UTC, datetime
from types import SimpleNamespace
from uuid import uuid4

from cli.generator import write
from cli.generator.cards import account_card
from domain.account_cards.card import StoredCard
from domain.account_cards.mapping import map_card
from domain.account_cards.pairs import AccountCards
from domain.account_cards.presenting import pair_postings
from domain.model.access import SYSTEM
from domain.model.cards import Window
from domain.model.directory import Directory
from domain.model.rules import CURRENT_RULES
from recognizer.recognize import recognize
from tests.support.holding import Q2, Holding


class CardDesk:
    """It is its own `CardStore` and `Group`. Every company has sent its trial balances for `periods`."""

    def __init__(self, journal, *periods, **form):
        self.journal, self.holding = journal, Holding.of(journal, *(periods or [Q2]), **form)
        self.cards = AccountCards(self, self, self.holding)
        self._rows, self._events = {}, {}

    def send(self, company, card):
        """A harmed card is written and read, so that it fails its checks."""
        entity = self.holding.entity_of[company]
        sheet = (
            recognize(write(card, "csv"), "c.csv").result.documents[0] if card.flawed_row else card.document()
        )
        file = SimpleNamespace(id=uuid4(), legal_entity_id=entity.id, expected_period_end=None)
        directory = Directory(uuid4(), self.holding.entities, ())
        document, rows = map_card(uuid4(), 1, sheet, file, file, directory, CURRENT_RULES)
        same = (
            "stored_file_id",
            "legal_entity_id",
            "locator",
            "filter",
            "period_start",
            "period_end",
            "status",
        )
        stored = StoredCard(
            document_id=document.id,
            file_name="Карточка.xlsx",
            uploaded_at=datetime.now(UTC),
            organization_name=entity.name,
            account=document.osv_account_code,
            is_set_aside=False,
            **{name: getattr(document, name) for name in (*same, "entry_count", "entries_digest")},
        )
        self._rows[stored] = rows
        self._events |= {(document.id, row): posting.event for row, posting in card.sources().items()}

    def card_for(self, needed, **options):
        """The company and the card that the product asked for."""
        (company,) = (
            c for c, entity in self.holding.entity_of.items() if entity.id == needed.legal_entity_id
        )
        period = Q2._replace(start=needed.period_start, end=needed.period_end)
        options = {"counterparty": needed.counterparty_name, **options}
        return company, account_card(self.journal.books(company), period, needed.account, **options)

    async def send_needed(self, a, b, **options):
        for needed in (await self.postings(a, b)).needed_cards:
            self.send(*self.card_for(needed, **options))
        return await self.postings(a, b)

    async def traced(self, a, b, start=None):
        return await self.cards.trace(
            SYSTEM, Q2.end, *(self.holding.entity_of[each].id for each in (a, b)), start
        )

    async def postings(self, a, b, start=None):
        return pair_postings(await self.traced(a, b, start), Window(limit=10_000))

    def unmatched_events(self, answer):
        items = (item for item in answer.items if item.status != "MATCHED")
        return {
            self._events[p.document_id, p.row_number]
            for each in items
            for p in each.a_postings + each.b_postings
        }

    async def in_force(self, entity_ids, span):
        return [card for card in reversed(self._rows) if card.legal_entity_id in entity_ids]

    async def postings_naming(self, card, entity_ids, names):
        return self._rows[card]

    async def members(self, period_end):
        return await self.holding.members(Q2._replace(end=period_end))

    async def class_table(self):
        return self.holding.table

    async def require_whole(self, user, period_end):
        pass

    async def visible_ids(self, user):
        return {entity.id for entity in self.holding.entities}

    @asynccontextmanager
    async def uow(self):
        yield SimpleNamespace(group=self)
