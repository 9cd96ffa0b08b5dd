"""Notifications for /events: of every audit record, and of whatever changes who may see what."""

from alembic import op

revision = "0003"
down_revision = "0002"

# Triggers, so that no writer can forget to notify, and an edit by hand is noticed too.
TELL_LISTENERS = """
CREATE FUNCTION tell_listeners() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    news json;
BEGIN
    IF TG_TABLE_NAME = 'audit_log' THEN
        news := json_build_object(
            'action', NEW.action, 'legal_entity_id', NEW.legal_entity_id, 'object_id', NEW.object_id
        );
    ELSIF TG_TABLE_NAME = 'app_user' THEN
        news := json_build_object('user_id', OLD.id);
    ELSE
        news := json_build_object('user_id', NULL);
    END IF;
    PERFORM pg_notify('oborotka_changes', news::text);
    RETURN NULL;
END $$
"""
TRIGGERS = (
    "AFTER INSERT ON audit_log FOR EACH ROW",
    "AFTER UPDATE OR DELETE ON app_user FOR EACH ROW",
    "AFTER INSERT OR DELETE OR UPDATE OF branch ON legal_entity FOR EACH STATEMENT",
)


def upgrade() -> None:
    op.execute(TELL_LISTENERS)
    for when in TRIGGERS:
        op.execute(f"CREATE TRIGGER tell_listeners {when} EXECUTE FUNCTION tell_listeners()")


def downgrade() -> None:
    op.execute("DROP FUNCTION tell_listeners CASCADE")
