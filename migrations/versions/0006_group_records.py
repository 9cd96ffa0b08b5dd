"""Explanations of differences, adjustments of the consolidation, and the settings of the reconciliation."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0006"
down_revision = "0005"

MOMENT = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "reconciliation_policy",
        sa.Column("id", sa.Boolean, primary_key=True),
        sa.Column("tolerance", sa.Numeric, nullable=False),
        sa.Column("rules", JSONB),
        sa.CheckConstraint("id", name="one_row"),
    )
    op.create_table(
        "explanation",
        sa.Column("id", sa.Uuid, primary_key=True),
        sa.Column("period_end", sa.Date, nullable=False, index=True),
        sa.Column(
            "entity_a_id", sa.Uuid, sa.ForeignKey("legal_entity.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column(
            "entity_b_id", sa.Uuid, sa.ForeignKey("legal_entity.id", ondelete="CASCADE"), nullable=False
        ),
        sa.Column("amount", sa.Numeric, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("a_balance", sa.Numeric, nullable=False),
        sa.Column("b_balance", sa.Numeric, nullable=False),
        sa.Column("author_id", sa.Uuid, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("created_at", MOMENT, nullable=False),
    )
    op.create_table(
        "adjustment",
        sa.Column("id", sa.Uuid, primary_key=True),
        sa.Column("period_end", sa.Date, nullable=False, index=True),
        sa.Column("description", sa.Text, nullable=False),
        sa.Column("lines", JSONB, nullable=False),
        sa.Column("author_id", sa.Uuid, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("created_at", MOMENT, nullable=False),
        sa.Column("copied_from_id", sa.Uuid),
    )


def downgrade() -> None:
    for table in ("adjustment", "explanation", "reconciliation_policy"):
        op.drop_table(table)
