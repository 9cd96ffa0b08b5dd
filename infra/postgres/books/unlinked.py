"""The counterparties of the stored books that are linked to no company."""

from collections.abc import Collection, Sequence
from uuid import UUID

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.model.cards import Page, Window
from domain.model.names import normalize_name
from domain.reports.cards import UnlinkedCounterparty

# Two INNs, or two legal forms, are two counterparties. A row without an INN joins the only one of its name.
# The outer join gives the count even to a page past the end.
_PAGE = sa.text("""
    WITH lines AS (
        SELECT l.*, coalesce(l.counterparty_inn, CASE WHEN min(l.counterparty_inn) OVER namesakes
            = max(l.counterparty_inn) OVER namesakes THEN min(l.counterparty_inn) OVER namesakes END) AS inn
        FROM books_line l
        WHERE l.books_id = ANY(CAST(:ids AS uuid[])) AND l.account = ANY(CAST(:accounts AS text[]))
            AND l.counterparty_id IS NULL AND l.counterparty_key <> ''
        WINDOW namesakes AS (PARTITION BY l.counterparty_key COLLATE "C", l.legal_form)
    ), names AS MATERIALIZED (
        SELECT counterparty_key, legal_form, inn, min(counterparty_name) AS name,
            sum(abs(coalesce(closing_debit, 0)) + abs(coalesce(closing_credit, 0))) AS balance,
            sum(abs(coalesce(turnover_debit, 0)) + abs(coalesce(turnover_credit, 0))) AS turnover,
            bool_or(num_nulls(closing_debit, closing_credit, turnover_debit, turnover_credit) > 0)
                AS has_unreadable_amounts,
            count(DISTINCT books_id) AS entity_count,
            (array_agg(document_id))[1] AS document_id, (array_agg(row_number))[1] AS row_number
        FROM lines WHERE strpos(counterparty_key, :name) > 0 OR starts_with(inn, :inn) GROUP BY 1, 2, 3
    )
    SELECT counted.total, page.* FROM (SELECT count(*) AS total FROM names) counted LEFT JOIN (
        SELECT * FROM names ORDER BY balance DESC, turnover DESC, 1, 2, 3 LIMIT :limit OFFSET :offset
    ) page ON true
    ORDER BY balance DESC, turnover DESC, counterparty_key, legal_form, inn
""")


async def unlinked_page(
    connection: AsyncConnection, ids: Sequence[UUID], accounts: Collection[str], search: str, window: Window
) -> Page[UnlinkedCounterparty]:
    wanted = {"name": normalize_name(search), "inn": "".join(search.split())}
    values = {"ids": ids, "accounts": list(accounts), **wanted, **vars(window)}
    rows = (await connection.execute(_PAGE, values)).all()
    items = [UnlinkedCounterparty.model_validate(row) for row in rows if row.name is not None]
    return Page[UnlinkedCounterparty](items=items, total=rows[0].total)
