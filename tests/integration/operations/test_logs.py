"""The log is JSON, and shows no secret whoever writes to it."""

import json
import logging

from structlog.contextvars import bound_contextvars

from infra.logs import configure_logging
from infra.settings import Settings
from tests.integration.operations.driving import own_logging


def test_a_secret_is_blanked_in_messages_and_tracebacks_which_carry_the_file_id(capsys, monkeypatch):
    monkeypatch.setenv("AWS_SESSION_TOKEN", "hunter2-session")
    url = "postgresql://me:hunter2%2Fdb@db.invalid/books?sslpassword=hunter2-key"
    settings = Settings(
        database_url=url, s3_access_key="hunter2-id", s3_secret_key='hunter2"s3', log_level="debug"
    )
    with own_logging(), bound_contextvars(file_id="42"):
        configure_logging(settings)
        logging.getLogger("botocore.auth").debug("a signature")
        try:
            raise ValueError("hunter2%2Fdb hunter2/db hunter2-key hunter2-session")
        except ValueError:
            logging.getLogger("a.library").exception("keys:\n%s %s", "hunter2-id", 'hunter2"s3')

    (line,) = map(json.loads, capsys.readouterr().err.splitlines())
    assert (line["event"], line["file_id"], line["level"]) == ("keys:\n*** ***", "42", "error")
    assert line["exception"].endswith("ValueError: *** *** *** ***") and "hunter2" not in str(line)
