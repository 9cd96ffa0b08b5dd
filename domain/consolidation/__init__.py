"""The group as one company: the members' balances, less what they owe each other, with manual adjustments."""
