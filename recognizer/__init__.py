"""Bytes to a recognition result: one reader per format, one shared table interpreter."""

import domain  # noqa: F401  (it makes the import paths of earlier releases work)
