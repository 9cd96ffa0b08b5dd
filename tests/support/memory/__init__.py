"""The ports in memory, for tests of rules. `tests/integration/core/test_ports.py` holds them to the real ones."""
