"""A seeded double-entry journal for a whole group. Every report, and every true figure, follows from it.

    group = invent_group(seed=1, companies=3)
    parent, subsidiary, joiner = group.companies
    period = group.quarters[1]

    chart = group.report(parent, period)                      # a `Report`, for `write` or `recognition_result`
    suppliers = group.report(parent, month(2026, 4), "60")
    group.books(parent).amounts(period, "60.01", subsidiary)  # the truth, from the postings
    group.debt(parent, subsidiary, period.end)                # {"TRADE": ..., "LOAN": ...}
    group.plant("goods_in_transit").planted
    group.one_company(period.end).balance(period.end, "62")

The true figures use no code of the product, so they can judge it.
"""

from cli.generator.journal.books import Books
from cli.generator.journal.group import Group, debt_class_of
from cli.generator.journal.invention import FEATURES, invent_group
from cli.generator.journal.mistakes import MISTAKES, Planted
from cli.generator.journal.parties import invent_companies
from cli.generator.journal.records import HEAD_OFFICE, REGIONAL_OFFICE, Company, Document, Posting, Side
from cli.generator.journal.reports import report_pack, trial_balance
from cli.generator.journal.trade import Contract

__all__ = [
    "FEATURES",
    "HEAD_OFFICE",
    "MISTAKES",
    "REGIONAL_OFFICE",
    "Books",
    "Company",
    "Contract",
    "Document",
    "Group",
    "Planted",
    "Posting",
    "Side",
    "debt_class_of",
    "invent_companies",
    "invent_group",
    "report_pack",
    "trial_balance",
]
