"""Alembic's entry point. `oborotka migrate` supplies the connection and the declared schema."""

from alembic import context

attributes = context.config.attributes
context.configure(connection=attributes["connection"], target_metadata=attributes["metadata"])
with context.begin_transaction():
    context.run_migrations()
