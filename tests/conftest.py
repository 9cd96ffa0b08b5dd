import tempfile
from pathlib import Path

import pytest

from cli.runtime.collector import spare_the_collector
from cli.stack.services import Services
from tests.support.sharing import share_aws_models


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file stays in one process. So does the console's folder, whose demo group takes long to load."""
    for item in items:
        shared = item.path.parent if item.path.parent.name == "console" else item.path
        item.add_marker(pytest.mark.xdist_group(f"{shared.parent.name}.{shared.stem}"))


def pytest_collection_finish():
    spare_the_collector()
    share_aws_models()


@pytest.fixture(scope="session")
def services():
    """Real Postgres, S3 and Kafka on free ports, shared by the whole run.

    Kafka takes the longest to start, so it waits until an installation needs it.
    """
    with tempfile.TemporaryDirectory(prefix="oborotka-test-") as folder:
        stack = Services(Path(folder), start_kafka=False)
        stack.start()
        yield stack
        stack.kill()
