"""Kafka, apart from the agents: publishing, reading back, and topics."""
