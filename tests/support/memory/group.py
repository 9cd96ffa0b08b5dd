"""As much of a snapshot as the reconciliation and the consolidation read."""

from collections import Counter, defaultdict
from datetime import UTC, datetime
from decimal import Decimal

from domain.books.completeness.pack import RequiredPack
from domain.directory.model import Directory
from domain.directory.policy import Policy
from domain.directory.rates import Rates
from domain.kernel.cache import Cache
from domain.statements.inputs import CompanyInputs


class GroupInMemory:
    """It is each of its own repositories. `read` counts how often each company's rows are read."""

    debt_roots = None
    chart = ()
    tax_percent = Policy.deferred_tax_percent

    def __init__(self, entities):
        self.companies, self.cache, self.read = entities, Cache(1 << 30), Counter()
        self.documents, self.card_rows = defaultdict(dict), {}
        self.rules, self.required, self.marked = None, RequiredPack(), []
        self.links, self.own_tables, self.rates = [], {}, StoredRates()
        self.directory = self.policy = self.expectations = self.sources = self.cards = self
        self.books, self.statement_inputs = NoStoredBooks(), StatementInputs()
        self.unreformed = set()
        self.explanations, self.adjustments, self.closes = Records(), Records(), SignedPeriods()
        self.holdings, self.pair_figures = Records(), PairFigures()
        self.audit, self.tolerance = self, Decimal(0)

    async def __aenter__(self):
        """Commands run on it too. Nothing is rolled back."""
        return self

    async def __aexit__(self, *error):
        pass

    async def commit(self):
        pass

    async def record(self, record):
        pass

    def now(self):
        return datetime.now(UTC)

    async def entities(self, visible_to=None):
        return list(self.companies)

    async def snapshot(self):
        return Directory(self, self.companies, self.chart, self.links, self.own_tables.items())

    async def get(self, entity_id=None):
        """The policy, or a company."""
        companies = (each for each in self.companies if each.id == entity_id)
        policy = Policy(tolerance=self.tolerance, deferred_tax_percent=self.tax_percent, rules=self.rules)
        return next(companies) if entity_id else policy

    async def pack(self):
        return self.required

    async def marks(self, entity_ids, period_end):
        return [each for each in self.marked if each.period_end == period_end]

    async def dormant_divisions(self, entity_ids):
        return [each for each in self.marked if each.division and each.account is None]

    async def before_reformation(self, entity_ids, year):
        return {each for each in entity_ids if (each, year) in self.unreformed}

    async def unfinished_files(self, period_end):
        return []

    async def digests(self, entity_ids):
        return {each: str([source.id for source, _ in self.documents[each].values()]) for each in entity_ids}

    async def counted(self, entity_ids):
        return [source for each in entity_ids for source, _ in self.documents[each].values()]

    async def rows(self, source, after_row, limit):
        self.read[source.legal_entity_id] += 1
        (rows,) = (
            rows for each, rows in self.documents[source.legal_entity_id].values() if each.id == source.id
        )
        return [row for row in rows if row.row_number > after_row][:limit]

    async def in_force(self, entity_ids, span):
        own = [card for card in reversed(self.card_rows) if card.legal_entity_id in entity_ids]
        return [card for card in own if card.span.start <= span.end and card.span.end >= span.start]

    async def postings_on(self, card, day):
        return [row for row in self.card_rows[card] if row.date == day]

    async def postings_naming(self, card, entity_ids, names):
        return self.card_rows[card]


class StoredRates(list):
    async def all(self):
        return Rates(self)


class StatementInputs:
    def __init__(self):
        self.own_lines, self.entered = None, {}

    async def lines(self):
        return self.own_lines

    async def of_companies(self, entity_ids):
        return {each: self.entered.get(each, CompanyInputs()) for each in entity_ids}


class Records(dict):
    """Explanations, adjustments or holdings, by id."""

    async def lock(self, period_end=None):
        pass

    async def lock_all(self):
        pass

    async def of_period(self, period_end):
        return [each for each in self.values() if each.period_end == period_end]

    async def all(self):
        return list(self.values())

    async def get(self, record_id):
        return dict.get(self, record_id)

    async def add(self, record):
        self[record.id] = record

    replace = put = add

    async def remove(self, record_id):
        return self.pop(record_id, None) is not None


class PairFigures(Records):
    async def of_periods(self, ends):
        return [each for each in self.values() if each.kind == "assets" or each.period_end in ends]

    async def digest(self, ends):
        return repr(await self.of_periods(ends))

    async def of_pair(self, seller_id, buyer_id):
        return [each for each in self.values() if (each.seller_id, each.buyer_id) == (seller_id, buyer_id)]


class SignedPeriods(set):
    async def lock(self, shared):
        pass

    async def signed_periods(self):
        return set(self)


class NoStoredBooks:
    async def versions(self, entity_ids):
        return {}

    async def read(self, entity_ids, span, lines):
        return []

    async def openings(self, entity_ids, span):
        return {}
