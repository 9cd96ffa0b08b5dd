"""The `oborotka` command, the wiring and the local stack."""

import domain  # noqa: F401  (it makes the import paths of earlier releases work)
