"""A comparison of versions is computed once, and pages out exactly."""

import asyncio
from decimal import Decimal
from types import SimpleNamespace
from uuid import uuid4

import pytest

from domain.books.changes.queries import compare_documents, total_change
from domain.books.sources import StoredRow
from domain.documents.model import Total
from domain.kernel.amounts import AMOUNT_FIELDS
from domain.kernel.cache import Cache
from domain.kernel.paging import Window

ZEROS = dict.fromkeys(AMOUNT_FIELDS, Decimal(0))


def rows_with(closings):
    usual = dict.fromkeys(StoredRow.__struct_fields__) | ZEROS
    usual |= {"level": 0, "row_type": "ANALYTICS", "data_type": "BU", "is_leaf": True}
    return [
        StoredRow(**usual | {"row_number": number, "name": f"Строка {number}", "closing_debit": closing})
        for number, closing in enumerate(closings)
    ]


class Versions:
    """The books of one document and the version before it."""

    def __init__(self, old, new):
        self.old, self.new, self.reads = SimpleNamespace(id=uuid4()), SimpleNamespace(id=uuid4()), 0
        self.sources, self.cache, self.old.totals = self, Cache(1 << 20), None
        self.store(self.old, old)
        self.store(self.new, new)

    def store(self, source, closings):
        source.rows, source.entry_count, source.entries_digest = rows_with(closings), len(closings), uuid4()

    async def get(self, _id, visible_to):
        return self.new

    async def version_before(self, _source):
        return self.old

    async def rows(self, source, after_row, limit):
        self.reads += 1
        await asyncio.sleep(0)
        return source.rows[after_row + 1 :][:limit]

    async def rows_numbered(self, source, numbers):
        return [source.rows[number] for number in numbers]

    async def closings(self, limit=100, offset=0):
        page = await compare_documents(self, None, self.new.id, None, Window(limit, offset))
        return [item.after.closing_debit for item in page.items]


async def test_any_page_is_exact_and_the_rows_are_read_once_for_all_who_ask():
    closings = [Decimal("98765432109876543.001") + number for number in range(599)] + [None]
    versions = Versions([Decimal(1)] * 600, closings)
    windows = [(1, 0), (2, 249), (300, 250), (2000, 1), (10, 599), (10, 600), (10, 10**6)]

    pages = await asyncio.gather(*(versions.closings(*window) for window in windows))

    assert pages == [closings[offset : offset + limit] for limit, offset in windows]
    assert versions.reads == 2


@pytest.mark.parametrize(("side", "as_the_other"), [("old", 2), ("new", 1)])
async def test_a_document_that_was_mapped_again_is_compared_afresh(side, as_the_other):
    versions = Versions([Decimal(1)], [Decimal(2)])
    assert await versions.closings() == [2]

    versions.store(getattr(versions, side), [Decimal(as_the_other)])

    assert await versions.closings() == []


def total(data_type, closing, row_number=9):
    return Total(row_number=row_number, data_type=data_type, **ZEROS | {"closing_debit": Decimal(closing)})


def test_a_total_that_only_moved_or_changed_its_caption_is_no_change():
    assert total_change([total("SUM", 5)], [total("BU", "5.00", row_number=12)]) is None


def test_the_money_total_is_told_first_and_any_other_is_noticed_too():
    before = [total("NU", 1), total("BU", 5)]

    both = total_change(before, [total("NU", 2), total("BU", 6)])
    assert (both.data_type, both.after.closing_debit, both.changed_fields) == ("BU", 6, ["closing_debit"])
    assert total_change(before, [total("NU", 2), total("BU", 5)]).data_type == "NU"
    assert total_change(before, []).after is None
