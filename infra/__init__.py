"""The ports, implemented on Postgres, S3 and Kafka."""

import domain  # noqa: F401  (it makes the import paths of earlier releases work)
