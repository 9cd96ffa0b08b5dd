import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
SQL = re.compile(
    r"\b(SELECT\s.+\sFROM|INSERT\s+INTO|UPDATE\s+\w+\s+SET|DELETE\s+FROM|CREATE\s+TABLE)\b", re.DOTALL
)


def files_with_sql(folder):
    return [
        path.name
        for path in (ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and SQL.search(node.value)
    ]


@pytest.mark.parametrize("folder", ["domain", "recognizer", "streams", "api"])
def test_sql_stays_in_infra(folder):
    assert files_with_sql(folder) == []
    assert files_with_sql("infra"), "the search must find SQL where there is some"
