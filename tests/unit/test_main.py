import subprocess
import sys

import pytest
from typer.testing import CliRunner

from cli.main import app


def test_on_windows_a_servers_command_says_where_it_runs(monkeypatch):
    CliRunner().invoke(app, ["up", "--help"])  # Imports it while the platform is still the true one.
    monkeypatch.setattr(sys, "platform", "win32")

    result = CliRunner().invoke(app, ["up"])

    assert (result.exit_code, result.stderr) == (2, "`oborotka up` needs Linux or macOS.\n")


def test_a_command_loads_no_other():
    program = (
        "import sys, cli.main; cli.main.app(['worker', '--help'], standalone_mode=False); print(*sys.modules)"
    )

    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()

    assert [name for name in loaded if name.startswith(("cli.commands.", "cli.generator", "cli.demo"))] == [
        "cli.commands.worker"
    ]


@pytest.mark.parametrize(
    ("modules", "unused"),
    [
        ("cli.runtime.serving, cli.runtime.worker", {"alembic", "api.app", "fastapi"}),
        ("cli.runtime.serving, api.app", {"alembic", "faust"}),
        ("cli.runtime.child_work", {"alembic", "aiokafka", "fastapi", "xlsxwriter"}),
    ],
)
def test_a_servers_process_holds_no_library_that_it_does_not_use(modules, unused):
    program = f"import sys, {modules}; print(*sys.modules)"

    assert not unused & set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
