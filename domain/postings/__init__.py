"""Which document is it? Two companies' account cards, ticked off against each other."""
