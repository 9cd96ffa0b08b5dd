import pytest

from tests.integration.reports.group import Group
from tests.support.desk import open_desk

# Dependants first.
_FILLED_BY_TESTS = (
    "document",
    "stored_file",
    "outbox",
    "books",
    "books_line",
    "required_pack",
    "nothing_to_report",
    "line_table",
    "company_inputs",
    "before_reformation",
    "stored_statement",
)


@pytest.fixture(scope="module")
async def registered_group(services):
    async with open_desk(services) as desk:
        yield await Group.register(desk)


@pytest.fixture
async def group(registered_group):
    """Companies without files or aliases. Emptying one installation is several times faster than making one."""
    emptied = "; ".join(f"DELETE FROM {table}" for table in _FILLED_BY_TESTS)
    await registered_group.desk.sql(
        f"DO $$ BEGIN {emptied}; UPDATE legal_entity SET aliases = '{{}}', member_to = NULL; END $$"
    )
    return registered_group
