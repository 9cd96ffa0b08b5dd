"""Signed periods, with the documents and figures of each version."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

revision = "0004"
down_revision = "0003"

MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.add_column("document", sa.Column("would_change", JSONB))
    op.create_table(
        "period_close",
        sa.Column("id", sa.Uuid, nullable=False),
        sa.Column("period_end", sa.Date, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("member_ids", ARRAY(sa.Uuid), nullable=False),
        sa.Column("signed_by_email", sa.Text, nullable=False),
        sa.Column("signed_at", MOMENT, nullable=False),
        sa.Column("reason", sa.Text),
        sa.Column("blockers", JSONB, nullable=False),
        sa.Column("remarks", JSONB, nullable=False),
        sa.Column("digest", sa.Text, nullable=False),
        sa.Column("reopened_by_email", sa.Text),
        sa.Column("reopened_at", MOMENT),
        sa.Column("reopen_reason", sa.Text),
        sa.PrimaryKeyConstraint("id", name="pk_period_close"),
        sa.UniqueConstraint("period_end", "version", name="uq_period_close_period_end"),
    )
    op.create_index(
        "uq_period_close_standing",
        "period_close",
        ["period_end"],
        unique=True,
        postgresql_where=sa.text("reopened_at IS NULL"),
    )
    op.create_table(
        "close_part",
        sa.Column("close_id", sa.Uuid, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("close_id", "name", name="pk_close_part"),
        sa.ForeignKeyConstraint(["close_id"], ["period_close.id"], name="fk_close_part_close_id"),
    )
    op.create_table(
        "close_document",
        sa.Column("close_id", sa.Uuid, nullable=False),
        sa.Column("document_id", sa.Uuid, nullable=False),
        sa.Column("stored_file_id", sa.Uuid, nullable=False),
        sa.Column("legal_entity_id", sa.Uuid, nullable=False),
        sa.Column("file_name", sa.Text, nullable=False),
        sa.Column("sha256", sa.Text, nullable=False),
        sa.Column("account", sa.Text),
        sa.Column("period_start", sa.Date),
        sa.Column("period_end", sa.Date),
        sa.Column("status", sa.String(40), nullable=False),
        sa.Column("entries_digest", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("close_id", "document_id", name="pk_close_document"),
        sa.ForeignKeyConstraint(["close_id"], ["period_close.id"], name="fk_close_document_close_id"),
        sa.ForeignKeyConstraint(
            ["stored_file_id"], ["stored_file.id"], name="fk_close_document_stored_file_id"
        ),
    )
    op.create_index("ix_close_document_stored_file_id", "close_document", ["stored_file_id"])


def downgrade() -> None:
    for table in ("close_document", "close_part", "period_close"):
        op.drop_table(table)
    op.drop_column("document", "would_change")
    op.execute(
        "UPDATE document SET signed_for = '{}', held_for = NULL WHERE signed_for != '{}' OR held_for IS NOT NULL"
    )
