import tempfile
from pathlib import Path

import pytest

from cli.runtime.collector import spare_the_collector
from cli.stack.services import Services
from tests.support.sharing import share_aws_models

TESTS = Path(__file__).parent


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group_of(item.path)))


def group_of(file):
    """The tests of a group run in turn, in one process.

    Those that start whole systems wait much of the time, but each start swamps two cores. So they make just two
    groups, of like length, and a third process fills their waits with the other files.
    """
    if file.parent in (TESTS / "chaos", TESTS / "compatibility", TESTS / "e2e/console"):
        return "systems-1"
    if file.is_relative_to(TESTS / "e2e"):
        return "systems-2"
    return f"{file.parent.name}.{file.stem}"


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
