"""The initial schema."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

revision = "0001"
down_revision = None

MOMENT = sa.DateTime(timezone=True)

SLOT_HAS_CURRENT = """
CREATE FUNCTION slot_has_current() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    vacant text;
BEGIN
    SELECT slot INTO vacant FROM document
    WHERE legal_entity_id = coalesce(NEW.legal_entity_id, OLD.legal_entity_id)
        AND series IN (NEW.series, OLD.series) AND slot IS NOT NULL
    GROUP BY slot HAVING NOT bool_or(is_current);
    IF FOUND THEN
        RAISE integrity_constraint_violation USING MESSAGE = 'slot ' || vacant || ' has no current document';
    END IF;
    RETURN NULL;
END $$
"""

WAKE_RELAY = """
CREATE FUNCTION wake_relay() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NOTIFY oborotka_outbox;
    RETURN NULL;
END $$
"""


def upgrade() -> None:
    op.create_table(
        "account",
        sa.Column("id", sa.Uuid, nullable=False),
        sa.Column("code", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_account"),
        sa.UniqueConstraint("code", name="uq_account_code"),
    )
    op.create_table(
        "app_user",
        sa.Column("id", sa.Uuid, nullable=False),
        sa.Column("email", sa.Text, nullable=False),
        sa.Column("role", sa.String(40), nullable=False),
        sa.Column("branches", ARRAY(sa.Text), nullable=False),
        sa.Column("token_hash", sa.Text, nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_app_user"),
        sa.UniqueConstraint("email", name="uq_app_user_email"),
        sa.UniqueConstraint("token_hash", name="uq_app_user_token_hash"),
    )
    op.create_table(
        "dead_letter",
        sa.Column("id", sa.Uuid, nullable=False),
        sa.Column("topic", sa.String(40), nullable=False),
        sa.Column("key", sa.LargeBinary, nullable=True),
        sa.Column("value", sa.LargeBinary, nullable=True),
        sa.Column("partition", sa.Integer, nullable=True),
        sa.Column("offset", sa.BigInteger, nullable=True),
        sa.Column("agent", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("created_at", MOMENT, nullable=False),
        sa.Column("resolved_at", MOMENT, nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_dead_letter"),
    )
    op.create_table(
        "directory_version",
        sa.Column("version", sa.Uuid, nullable=False),
        sa.PrimaryKeyConstraint("version", name="pk_directory_version"),
    )
    op.create_table(
        "legal_entity",
        sa.Column("id", sa.Uuid, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("inn", sa.Text, nullable=False),
        sa.Column("branch", sa.Text, nullable=True),
        sa.Column("aliases", ARRAY(sa.Text), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_legal_entity"),
    )
    op.create_index(
        "uq_legal_entity_inn",
        "legal_entity",
        ["inn"],
        unique=True,
        postgresql_where=sa.text("inn IS NOT NULL"),
    )
    op.create_table(
        "outbox",
        sa.Column("id", sa.BigInteger, sa.Identity(always=False), nullable=False),
        sa.Column("topic", sa.String(40), nullable=False),
        sa.Column("key", sa.LargeBinary, nullable=True),
        sa.Column("value", sa.LargeBinary, nullable=True),
        sa.Column("created_at", MOMENT, server_default=sa.text("now()"), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_outbox"),
    )
    op.create_table(
        "audit_log",
        sa.Column("id", sa.Uuid, nullable=False),
        sa.Column("sequence", sa.BigInteger, sa.Identity(always=False), nullable=False),
        sa.Column("action", sa.String(40), nullable=False),
        sa.Column("user_id", sa.Uuid, nullable=True),
        sa.Column("object_id", sa.Uuid, nullable=True),
        sa.Column("related_object_id", sa.Uuid, nullable=True),
        sa.Column("legal_entity_id", sa.Uuid, nullable=True),
        sa.Column("description", sa.Text, nullable=False),
        sa.Column("before_value", JSONB, nullable=True),
        sa.Column("after_value", JSONB, nullable=True),
        sa.Column("created_at", MOMENT, nullable=False),
        sa.ForeignKeyConstraint(
            ["legal_entity_id"], ["legal_entity.id"], name="fk_audit_log_legal_entity_id"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_audit_log"),
        sa.UniqueConstraint("sequence", name="uq_audit_log_sequence"),
    )
    op.create_index("ix_audit_log_object_id", "audit_log", ["object_id"])
    op.create_index("ix_audit_log_related_object_id", "audit_log", ["related_object_id"])
    op.create_table(
        "upload_verdict",
        sa.Column("file_id", sa.Uuid, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("legal_entity_id", sa.Uuid, nullable=True),
        sa.Column("decided_at", MOMENT, nullable=False),
        sa.Column("refusal", JSONB, nullable=True),
        sa.Column("deleted_at", MOMENT, nullable=True),
        sa.ForeignKeyConstraint(
            ["legal_entity_id"], ["legal_entity.id"], name="fk_upload_verdict_legal_entity_id"
        ),
        sa.PrimaryKeyConstraint("file_id", name="pk_upload_verdict"),
    )
    op.create_table(
        "s3_object",
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("file_id", sa.Uuid, nullable=False),
        sa.Column("expires_at", MOMENT, nullable=True),
        sa.ForeignKeyConstraint(["file_id"], ["upload_verdict.file_id"], name="fk_s3_object_file_id"),
        sa.PrimaryKeyConstraint("key", name="pk_s3_object"),
    )
    op.create_table(
        "stored_file",
        sa.Column("id", sa.Uuid, nullable=False),
        sa.Column("legal_entity_id", sa.Uuid, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("size_bytes", sa.BigInteger, nullable=False),
        sa.Column("sha256", sa.Text, nullable=False),
        sa.Column("object_key", sa.Text, nullable=False),
        sa.Column("pipeline", sa.Text, nullable=False),
        sa.Column("uploaded_at", MOMENT, nullable=False),
        sa.Column("uploaded_by", sa.Uuid, nullable=True),
        sa.Column("expected_period_end", sa.Date, nullable=True),
        sa.Column("accepted_at", MOMENT, nullable=False),
        sa.Column("current_recognition_job_id", sa.Uuid, nullable=False),
        sa.Column("next_recognition_job_id", sa.Uuid, nullable=True),
        sa.Column("status", sa.String(40), nullable=False),
        sa.Column("error_code", sa.Text, nullable=True),
        sa.Column("error_message", sa.Text, nullable=True),
        sa.Column("version_no", sa.Integer, nullable=False),
        sa.Column("superseded_by_file_id", sa.Uuid, nullable=True),
        sa.CheckConstraint(
            "(status = 'ERROR') = (error_code IS NOT NULL)", name=op.f("ck_stored_file_error_has_reason")
        ),
        sa.CheckConstraint(
            "(status = 'SUPERSEDED') = (superseded_by_file_id IS NOT NULL)",
            name=op.f("ck_stored_file_has_successor"),
        ),
        sa.ForeignKeyConstraint(["id"], ["upload_verdict.file_id"], name="fk_stored_file_id"),
        sa.ForeignKeyConstraint(
            ["legal_entity_id"], ["legal_entity.id"], name="fk_stored_file_legal_entity_id"
        ),
        sa.ForeignKeyConstraint(
            ["superseded_by_file_id"],
            ["stored_file.id"],
            name="fk_stored_file_superseded_by_file_id",
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.PrimaryKeyConstraint("id", name="pk_stored_file"),
    )
    op.create_index("ix_stored_file_legal_entity_id", "stored_file", ["legal_entity_id", "uploaded_at", "id"])
    op.create_index("ix_stored_file_sha256", "stored_file", ["sha256"])
    op.create_index("ix_stored_file_superseded_by_file_id", "stored_file", ["superseded_by_file_id"])
    op.create_table(
        "document",
        sa.Column("id", sa.Uuid, nullable=False),
        sa.Column("stored_file_id", sa.Uuid, nullable=False),
        sa.Column("legal_entity_id", sa.Uuid, nullable=False),
        sa.Column("recognition_job_id", sa.Uuid, nullable=False),
        sa.Column("document_type", sa.Text, nullable=False),
        sa.Column("locator", sa.Text, nullable=True),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("osv_account_code", sa.Text, nullable=True),
        sa.Column("organization_name", sa.Text, nullable=True),
        sa.Column("organization_inn", sa.Text, nullable=True),
        sa.Column("filter", sa.Text, nullable=True),
        sa.Column("period_start", sa.Date, nullable=True),
        sa.Column("period_end", sa.Date, nullable=True),
        sa.Column("period_year", sa.Integer, nullable=True),
        sa.Column("period_quarter", sa.Integer, nullable=True),
        sa.Column("titled_cumulative", sa.Boolean, nullable=False),
        sa.Column("is_cumulative", sa.Boolean, nullable=False),
        sa.Column("period_check", sa.String(40), nullable=False),
        sa.Column("counterparty_check", sa.String(40), nullable=False),
        sa.Column("group_schema", ARRAY(sa.Text), nullable=False),
        sa.Column("checks", JSONB, nullable=False),
        sa.Column("warnings", JSONB, nullable=False),
        sa.Column("entry_count", sa.Integer, nullable=False),
        sa.Column("entries_digest", sa.Text, nullable=False),
        sa.Column("name_hashes", ARRAY(sa.Integer), nullable=False),
        sa.Column("root_opening_debit", sa.Numeric, nullable=True),
        sa.Column("root_opening_credit", sa.Numeric, nullable=True),
        sa.Column("root_closing_debit", sa.Numeric, nullable=True),
        sa.Column("root_closing_credit", sa.Numeric, nullable=True),
        sa.Column("slot", sa.Text, nullable=True),
        sa.Column("series", sa.Text, nullable=False),
        sa.Column("status", sa.String(40), nullable=False),
        sa.Column("is_current", sa.Boolean, nullable=False),
        sa.Column("replaced_by_document_id", sa.Uuid, nullable=True),
        sa.Column("confirmed_by", sa.Uuid, nullable=True),
        sa.Column("confirmed_at", MOMENT, nullable=True),
        sa.CheckConstraint(
            "(status = 'CONFIRMED') = (confirmed_at IS NOT NULL)",
            name=op.f("ck_document_confirmation_is_dated"),
        ),
        sa.CheckConstraint("slot IS NOT NULL OR NOT is_current", name=op.f("ck_document_current_has_slot")),
        sa.ForeignKeyConstraint(["confirmed_by"], ["app_user.id"], name="fk_document_confirmed_by"),
        sa.ForeignKeyConstraint(["legal_entity_id"], ["legal_entity.id"], name="fk_document_legal_entity_id"),
        sa.ForeignKeyConstraint(
            ["replaced_by_document_id"],
            ["document.id"],
            name="fk_document_replaced_by_document_id",
            initially="DEFERRED",
            deferrable=True,
        ),
        sa.ForeignKeyConstraint(["stored_file_id"], ["stored_file.id"], name="fk_document_stored_file_id"),
        sa.PrimaryKeyConstraint("id", name="pk_document"),
        sa.UniqueConstraint(
            "stored_file_id",
            "document_type",
            "osv_account_code",
            deferrable=True,
            initially="DEFERRED",
            name="uq_document_stored_file_id",
            postgresql_nulls_not_distinct=True,
        ),
    )
    op.create_index("ix_document_legal_entity_id", "document", ["legal_entity_id", "series"])
    op.create_index("ix_document_period_end", "document", ["period_end"])
    op.create_index("ix_document_replaced_by_document_id", "document", ["replaced_by_document_id"])
    op.create_index(
        "uq_document_current",
        "document",
        ["legal_entity_id", "slot"],
        unique=True,
        postgresql_where=sa.text("is_current"),
    )
    op.create_table(
        "recognition_job",
        sa.Column("id", sa.Uuid, nullable=False),
        sa.Column("stored_file_id", sa.Uuid, nullable=False),
        sa.Column("ordinal", sa.Integer, nullable=False),
        sa.Column("pipeline", sa.Text, nullable=False),
        sa.Column("heard_at", MOMENT, nullable=False),
        sa.Column("status", sa.String(40), nullable=False),
        sa.Column("attempt", sa.Integer, nullable=False),
        sa.Column("mapping_attempts", sa.Integer, nullable=False),
        sa.Column("mappers", ARRAY(sa.Uuid), nullable=False),
        sa.Column("request_partition", sa.Integer, nullable=True),
        sa.Column("request_offset", sa.BigInteger, nullable=True),
        sa.Column("result_bucket", sa.Text, nullable=True),
        sa.Column("result_key", sa.Text, nullable=True),
        sa.Column("error", JSONB, nullable=True),
        sa.Column("warnings", JSONB, nullable=False),
        sa.Column("mapping_warnings", JSONB, nullable=False),
        sa.ForeignKeyConstraint(
            ["stored_file_id"],
            ["stored_file.id"],
            name="fk_recognition_job_stored_file_id",
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name="pk_recognition_job"),
        sa.UniqueConstraint("stored_file_id", "ordinal", name="uq_recognition_job_stored_file_id"),
    )
    op.create_index("ix_recognition_job_status", "recognition_job", ["status", "heard_at"])
    op.create_table(
        "osv_entry",
        sa.Column("document_id", sa.Uuid, nullable=False),
        sa.Column("id", sa.Uuid, nullable=False),
        sa.Column("parent_entry_id", sa.Uuid, nullable=True),
        sa.Column("row_number", sa.Integer, nullable=False),
        sa.Column("parent_row_number", sa.Integer, nullable=True),
        sa.Column("level", sa.SmallInteger, nullable=False),
        sa.Column("row_type", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=True),
        sa.Column("group_field", sa.Text, nullable=True),
        sa.Column("is_leaf", sa.Boolean, nullable=False),
        sa.Column("account_code_raw", sa.Text, nullable=True),
        sa.Column("account_code", sa.Text, nullable=True),
        sa.Column("account_root", sa.Text, nullable=True),
        sa.Column("account_id", sa.Uuid, nullable=True),
        sa.Column("data_type", sa.Text, nullable=False),
        sa.Column("counterparty_name", sa.Text, nullable=True),
        sa.Column("counterparty_inn", sa.Text, nullable=True),
        sa.Column("counterparty_id", sa.Uuid, nullable=True),
        sa.Column("party_row_number", sa.Integer, nullable=True),
        sa.Column("party_key", sa.Text, nullable=True),
        sa.Column("party_id", sa.Uuid, nullable=True),
        sa.Column("opening_debit", sa.Numeric, nullable=True),
        sa.Column("opening_credit", sa.Numeric, nullable=True),
        sa.Column("turnover_debit", sa.Numeric, nullable=True),
        sa.Column("turnover_credit", sa.Numeric, nullable=True),
        sa.Column("closing_debit", sa.Numeric, nullable=True),
        sa.Column("closing_credit", sa.Numeric, nullable=True),
        sa.Column("is_modified", sa.Boolean, server_default=sa.false(), nullable=False),
        sa.ForeignKeyConstraint(["account_id"], ["account.id"], name="fk_osv_entry_account_id"),
        sa.ForeignKeyConstraint(
            ["counterparty_id"], ["legal_entity.id"], name="fk_osv_entry_counterparty_id"
        ),
        sa.ForeignKeyConstraint(
            ["document_id"], ["document.id"], name="fk_osv_entry_document_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("document_id", "row_number", name="pk_osv_entry"),
    )
    op.create_index(
        "ix_osv_entry_intercompany",
        "osv_entry",
        ["document_id"],
        postgresql_where=sa.text("party_id IS NOT NULL"),
    )
    op.execute("INSERT INTO directory_version VALUES (gen_random_uuid())")
    op.execute(SLOT_HAS_CURRENT)
    op.execute(
        "CREATE CONSTRAINT TRIGGER slot_has_current AFTER INSERT OR DELETE OR UPDATE OF is_current, slot "
        "ON document DEFERRABLE INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION slot_has_current()"
    )
    op.execute(WAKE_RELAY)
    op.execute(
        "CREATE TRIGGER wake_relay AFTER INSERT ON outbox FOR EACH STATEMENT EXECUTE FUNCTION wake_relay()"
    )


def downgrade() -> None:
    for table in (
        "osv_entry",
        "recognition_job",
        "document",
        "stored_file",
        "s3_object",
        "upload_verdict",
        "audit_log",
        "outbox",
        "legal_entity",
        "directory_version",
        "dead_letter",
        "app_user",
        "account",
    ):
        op.drop_table(table)
    op.execute("DROP FUNCTION slot_has_current, wake_relay")
