import tempfile
from pathlib import Path

import pytest

from cli.stack.services import Services


@pytest.fixture(scope="session")
def services():
    """Real Kafka, Postgres and S3 on free ports, shared by the whole run."""
    with tempfile.TemporaryDirectory(prefix="oborotka-test-") as folder:
        stack = Services(Path(folder))
        stack.start()
        yield stack
        stack.kill()
