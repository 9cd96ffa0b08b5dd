"""Which document each sub-account is counted from."""

from datetime import UTC, datetime
from random import Random
from uuid import UUID

import pytest

from domain.model.documents import DocumentStatus
from domain.reports.books import Slice, Source
from domain.reports.selection import for_debts, for_totals, select

LEAVES = ("60.01", "60.02", "62.01", "76.01.1", "76.01.2", "76.02")
TITLES = (None, "60", "60.01", "62", "76", "76.01", "76.01.1", "76.02")


def leaves_under(account):
    return [leaf for leaf in LEAVES if leaf.startswith(account or "")]


def random_report(rng, number, *, may_be_partial):
    source = Source(
        id=UUID(int=number),
        stored_file_id=UUID(int=number),
        legal_entity_id=UUID(int=0),
        file_name="ОСВ.xlsx",
        uploaded_at=datetime(2026, 4, 1 + number, tzinfo=UTC),
        account=rng.choice(TITLES),
        filter="Отбор" if may_be_partial and rng.random() < 0.3 else None,
        period_start=None,
        period_end=None,
        period_quarter=rng.choice([1, None]),
        is_cumulative=False,
        status=rng.choice(list(DocumentStatus)),
        group_schema=[],
        entry_count=1,
        entries_digest="",
        tells_of_money=True,
    )
    depth = max(rng.randint(1, 3), len((source.account or "").split(".")))
    accounts = sorted({".".join(leaf.split(".")[:depth]) for leaf in leaves_under(source.account)})
    shown = [account for account in accounts if not may_be_partial or rng.random() < 0.8]
    return [Slice(source, account, rng.random() < 0.7, rng.random() < 0.7) for account in shown]


def random_slices(seed, *, may_be_partial):
    rng = Random(seed)
    reports = [
        random_report(rng, number, may_be_partial=may_be_partial) for number in range(rng.randint(1, 5))
    ]
    return [part for report in reports for part in report]


def held_by(slices):
    return sorted(leaf for part in slices for leaf in leaves_under(part.account))


@pytest.mark.parametrize("fitness", [for_debts, for_totals])
def test_no_money_is_counted_twice_in_whatever_order_the_documents_are_read(fitness):
    for seed in range(500):
        slices = random_slices(seed, may_be_partial=True)

        counted = select(slices, fitness).counted

        assert held_by(counted) == sorted(set(held_by(counted))), seed
        assert set(select(slices[::-1], fitness).counted) == set(counted), seed


def test_totals_lose_no_money_that_any_full_report_holds():
    for seed in range(500):
        slices = random_slices(seed, may_be_partial=False)

        assert held_by(select(slices, for_totals).counted) == sorted(set(held_by(slices))), seed


def test_money_left_out_of_the_debts_is_known_to_be():
    for seed in range(500):
        slices = random_slices(seed, may_be_partial=False)

        selection = select(slices, for_debts)

        assert set(held_by(selection.counted + selection.unsplit)) == set(held_by(slices)), seed
