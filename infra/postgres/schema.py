"""The declared schema. A test holds the migrations to it."""

import sqlalchemy as sa
from sqlalchemy import Column, ForeignKey, Index, Table
from sqlalchemy.dialects.postgresql import ARRAY

from domain.closes.blockers import Blocker
from domain.directory.chart_tables import ChartRule
from domain.directory.model import LegalEntity
from domain.directory.users import UserState
from domain.documents.audit import DocumentState, FileState
from domain.documents.files import FileStatus, JobStatus
from domain.documents.messages import Topic
from domain.documents.model import AccountChange, Check, DivisionClues, DocumentStatus, Total
from domain.documents.result import Checks
from domain.kernel.access import Role
from domain.kernel.amounts import AMOUNT_FIELDS
from domain.kernel.audit import Action, Details
from domain.kernel.findings import Finding
from infra.postgres.columns import TypedJson, choice

metadata = sa.MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
    }
)

Moment = sa.DateTime(timezone=True)
FINDING = TypedJson(Finding)
FINDINGS = TypedJson(list[Finding])


def _at_commit(target: str) -> ForeignKey:
    return ForeignKey(target, deferrable=True, initially="DEFERRED")


legal_entity = Table(
    "legal_entity",
    metadata,
    Column("id", sa.Uuid, primary_key=True),
    Column("name", sa.Text, nullable=False),
    Column("inn", sa.Text, nullable=False),
    Column("branch", sa.Text),
    Column("aliases", ARRAY(sa.Text), nullable=False),
    Column("member_from", sa.Date),
    Column("member_to", sa.Date),
    Column("country", sa.Text, nullable=False, server_default="RU"),
    Column("currency", sa.Text, nullable=False, server_default="RUB"),
    Column("divisions", ARRAY(sa.Text), nullable=False, server_default="{}"),
    Column("renamed_divisions", TypedJson(dict[str, str]), nullable=False, server_default="{}"),
    Column("chart", sa.Text),
    # Partial in form only. Postgres takes a plain unique column for a key, and writing a key waits for
    # every transaction that refers to the row: an edit of the directory would deadlock with a mapping.
    Index("uq_legal_entity_inn", "inn", unique=True, postgresql_where=sa.text("inn IS NOT NULL")),
)

counterparty_link = Table(
    "counterparty_link",
    metadata,
    Column("id", sa.Uuid, primary_key=True),
    Column("legal_entity_id", ForeignKey("legal_entity.id", ondelete="CASCADE"), nullable=False),
    Column("name", sa.Text, nullable=False),
    Column("counterparty_id", ForeignKey("legal_entity.id", ondelete="CASCADE")),
)

account = Table(
    "account",
    metadata,
    Column("id", sa.Uuid, primary_key=True),
    Column("code", sa.Text, nullable=False, unique=True),
    Column("name", sa.Text, nullable=False),
)

# An installation's own. Those that ship are files.
chart_table = Table(
    "chart_table",
    metadata,
    Column("name", sa.Text, primary_key=True),
    Column("rules", TypedJson(list[ChartRule]), nullable=False),
)

exchange_rate = Table(
    "exchange_rate",
    metadata,
    Column("currency", sa.Text, primary_key=True),
    Column("period_end", sa.Date, primary_key=True),
    Column("closing", sa.Numeric, nullable=False),
    Column("average", sa.Numeric),
    Column("nominal", sa.Integer, nullable=False),
)

# One row.
directory_version = Table("directory_version", metadata, Column("version", sa.Uuid, primary_key=True))

app_user = Table(
    "app_user",
    metadata,
    Column("id", sa.Uuid, primary_key=True),
    Column("email", sa.Text, nullable=False, unique=True),
    Column("role", choice(Role), nullable=False),
    Column("branches", ARRAY(sa.Text), nullable=False),
    Column("token_hash", sa.Text, unique=True),
    Column("all_branches", sa.Boolean, nullable=False, server_default=sa.false()),
    Column("token_expires_at", Moment),
    Column("may_sign", sa.Boolean, nullable=False, server_default=sa.false()),
)

# A session is good while `token_hash` is still its user's.
user_session = Table(
    "user_session",
    metadata,
    Column("secret_hash", sa.Text, primary_key=True),
    Column("user_id", sa.Uuid, nullable=False),
    Column("token_hash", sa.Text, nullable=False),
    Column("ends_at", Moment, nullable=False),
)

user_identity = Table(
    "user_identity",
    metadata,
    Column("issuer", sa.Text, primary_key=True),
    Column("subject", sa.Text, primary_key=True),
    Column("user_id", ForeignKey("app_user.id"), nullable=False),
    sa.UniqueConstraint("user_id", "issuer"),
)

