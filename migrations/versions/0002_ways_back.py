"""Withdrawals, links, membership dates, auditors, and the version of the rules that mapped a document."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

revision = "0002"
down_revision = "0001"

MOMENT = sa.DateTime(timezone=True)

SLOT_HAS_CURRENT = """
CREATE OR REPLACE FUNCTION slot_has_current() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    vacant text;
BEGIN
    SELECT slot INTO vacant FROM document
    WHERE legal_entity_id = coalesce(NEW.legal_entity_id, OLD.legal_entity_id)
        AND series IN (NEW.series, OLD.series) AND slot IS NOT NULL {and_takes_part}
    GROUP BY slot HAVING NOT bool_or(is_current);
    IF FOUND THEN
        RAISE integrity_constraint_violation USING MESSAGE = 'slot ' || vacant || ' has no current document';
    END IF;
    RETURN NULL;
END $$
"""

ACTIONS_BEFORE = """
    'FILE_UPLOAD', 'FILE_RETRY', 'FILE_REPLACE', 'FILE_DELETE', 'DOCUMENT_CONFIRM',
    'ENTITY_CREATE', 'ENTITY_UPDATE', 'CHART_IMPORT', 'USER_CREATE', 'USER_UPDATE'
"""
# The audit log and confirmed rows outlive a company that is removed.
DROPPED_KEYS = (("audit_log", "legal_entity_id"), ("osv_entry", "counterparty_id"))


def _columns() -> dict[str, list[sa.Column[Any]]]:
    return {
        "legal_entity": [sa.Column("member_from", sa.Date), sa.Column("member_to", sa.Date)],
        "app_user": [
            sa.Column("all_branches", sa.Boolean, nullable=False, server_default=sa.false()),
            sa.Column("token_expires_at", MOMENT),
        ],
        "audit_log": [sa.Column("description_ru", sa.Text), sa.Column("reason", sa.Text)],
        "document": [
            sa.Column("currency", sa.Text),
            sa.Column("totals", JSONB),
            sa.Column("has_money", sa.Boolean, nullable=False, server_default=sa.true()),
            sa.Column("rules_version", sa.SmallInteger, nullable=False, server_default="1"),
            sa.Column("withdrawn_by", sa.Uuid),
            sa.Column("withdrawn_at", MOMENT),
            sa.Column("withdrawal_reason", sa.Text),
            sa.Column("held_for", sa.Date),
            sa.Column("signed_for", ARRAY(sa.Date), nullable=False, server_default="{}"),
        ],
    }


def upgrade() -> None:
    for table, columns in _columns().items():
        for column in columns:
            op.add_column(table, column)
    for table, name in DROPPED_KEYS:
        op.drop_constraint(f"fk_{table}_{name}", table)
    op.create_index("ix_audit_log_legal_entity_id", "audit_log", ["legal_entity_id"])
    op.create_table(
        "counterparty_link",
        sa.Column("id", sa.Uuid, nullable=False),
        sa.Column("legal_entity_id", sa.Uuid, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("counterparty_id", sa.Uuid),
        sa.PrimaryKeyConstraint("id", name="pk_counterparty_link"),
        *(
            sa.ForeignKeyConstraint(
                [name], ["legal_entity.id"], name=f"fk_counterparty_link_{name}", ondelete="CASCADE"
            )
            for name in ("legal_entity_id", "counterparty_id")
        ),
    )
    op.execute(SLOT_HAS_CURRENT.format(and_takes_part="AND withdrawn_at IS NULL AND held_for IS NULL"))


def downgrade() -> None:
    """Loses what the earlier schema cannot hold. A replay then settles the slots without the withdrawals."""
    op.execute(SLOT_HAS_CURRENT.format(and_takes_part=""))
    op.drop_table("counterparty_link")
    op.drop_index("ix_audit_log_legal_entity_id", "audit_log")
    op.execute(f"DELETE FROM audit_log WHERE action NOT IN ({ACTIONS_BEFORE})")
    for table, name in DROPPED_KEYS:
        op.execute(f"UPDATE {table} SET {name} = NULL WHERE {name} NOT IN (SELECT id FROM legal_entity)")
        op.create_foreign_key(f"fk_{table}_{name}", table, "legal_entity", [name], ["id"])
    for table, columns in _columns().items():
        for column in columns:
            op.drop_column(table, column.name)
