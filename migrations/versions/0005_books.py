"""The stored books with their SQL views, the required pack, and marks of "nothing to report"."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0005"
down_revision = "0004"

MOMENT = sa.DateTime(timezone=True)
AMOUNTS = {
    "opening_debit": "Сальдо на начало, Дт",
    "opening_credit": "Сальдо на начало, Кт",
    "turnover_debit": "Оборот, Дт",
    "turnover_credit": "Оборот, Кт",
    "closing_debit": "Сальдо на конец, Дт",
    "closing_credit": "Сальдо на конец, Кт",
}


def _is_member(entity: str) -> str:
    first, last = f"coalesce({entity}.member_from, '-infinity')", f"coalesce({entity}.member_to, 'infinity')"
    return f"b.period_end BETWEEN {first} AND {last}"


# Each column with its expression and its comment.
COLUMNS = {
    "legal_entity_id": ("b.legal_entity_id", "The company whose books these are."),
    "period_start": ("b.period_start", "The first day of the calendar quarter."),
    "period_end": (
        "b.period_end",
        "Its last day. Filter by it: balances of different quarters do not add up.",
    ),
    "account_code": ("l.account", "The finest account that the reports give, such as 60.01."),
    "counterparty_name": ("l.counterparty_name", "As the report prints it. Null on a line with none."),
    "group_counterparty_id": (
        "partner.id",
        "The counterparty, if it is a member of the group on period_end.",
    ),
    **{
        name: (f"CASE WHEN NOT l.is_partial THEN l.{name} END", f"{caption}. Null is not known, never zero.")
        for name, caption in AMOUNTS.items()
    },
    "company_name": ("own.name", "The name of the company."),
    "company_inn": ("own.inn", "Its INN."),
    "is_member": (_is_member("own"), "Whether the company is in the group on period_end."),
    "currency": ("coalesce(b.currency, 'RUB')", "Of the amounts. Do not add different currencies."),
    "counterparty_inn": ("l.counterparty_inn", "Where the report prints it."),
    "kind": ("CAST(l.kind AS text)", "ROW, or what finer rows leave unexplained: UNSPLIT or MISMATCH."),
    "is_derived": ("l.is_derived", "The turnover is a year to date less the earlier one."),
    "is_filtered": ("l.is_filtered", "From a report with an Отбор, so it may be only a part of the balance."),
    "document_id": ("l.document_id", "The document that the line stands in."),
}
VIEWS = {
    "ledger": (
        "NOT l.is_off_balance",
        "The books of each company for each calendar quarter, with nothing twice.",
    ),
    "off_balance": ("l.is_off_balance", "The same, for the off-balance accounts."),
}


def _owner(table: str) -> sa.ForeignKeyConstraint:
    name = f"fk_{table}_legal_entity_id"
    return sa.ForeignKeyConstraint(["legal_entity_id"], ["legal_entity.id"], name=name, ondelete="CASCADE")


def upgrade() -> None:
    op.create_table(
        "books",
        sa.Column("id", sa.Uuid, nullable=False),
        sa.Column("legal_entity_id", sa.Uuid, nullable=False),
        sa.Column("period_start", sa.Date, nullable=False),
        sa.Column("period_end", sa.Date, nullable=False),
        sa.Column("is_quarter", sa.Boolean, nullable=False),
        sa.Column("version", sa.Text, nullable=False),
        sa.Column("currency", sa.Text),
        sa.Column("summary", JSONB, nullable=False),
        sa.Column("composed_at", MOMENT, nullable=False, server_default=sa.func.now()),
        sa.PrimaryKeyConstraint("id", name="pk_books"),
        sa.UniqueConstraint("legal_entity_id", "period_start", "period_end", name="uq_books_legal_entity_id"),
        _owner("books"),
    )
    texts = ("name", "counterparty_name", "counterparty_inn", "counterparty_key", "contract", "currency")
    flags = ("is_derived", "is_filtered", "is_off_balance", "is_partial")
    op.create_table(
        "books_line",
        sa.Column("books_id", sa.Uuid, nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("account", sa.Text, nullable=False),
        sa.Column("kind", sa.String(40), nullable=False),
        sa.Column("document_id", sa.Uuid, nullable=False),
        sa.Column("row_number", sa.Integer),
        sa.Column("counterparty_id", sa.Uuid),
        *(sa.Column(name, sa.Numeric) for name in (*AMOUNTS, "currency_balance")),
        *(sa.Column(name, sa.Text) for name in (*texts, "legal_form")),
        *(sa.Column(name, sa.Boolean, nullable=False) for name in flags),
        sa.PrimaryKeyConstraint("books_id", "position", name="pk_books_line"),
    )
    linked = sa.text("counterparty_id IS NOT NULL")
    op.create_index("ix_books_line_intercompany", "books_line", ["books_id"], postgresql_where=linked)
    op.create_table(
        "required_pack",
        sa.Column("id", sa.Integer, nullable=False, autoincrement=False),
        sa.Column("pack", JSONB, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_required_pack"),
    )
    op.create_table(
        "nothing_to_report",
        sa.Column("legal_entity_id", sa.Uuid, nullable=False),
        sa.Column("period_end", sa.Date, nullable=False),
        sa.Column("account", sa.Text),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("marked_by", sa.Text, nullable=False),
        sa.Column("marked_at", MOMENT, nullable=False),
        sa.UniqueConstraint(
            *("legal_entity_id", "period_end", "account"),
            name="uq_nothing_to_report_legal_entity_id",
            postgresql_nulls_not_distinct=True,
        ),
        _owner("nothing_to_report"),
    )
    _create_views()


def _create_views() -> None:
    """A view runs with its owner's rights, so a reader needs none on the tables."""
    op.execute("CREATE SCHEMA IF NOT EXISTS reporting")
    selected = ", ".join(f"{expression} AS {name}" for name, (expression, _) in COLUMNS.items())
    for view, (condition, about) in VIEWS.items():
        op.execute(f"""
            CREATE VIEW reporting.{view} AS SELECT {selected}
            FROM books b
            JOIN books_line l ON l.books_id = b.id
            JOIN legal_entity own ON own.id = b.legal_entity_id
            LEFT JOIN legal_entity partner
                ON partner.id = l.counterparty_id AND partner.id <> own.id AND {_is_member("partner")}
            WHERE b.is_quarter AND {condition}
        """)
        op.execute(f"COMMENT ON VIEW reporting.{view} IS '{about}'")
        for name, (_, comment) in COLUMNS.items():
            op.execute(f"COMMENT ON COLUMN reporting.{view}.{name} IS '{comment}'")


def downgrade() -> None:
    """The schema `reporting` stays, with the grants on it and whatever else users have put there."""
    for view in VIEWS:
        op.execute(f"DROP VIEW reporting.{view}")
    for table in ("nothing_to_report", "required_pack", "books_line", "books"):
        op.drop_table(table)
