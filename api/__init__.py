"""REST routes and the web console."""

import domain  # noqa: F401  (it makes the import paths of earlier releases work)
