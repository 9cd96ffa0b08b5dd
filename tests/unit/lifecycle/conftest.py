import pytest

from tests.support.memory.office import Office


@pytest.fixture
async def office():
    """Whatever a test does to it, the invariants must hold at the end."""
    office = Office()
    yield office
    assert await office.violations() == []


@pytest.fixture
async def alpha(office):
    """The company that generated reports name unless told otherwise."""
    return await office.add_entity('ООО "Альфа"', branch="Москва")
