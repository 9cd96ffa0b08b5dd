"""The Faust apps and the one loop that owns the delivery guarantees."""

import domain  # noqa: F401  (it makes the import paths of earlier releases work)
