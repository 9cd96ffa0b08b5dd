"""Fixtures and drivers that the tests and benchmarks share."""
