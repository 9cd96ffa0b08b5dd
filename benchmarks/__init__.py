"""The product beside its references, in the same run and on the same data. docs/performance.md has the method."""
