"""JSON logs, one object a line, with no secret in them."""

import logging
import sys
from urllib.parse import unquote, urlsplit

import structlog
from pydantic import SecretStr

from infra.settings import Settings, reveal

# These narrate every rebalance and request, and at DEBUG they print credentials.
_QUIET = (
    "aiobotocore",
    "aiokafka",
    "alembic",
    "asyncio",
    "botocore",
    "faust",
    "httpcore",
    "httpx",
    "mode",
    "sqlalchemy",
)
# Shorter than this, a secret cannot be blanked without blanking ordinary words.
_SHORTEST_SECRET = 6


class _Formatter(structlog.stdlib.ProcessorFormatter):
    def __init__(self, secrets: list[str]) -> None:
        def blank_secrets(
            _logger: object, _name: str, event: structlog.typing.EventDict
        ) -> structlog.typing.EventDict:
            for key, value in event.items():
                if isinstance(value, str):
                    for secret in secrets:
                        value = value.replace(secret, "***")
                    event[key] = value
            return event

        super().__init__(
            processors=[
                structlog.contextvars.merge_contextvars,
                structlog.stdlib.ExtraAdder(["file_id"]),
                structlog.stdlib.add_log_level,
                structlog.stdlib.add_logger_name,
                structlog.processors.TimeStamper(fmt="iso"),
                structlog.processors.format_exc_info,
                structlog.stdlib.ProcessorFormatter.remove_processors_meta,
                blank_secrets,
                structlog.processors.JSONRenderer(ensure_ascii=False),
            ]
        )


def configure_logging(settings: Settings) -> None:
    """Route the standard `logging` to stderr. Values bound with structlog's context variables join each line."""
    secrets = [value.get_secret_value() for _, value in settings if isinstance(value, SecretStr)]
    password = urlsplit(reveal(settings.database_url) or "").password or ""
    secrets += [password, unquote(password)]
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter([secret for secret in secrets if len(secret) >= _SHORTEST_SECRET]))
    logging.basicConfig(handlers=[handler], level=settings.log_level, force=True)
    logging.captureWarnings(True)
    for name in _QUIET:
        logging.getLogger(name).setLevel(logging.WARNING)
