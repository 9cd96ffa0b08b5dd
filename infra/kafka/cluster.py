"""How to reach the cluster, and what our topics and groups are called on it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from aiokafka.errors import KafkaError
from aiokafka.helpers import create_ssl_context

from domain.agents import Agent
from domain.errors import Outage
from domain.messages import Topic
from infra.settings import BadSetting, Settings, reveal

REQUEST_SECONDS = 10


class Cluster:
    def __init__(self, settings: Settings) -> None:
        settings.require("kafka_servers")
        self._prefix = settings.kafka_topic_prefix
        self._outside_groups = {
            Agent.RECOGNIZER: settings.kafka_recognizer_group,
            Agent.OCR: settings.kafka_ocr_group,
        }
        self.client_options: dict[str, Any] = {
            "bootstrap_servers": [server.strip() for server in str(settings.kafka_servers).split(",")],
            "client_id": "oborotka",
            "request_timeout_ms": REQUEST_SECONDS * 1000,
            "security_protocol": settings.kafka_security_protocol,
            "sasl_mechanism": settings.kafka_sasl_mechanism,
            "sasl_plain_username": settings.kafka_username,
            "sasl_plain_password": reveal(settings.kafka_password),
        }
        if settings.kafka_security_protocol.endswith("SSL"):
            try:
                self.client_options["ssl_context"] = create_ssl_context(
                    cafile=settings.kafka_ca_file,
                    certfile=settings.kafka_cert_file,
                    keyfile=settings.kafka_key_file,
                )
            except OSError as error:
                raise BadSetting(
                    "kafka_ca_file", f"it, or the certificate or key, does not load: {error}"
                ) from None

    def topic(self, topic: Topic) -> str:
        return self._prefix + topic

    def group(self, agent: Agent) -> str:
        return self._outside_groups.get(agent) or f"{self._prefix}oborotka.{agent}"


@asynccontextmanager
async def outages(seconds: float = 2 * REQUEST_SECONDS) -> AsyncIterator[None]:
    """aiokafka retries some calls for ever while no broker answers, so each gets a deadline."""
    try:
        async with asyncio.timeout(seconds):
            yield
    except (KafkaError, OSError) as error:
        raise Outage(f"Kafka: {str(error) or type(error).__name__}") from error
