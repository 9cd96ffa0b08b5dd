"""Account cards in Postgres."""