given_admin_token = Table("given_admin_token", metadata, Column("token_hash", sa.Text, primary_key=True))

kept_answer = Table(
    "kept_answer",
    metadata,
    Column("user_id", sa.Uuid, primary_key=True),
    Column("key_hash", sa.Text, primary_key=True),
    Column("sealed", sa.LargeBinary, nullable=False),
    Column("kept_at", Moment, nullable=False, index=True),
)

upload_verdict = Table(
    "upload_verdict",
    metadata,
    Column("file_id", sa.Uuid, primary_key=True),
    Column("name", sa.Text, nullable=False),
    Column("legal_entity_id", ForeignKey("legal_entity.id")),
    Column("decided_at", Moment, nullable=False),
    Column("refusal", FINDING),
    Column("deleted_at", Moment),
)

# A file's upload. Its results, under `results/{file_id}/`, expire with it.
s3_object = Table(
    "s3_object",
    metadata,
    Column("key", sa.Text, primary_key=True),
    Column("file_id", ForeignKey("upload_verdict.file_id"), nullable=False),
    Column("expires_at", Moment),
)

stored_file = Table(
    "stored_file",
    metadata,
    Column("id", ForeignKey("upload_verdict.file_id"), primary_key=True),
    Column("legal_entity_id", ForeignKey("legal_entity.id"), nullable=False),
    Column("name", sa.Text, nullable=False),
    Column("size_bytes", sa.BigInteger, nullable=False),
    Column("sha256", sa.Text, nullable=False, index=True),
    Column("object_key", sa.Text, nullable=False),
    Column("pipeline", sa.Text, nullable=False),
    Column("uploaded_at", Moment, nullable=False),
    # No foreign key: after a restore, the log may name a user whom the dump does not have.
    Column("uploaded_by", sa.Uuid),
    Column("expected_period_end", sa.Date),
    Column("accepted_at", Moment, nullable=False),
    Column("current_recognition_job_id", sa.Uuid, nullable=False),
    Column("next_recognition_job_id", sa.Uuid),
    Column("status", choice(FileStatus), nullable=False),
    Column("error_code", sa.Text),
    Column("error_message", sa.Text),
    Column("version_no", sa.Integer, nullable=False),
    Column("superseded_by_file_id", sa.Uuid, _at_commit("stored_file.id"), index=True),
    Column("request_id", sa.Text),
    Column("division", sa.Text),
    Column("drop_id", sa.Text),
    Index(None, "legal_entity_id", "uploaded_at", "id"),
    sa.CheckConstraint("(status = 'ERROR') = (error_code IS NOT NULL)", name="error_has_reason"),
    sa.CheckConstraint("(status = 'SUPERSEDED') = (superseded_by_file_id IS NOT NULL)", name="has_successor"),
)

recognition_job = Table(
    "recognition_job",
    metadata,
    Column("id", sa.Uuid, primary_key=True),
    Column("stored_file_id", ForeignKey("stored_file.id", ondelete="CASCADE"), nullable=False),
    Column("ordinal", sa.Integer, nullable=False),
    Column("pipeline", sa.Text, nullable=False),
    Column("heard_at", Moment, nullable=False),
    Column("status", choice(JobStatus), nullable=False),
    Column("attempt", sa.Integer, nullable=False),
    Column("mapping_attempts", sa.Integer, nullable=False),
    Column("mappers", ARRAY(sa.Uuid), nullable=False),
    Column("request_partition", sa.Integer),
    Column("request_offset", sa.BigInteger),
    Column("result_bucket", sa.Text),
    Column("result_key", sa.Text),
    Column("error", FINDING),
    Column("warnings", FINDINGS, nullable=False),
    Column("mapping_warnings", FINDINGS, nullable=False),
    sa.UniqueConstraint("stored_file_id", "ordinal"),
    Index(None, "status", "heard_at"),
)

