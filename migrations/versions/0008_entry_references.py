"""The references of `osv_entry` are checked once a statement, not once a row: that was half of a COPY's time.

Triggers keep what the two foreign keys promised, with the same locks and the same error.
"""

from alembic import op

revision = "0008"
down_revision = "0007"

# The column, the table that it refers to, and what happens to the entries when that row is deleted.
KEYS = (("document_id", "document", "CASCADE"), ("account_id", "account", None))

# The lock keeps a row from being deleted until the entries that refer to it are committed.
CHECK_REFERENCES = """
CREATE FUNCTION check_entry_references() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
DECLARE
    documents uuid[];
    accounts uuid[];
BEGIN
    SELECT array_agg(DISTINCT document_id), array_agg(DISTINCT account_id) FILTER (WHERE account_id IS NOT NULL)
    INTO documents, accounts FROM (SELECT DISTINCT document_id, account_id FROM written) pairs;
    IF cardinality(documents) > (SELECT count(*) FROM (SELECT FROM document WHERE id = ANY(documents) FOR KEY SHARE) d)
    THEN
        RAISE foreign_key_violation USING MESSAGE = 'an entry refers to a document that does not exist';
    END IF;
    IF cardinality(accounts) > (SELECT count(*) FROM (SELECT FROM account WHERE id = ANY(accounts) FOR KEY SHARE) a)
    THEN
        RAISE foreign_key_violation USING MESSAGE = 'an entry refers to an account that does not exist';
    END IF;
    RETURN NULL;
END $$
"""
# A deletion that waited for that lock must then see the entries, which an older snapshot would not.
RELEASE_REFERENCES = """
CREATE FUNCTION release_entry_references() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    IF current_setting('transaction_isolation') <> 'read committed' THEN
        RAISE feature_not_supported
        USING MESSAGE = format('rows of %s can be removed only at READ COMMITTED', TG_TABLE_NAME);
    ELSIF TG_TABLE_NAME = 'account' THEN
        IF EXISTS (SELECT FROM osv_entry WHERE account_id IS NOT NULL AND (account_id = OLD.id OR TG_OP = 'TRUNCATE'))
        THEN
            RAISE foreign_key_violation USING MESSAGE = 'entries still refer to the account';
        END IF;
    ELSIF TG_OP = 'TRUNCATE' THEN
        DELETE FROM osv_entry;
    ELSIF TG_OP = 'DELETE' THEN
        DELETE FROM osv_entry WHERE document_id = OLD.id;
    ELSIF EXISTS (SELECT FROM osv_entry WHERE document_id = OLD.id) THEN
        RAISE foreign_key_violation USING MESSAGE = 'entries still refer to the document';
    END IF;
    RETURN NULL;
END $$
"""


def upgrade() -> None:
    op.execute(CHECK_REFERENCES)
    op.execute(RELEASE_REFERENCES)
    for event in ("insert", "update"):
        op.execute(
            f"CREATE TRIGGER check_references_on_{event} AFTER {event} ON osv_entry "
            "REFERENCING NEW TABLE AS written FOR EACH STATEMENT EXECUTE FUNCTION check_entry_references()"
        )
    for column, table, _ in KEYS:
        for name, when in (
            ("delete", f"DELETE ON {table} FOR EACH ROW"),
            ("update", f"UPDATE OF id ON {table} FOR EACH ROW WHEN (OLD.id <> NEW.id)"),
            ("truncate", f"TRUNCATE ON {table}"),
        ):
            op.execute(
                f"CREATE TRIGGER release_entries_on_{name} AFTER {when} EXECUTE FUNCTION release_entry_references()"
            )
        op.drop_constraint(f"fk_osv_entry_{column}", "osv_entry")


def downgrade() -> None:
    op.execute("DROP FUNCTION check_entry_references, release_entry_references CASCADE")
    for column, table, on_delete in KEYS:
        op.create_foreign_key(
            f"fk_osv_entry_{column}", "osv_entry", table, [column], ["id"], ondelete=on_delete
        )
