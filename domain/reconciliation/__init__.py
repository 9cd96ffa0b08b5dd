"""Whether the group's companies agree on what they owe each other."""