# The index below allows a slot at most one current document. The migrations add a trigger,
# `slot_has_current`, which demands at least one when the transaction commits, unless all are withdrawn
# or held for a signed period.
document = Table(
    "document",
    metadata,
    Column("id", sa.Uuid, primary_key=True),
    Column("stored_file_id", ForeignKey("stored_file.id"), nullable=False),
    Column("legal_entity_id", ForeignKey("legal_entity.id"), nullable=False),
    Column("recognition_job_id", sa.Uuid, nullable=False),
    Column("document_type", sa.Text, nullable=False),
    Column("locator", sa.Text),
    Column("position", sa.Integer, nullable=False),
    Column("osv_account_code", sa.Text),
    Column("organization_name", sa.Text),
    Column("organization_inn", sa.Text),
    Column("filter", sa.Text),
    Column("period_start", sa.Date),
    Column("period_end", sa.Date, index=True),
    Column("period_year", sa.Integer),
    Column("period_quarter", sa.Integer),
    Column("titled_cumulative", sa.Boolean, nullable=False),
    Column("is_cumulative", sa.Boolean, nullable=False),
    Column("period_check", choice(Check), nullable=False),
    Column("counterparty_check", choice(Check), nullable=False),
    Column("group_schema", ARRAY(sa.Text), nullable=False),
    Column("checks", TypedJson(Checks), nullable=False),
    Column("warnings", FINDINGS, nullable=False),
    Column("entry_count", sa.Integer, nullable=False),
    Column("entries_digest", sa.Text, nullable=False),
    Column("name_hashes", ARRAY(sa.Integer), nullable=False),
    Column("root_opening_debit", sa.Numeric),
    Column("root_opening_credit", sa.Numeric),
    Column("root_closing_debit", sa.Numeric),
    Column("root_closing_credit", sa.Numeric),
    Column("slot", sa.Text),
    Column("series", sa.Text, nullable=False),
    Column("status", choice(DocumentStatus), nullable=False),
    Column("is_current", sa.Boolean, nullable=False),
    Column("replaced_by_document_id", sa.Uuid, _at_commit("document.id"), index=True),
    Column("confirmed_by", ForeignKey("app_user.id")),
    Column("confirmed_at", Moment),
    Column("currency", sa.Text),
    Column("totals", TypedJson(list[Total])),
    Column("has_money", sa.Boolean, nullable=False, server_default=sa.true()),
    Column("rules_version", sa.SmallInteger, nullable=False, server_default="1"),
    Column("withdrawn_by", sa.Uuid),
    Column("withdrawn_at", Moment),
    Column("withdrawal_reason", sa.Text),
    Column("held_for", sa.Date),
    Column("would_change", TypedJson(list[AccountChange])),
    Column("signed_for", ARRAY(sa.Date), nullable=False, server_default="{}"),
    Column("subject", sa.Text),
    Column("rounding", sa.Numeric),
    Column("is_rouble_bare", sa.Boolean),
    Column("division", sa.Text),
    Column("division_clues", TypedJson(DivisionClues)),
    Column("awaits_division", sa.Boolean, nullable=False, server_default=sa.false()),
    Column("cross_check", choice(Check)),
    sa.UniqueConstraint(
        "stored_file_id",
        "document_type",
        "subject",
        postgresql_nulls_not_distinct=True,
        deferrable=True,
        initially="DEFERRED",
    ),
    Index(None, "legal_entity_id", "series"),
    Index(
        "uq_document_current", "legal_entity_id", "slot", unique=True, postgresql_where=sa.text("is_current")
    ),
    sa.CheckConstraint("slot IS NOT NULL OR NOT is_current", name="current_has_slot"),
    sa.CheckConstraint("(status = 'CONFIRMED') = (confirmed_at IS NOT NULL)", name="confirmation_is_dated"),
)

# A document's entries are written and removed together, and the mapper checks their tree, so
# `parent_row_number` needs no foreign key. Their ids are not stored: see `ENTRY_FIELDS` in `rows.py`.
# Triggers, made by a migration, hold `document_id` and `account_id` as foreign keys would, once a statement.
# A deleted document takes its entries with it.
osv_entry = Table(
    "osv_entry",
    metadata,
    Column("document_id", sa.Uuid, primary_key=True),
    Column("row_number", sa.Integer, primary_key=True),
    Column("parent_row_number", sa.Integer),
    Column("level", sa.SmallInteger, nullable=False),
    Column("row_type", sa.Text, nullable=False),
    Column("name", sa.Text),
    Column("group_field", sa.Text),
    Column("is_leaf", sa.Boolean, nullable=False),
    Column("account_code_raw", sa.Text),
    Column("account_code", sa.Text),
    Column("account_root", sa.Text),
    Column("account_id", sa.Uuid),
    Column("data_type", sa.Text, nullable=False),
    Column("counterparty_name", sa.Text),
    Column("counterparty_inn", sa.Text),
    # No foreign key: a confirmed row keeps its link after the company is removed.
    Column("counterparty_id", sa.Uuid),
    Column("party_row_number", sa.Integer),
    Column("party_key", sa.Text),
    Column("party_id", sa.Uuid),
    *(Column(name, sa.Numeric) for name in AMOUNT_FIELDS),
    Column("corresponding", sa.Text),
    Column("is_modified", sa.Boolean, nullable=False, server_default=sa.false()),
    Index("ix_osv_entry_intercompany", "document_id", postgresql_where=sa.text("party_id IS NOT NULL")),
)

