"""The reports of a close: what is missing, what does not agree, and what changed."""
