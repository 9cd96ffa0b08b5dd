"""Account cards: their postings, and what any document needs so that types other than the trial balance fit."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY

revision = "0007"
down_revision = "0006"

# The earlier schema has no place for a card. A file that has nothing else fails, so that it can be retried.
DROP_CARDS = """
WITH card AS (DELETE FROM document WHERE document_type = 'accountCard' RETURNING stored_file_id),
failed AS (
    UPDATE stored_file SET status = 'ERROR', superseded_by_file_id = NULL, error_code = 'NO_OSV_DOCUMENT',
        error_message = 'The file holds only account cards, which this version does not load.'
    WHERE id IN (SELECT stored_file_id FROM card)
        AND id NOT IN (SELECT stored_file_id FROM document WHERE document_type <> 'accountCard')
    RETURNING *
)
UPDATE recognition_job SET status = 'error', error = jsonb_build_object('code', error_code, 'message', error_message)
FROM failed WHERE recognition_job.id = failed.current_recognition_job_id
"""


def upgrade() -> None:
    # Filled as a generated column, since an UPDATE would run the slots' trigger for every document.
    op.execute("ALTER TABLE document ADD subject text GENERATED ALWAYS AS (osv_account_code) STORED")
    op.execute("ALTER TABLE document ALTER subject DROP EXPRESSION")
    op.add_column("document", sa.Column("cross_check", sa.String(40)))
    _make_unique_in_file("subject")
    op.create_table(
        "card_posting",
        sa.Column("document_id", sa.Uuid, sa.ForeignKey("document.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("row_number", sa.Integer, primary_key=True),
        sa.Column("date", sa.Date),
        *(sa.Column(name, sa.Text) for name in ("document", "debit_account", "credit_account")),
        *(
            sa.Column(name, ARRAY(sa.Text), nullable=False)
            for name in ("debit_analytics", "credit_analytics", "debit_links", "credit_links")
        ),
        *(sa.Column(name, sa.Numeric) for name in ("debit", "credit", "balance")),
        sa.Column("currency", sa.Text),
        *(sa.Column(name, sa.Numeric) for name in ("currency_debit", "currency_credit")),
    )


def downgrade() -> None:
    op.drop_table("card_posting")
    op.execute(DROP_CARDS)
    op.execute("SET CONSTRAINTS ALL IMMEDIATE")
    op.execute("SET CONSTRAINTS ALL DEFERRED")
    _make_unique_in_file("osv_account_code")
    op.drop_column("document", "cross_check")
    op.drop_column("document", "subject")


def _make_unique_in_file(column: str) -> None:
    op.drop_constraint(op.f("uq_document_stored_file_id"), "document")
    op.create_unique_constraint(
        op.f("uq_document_stored_file_id"),
        "document",
        ["stored_file_id", "document_type", column],
        deferrable=True,
        initially="DEFERRED",
        postgresql_nulls_not_distinct=True,
    )
