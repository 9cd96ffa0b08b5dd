"""A fault harness on the real local stack. docs/fault-tolerance.md says what it does and checks."""
