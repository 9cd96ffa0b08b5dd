"""Sums over money leaves. Each takes its documents as arrays and reads them one by one through an index."""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.model.recognition import MONEY_TYPES

MONEY = f"e.data_type IN {MONEY_TYPES!r}"
_MONEY_LEAF = f"e.is_leaf AND {MONEY}"
# Of an entry `e` of the wanted document `w`.
_ACCOUNT = "coalesce(e.account_code, w.title_account, '')"
_SOURCES = "unnest(CAST(:ids AS uuid[]), CAST(:titles AS text[])) WITH ORDINALITY AS w(id, title_account, n)"

SLICES = sa.text(f"""
    SELECT w.n, s.* FROM {_SOURCES}, LATERAL (
        SELECT {_ACCOUNT} AS account,
            bool_and(e.party_key IS NOT NULL OR
                (e.opening_debit, e.opening_credit, e.turnover_debit, e.turnover_credit,
                 e.closing_debit, e.closing_credit) IS NOT DISTINCT FROM (0, 0, 0, 0, 0, 0)) AS by_party,
            bool_or(e.row_type <> 'ACCOUNT') AS by_analytics
        FROM osv_entry e WHERE e.document_id = w.id AND {_MONEY_LEAF} GROUP BY 1
    ) s
""")

DEBTS = sa.text(f"""
    SELECT w.n, s.* FROM {_SOURCES}, LATERAL (
        SELECT {_ACCOUNT} AS account, e.party_id,
            CASE WHEN count(*) = count(e.closing_debit - e.closing_credit)
                THEN sum(e.closing_debit - e.closing_credit) END AS balance
        FROM osv_entry e WHERE e.document_id = w.id AND e.party_id IS NOT NULL AND {_MONEY_LEAF}
        GROUP BY 1, 2 ORDER BY 1, 2
    ) s
""")

_DEBT_LEAVES = f"""
    FROM unnest(CAST(:ids AS uuid[]), CAST(:titles AS text[]), CAST(:accounts AS text[]), CAST(:parties AS uuid[]))
        WITH ORDINALITY AS w(id, title_account, account, party_id, n)
    JOIN osv_entry e ON e.document_id = w.id AND e.party_id = w.party_id AND {_ACCOUNT} = w.account AND {_MONEY_LEAF}
"""
DEBT_ROW_COUNT = sa.text(f"SELECT count(*) {_DEBT_LEAVES}")
DEBT_ROWS = sa.text(f"""
    SELECT w.n, e.id AS entry_id, e.row_number, w.account AS account_code, e.name,
        (SELECT coalesce(p.counterparty_name, p.name) FROM osv_entry p
         WHERE p.document_id = e.document_id AND p.row_number = e.party_row_number) AS counterparty_name,
        e.closing_debit, e.closing_credit, e.closing_debit - e.closing_credit AS balance
    {_DEBT_LEAVES} ORDER BY w.n, e.row_number LIMIT :limit OFFSET :offset
""")

# `OFFSET 0` keeps the planner to one document at a time; joined freely, it may scan the whole table.
_UNLINKED_LEAVES = f"""
    unnest(CAST(:ids AS uuid[]), CAST(:titles AS text[]), CAST(:accounts AS jsonb[]), CAST(:entities AS uuid[]))
        AS w(id, title_account, accounts, entity_id),
    LATERAL (
        SELECT e.* FROM osv_entry e
        WHERE e.document_id = w.id AND e.party_id IS NULL AND e.party_key <> '' AND {_MONEY_LEAF}
            AND w.accounts ? {_ACCOUNT}
        OFFSET 0
    ) e
"""
_UNLINKED_SIZE = """
    sum(abs(coalesce(e.closing_debit, 0) - coalesce(e.closing_credit, 0))) AS balance,
    sum(abs(coalesce(e.turnover_debit, 0)) + abs(coalesce(e.turnover_credit, 0))) AS turnover
"""
# Names are ranked first and only the page's are described, since describing needs a sort of their rows.
# The outer join gives the count even to a page past the end.
UNLINKED = sa.text(f"""
    WITH names AS MATERIALIZED (
        SELECT e.party_key, {_UNLINKED_SIZE} FROM {_UNLINKED_LEAVES} GROUP BY 1
    ), page AS MATERIALIZED (
        SELECT * FROM names ORDER BY balance DESC, turnover DESC, party_key LIMIT :limit OFFSET :offset
    ), described AS (
        SELECT e.party_key, count(DISTINCT w.entity_id) AS entity_count,
            bool_or(num_nulls(e.closing_debit, e.closing_credit, e.turnover_debit, e.turnover_credit) > 0)
                AS has_unreadable_amounts,
            (array_agg(w.id))[1] AS document_id, (array_agg(e.party_row_number))[1] AS row_number
        FROM {_UNLINKED_LEAVES} WHERE (e.party_key IN (SELECT party_key FROM page)) IS TRUE GROUP BY 1
    )
    SELECT counted.total, page.balance, page.turnover, d.*,
        coalesce(p.counterparty_name, p.name) AS name, p.counterparty_inn AS inn
    FROM (SELECT count(*) AS total FROM names) counted
    LEFT JOIN (
        page JOIN described d USING (party_key)
        JOIN osv_entry p ON p.document_id = d.document_id AND p.row_number = d.row_number
    ) ON true
    ORDER BY page.balance DESC, page.turnover DESC, page.party_key
""")


async def rows_by_number(
    connection: AsyncConnection, query: sa.TextClause, count: int, **arrays: Sequence[object]
) -> list[list[Any]]:
    """The query's rows, sorted into one list for each element of the arrays by their first column."""
    rows: list[list[Any]] = [[] for _ in range(count)]
    for row in (await connection.execute(query, arrays)).all():
        rows[row[0] - 1].append(row)
    return rows