# Only triggers write it, and nothing in it changes. No foreign keys: it tells of deletions too.
change_log = Table(
    "change_log",
    metadata,
    Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
    Column("changed_at", Moment, nullable=False, server_default=sa.func.clock_timestamp(), index=True),
    Column("legal_entity_id", sa.Uuid, nullable=False),
    Column("file_id", sa.Uuid, nullable=False),
    Column("document_id", sa.Uuid),
)

period_close = Table(
    "period_close",
    metadata,
    Column("id", sa.Uuid, primary_key=True),
    Column("period_end", sa.Date, nullable=False),
    Column("version", sa.Integer, nullable=False),
    Column("member_ids", ARRAY(sa.Uuid), nullable=False),
    Column("signed_by_email", sa.Text, nullable=False),
    Column("signed_at", Moment, nullable=False),
    Column("reason", sa.Text),
    Column("blockers", TypedJson(list[Blocker]), nullable=False),
    Column("remarks", TypedJson(list[Blocker]), nullable=False),
    Column("digest", sa.Text, nullable=False),
    Column("reopened_by_email", sa.Text),
    Column("reopened_at", Moment),
    Column("reopen_reason", sa.Text),
    Column("approved_by_email", sa.Text),
    Column("reports_digest", sa.Text),
    sa.UniqueConstraint("period_end", "version"),
    Index(
        "uq_period_close_standing", "period_end", unique=True, postgresql_where=sa.text("reopened_at IS NULL")
    ),
)

# Bytes and not JSONB, which would reorder them: a close's digest is of these very bytes.
close_part = Table(
    "close_part",
    metadata,
    Column(
        "close_id", ForeignKey("period_close.id", deferrable=True, initially="DEFERRED"), primary_key=True
    ),
    Column("name", sa.Text, primary_key=True),
    Column("content", sa.LargeBinary, nullable=False),
)

# A member's signed quarter, for the views of SQL. Its lines are in `books_line`. The company may be deleted later.
close_books = Table(
    "close_books",
    metadata,
    Column("id", sa.Uuid, primary_key=True),
    Column("close_id", ForeignKey("period_close.id"), nullable=False, index=True),
    Column("legal_entity_id", sa.Uuid, nullable=False),
    Column("company_name", sa.Text, nullable=False),
    Column("company_inn", sa.Text, nullable=False),
    Column("currency", sa.Text),
    Column("findings", ARRAY(sa.Text), nullable=False),
)

# The file stays for ever. The document may change or go once the period is reopened, so it has no foreign key.
close_document = Table(
    "close_document",
    metadata,
    Column("close_id", ForeignKey("period_close.id"), primary_key=True),
    Column("document_id", sa.Uuid, primary_key=True),
    Column("stored_file_id", ForeignKey("stored_file.id"), nullable=False, index=True),
    Column("legal_entity_id", sa.Uuid, nullable=False),
    Column("file_name", sa.Text, nullable=False),
    Column("sha256", sa.Text, nullable=False),
    Column("account", sa.Text),
    Column("period_start", sa.Date),
    Column("period_end", sa.Date),
    Column("status", choice(DocumentStatus), nullable=False),
    Column("entries_digest", sa.Text, nullable=False),
)

State = FileState | DocumentState | LegalEntity | UserState | Details

audit_log = Table(
    "audit_log",
    metadata,
    Column("id", sa.Uuid, primary_key=True),
    Column("sequence", sa.BigInteger, sa.Identity(), nullable=False, unique=True),
    Column("action", choice(Action), nullable=False),
    Column("user_id", sa.Uuid),
    Column("object_id", sa.Uuid, index=True),
    Column("related_object_id", sa.Uuid, index=True),
    # No foreign key: the records outlive a company that is removed.
    Column("legal_entity_id", sa.Uuid, index=True),
    Column("description", sa.Text, nullable=False),
    Column("description_ru", sa.Text),
    Column("reason", sa.Text),
    Column("before_value", TypedJson(State)),
    Column("after_value", TypedJson(State)),
    Column("created_at", Moment, nullable=False),
    Column("pair_ids", ARRAY(sa.Uuid)),
    sa.Index("ix_audit_log_pair_ids", "pair_ids", postgresql_using="gin"),
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
    # A `Topic`, or `mail` for a letter.
    Column("topic", sa.String(40), nullable=False),
    Column("key", sa.LargeBinary),
    Column("value", sa.LargeBinary),
    Column("created_at", Moment, nullable=False, server_default=sa.func.now()),
)

dead_letter = Table(
    "dead_letter",
    metadata,
    Column("id", sa.Uuid, primary_key=True),
    Column("topic", choice(Topic), nullable=False),
    Column("key", sa.LargeBinary),
    Column("value", sa.LargeBinary),
    Column("partition", sa.Integer),
    Column("offset", sa.BigInteger),
    Column("agent", sa.Text, nullable=False),
    Column("reason", sa.Text, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("resolved_at", Moment),
)
