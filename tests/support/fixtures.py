import pytest

from tests.support.desk import open_desk
from tests.support.system import running_system


@pytest.fixture
async def desk(services):
    """An empty installation in this process, whose messages move only when the test says so."""
    async with open_desk(services) as desk:
        yield desk


@pytest.fixture
async def alpha(desk):
    """The company that generated reports name unless told otherwise."""
    return await desk.rest.add_entity('ООО "Альфа"', branch="Москва")


@pytest.fixture(scope="module")
async def system(services):
    """One running API and worker, shared by tests that keep to entities of their own and stop nothing."""
    async with running_system(services) as system:
        yield system
