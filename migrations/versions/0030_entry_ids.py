"""An entry's id and its parent's are no longer stored: they follow from the document and the row numbers.

No table is rewritten, so the rows that are already there keep their size.
"""

import sqlalchemy as sa
from alembic import op

revision = "0030"
down_revision = "0029"


def upgrade() -> None:
    op.drop_column("osv_entry", "id")
    op.drop_column("osv_entry", "parent_entry_id")


def downgrade() -> None:
    op.add_column("osv_entry", sa.Column("id", sa.Uuid))
    op.add_column("osv_entry", sa.Column("parent_entry_id", sa.Uuid))
    op.execute(
        "UPDATE osv_entry SET "
        "id = (left(document_id::text, 28) || lpad(to_hex(row_number), 8, '0'))::uuid, "
        "parent_entry_id = (left(document_id::text, 28) || lpad(to_hex(parent_row_number), 8, '0'))::uuid"
    )
    op.alter_column("osv_entry", "id", nullable=False)
