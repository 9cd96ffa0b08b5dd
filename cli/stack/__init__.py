"""The local stack: real Kafka, Postgres and S3 on loopback, for `oborotka up` and the tests."""
