"""One set of books for each company and period, composed from whatever reports it sent."""
