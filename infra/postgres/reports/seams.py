"""The balances on both sides of a seam. Counterparties that agree never leave the database."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import sqlalchemy as sa
from msgspec import Struct
from sqlalchemy.ext.asyncio import AsyncConnection

from domain.reports.books import AccountAtSeam, Balance, PartyAtSeam, Seam, SeamFigures
from infra.postgres.reports.sums import MONEY, rows_by_number


def _side(name: str, document: str, title: str) -> str:
    """`LIMIT` keeps the join a look-up by key. A plain one can go quadratic on a document not analysed yet."""
    account = f"coalesce(e.account_code, w.{title}, '')"
    return f"""
        SELECT {name == "opening"} AS opens, {account} AS account, e.is_leaf, e.party_key, e.party_id,
            coalesce(p.counterparty_name, p.name, '') AS name, p.counterparty_inn AS inn,
            e.{name}_debit - e.{name}_credit AS amount, coalesce(e.party_row_number, e.row_number) AS row_number
        FROM osv_entry e
        LEFT JOIN LATERAL (
            SELECT * FROM osv_entry p WHERE p.document_id = w.{document} AND p.row_number = e.party_row_number
            LIMIT 1
        ) p ON true
        WHERE e.document_id = w.{document} AND {MONEY} AND (e.is_leaf OR e.row_type = 'ACCOUNT')
            AND (w.account IS NULL OR starts_with({account} || '.', w.account || '.')
                OR starts_with(w.account, {account} || '.'))
    """


def _sums(name: str, only: str) -> str:
    return f"""
        coalesce(sum(amount) FILTER (WHERE {only}), 0) AS {name},
        count(*) FILTER (WHERE {only} AND amount IS NULL) > 0 AS {name}_unreadable,
        min(row_number) FILTER (WHERE {only}) AS {name}_row,
        bool_and(party_key IS NOT NULL) FILTER (WHERE {only}) AS {name}_by_party,
        bool_or(amount IS DISTINCT FROM 0) FILTER (WHERE {only}) AS {name}_has_balances
    """


_SEAMS = sa.text(f"""
    SELECT w.n, s.*
    FROM unnest(CAST(:ids AS uuid[]), CAST(:titles AS text[]), CAST(:previous_ids AS uuid[]),
            CAST(:previous_titles AS text[]), CAST(:accounts AS text[]))
        WITH ORDINALITY AS w(id, title, previous_id, previous_title, account, n)
    CROSS JOIN LATERAL (
        SELECT * FROM (
            SELECT account, is_leaf, party_key, name, inn, grouping(party_key) = 1 AS is_account,
                CAST(max(CAST(party_id AS text)) AS uuid) AS party_id,
                {_sums("closing", "NOT opens")}, {_sums("opening", "opens")}
            FROM ({_side("closing", "previous_id", "previous_title")} UNION ALL {_side("opening", "id", "title")}) e
            GROUP BY GROUPING SETS ((account, is_leaf, party_key, name, inn), (account, is_leaf))
        ) sums
        WHERE is_account OR (
            is_leaf AND party_key IS NOT NULL AND (closing <> opening OR closing_unreadable OR opening_unreadable)
        )
    ) s
""")

_NOTHING = Balance(Decimal(0), None)


async def seam_rows(connection: AsyncConnection, seams: list[Seam]) -> list[list[Any]]:
    return await rows_by_number(
        connection,
        _SEAMS,
        len(seams),
        ids=[seam.source.id for seam in seams],
        titles=[seam.source.account for seam in seams],
        previous_ids=[seam.previous.id for seam in seams],
        previous_titles=[seam.previous.account for seam in seams],
        accounts=[seam.account for seam in seams],
    )


class _Sums(Struct, gc=False):
    """The columns of `_sums`, in their order."""

    amount: Decimal
    is_unreadable: bool
    row_number: int | None
    by_party: bool
    has_balances: bool

    @property
    def balance(self) -> Balance:
        return Balance(None if self.is_unreadable else self.amount, self.row_number)


def figures_of(rows: Sequence[Any]) -> SeamFigures:
    """Rows are taken apart by position: a row's attribute costs more than all else that is done with it."""
    parties = []
    leaves: dict[str, tuple[_Sums, _Sums]] = {}
    own_rows: dict[str, tuple[_Sums, _Sums]] = {}
    for _, account, is_leaf, key, name, inn, is_account, party_id, *sums in rows:
        closing, opening = _Sums(*sums[:5]), _Sums(*sums[5:])
        if is_account:
            (leaves if is_leaf else own_rows)[account] = closing, opening
        else:
            parties.append(PartyAtSeam(account, key, name, inn, party_id, closing.balance, opening.balance))

    def accounts(side: int) -> dict[str, AccountAtSeam]:
        return {
            account: AccountAtSeam(
                own.balance,
                own_rows[account][side].balance if account in own_rows else _NOTHING,
                own.by_party,
                own.has_balances,
            )
            for account, both in leaves.items()
            if (own := both[side]).row_number is not None
        }

    return SeamFigures(accounts(0), accounts(1), parties)
