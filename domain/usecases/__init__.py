"""The business stories, each over a unit of work."""
