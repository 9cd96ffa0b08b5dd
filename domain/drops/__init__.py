"""Files as they arrive: in zip archives, and with no word of whose they are."""
