import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from cli.generator import generate, invent_inn, write
from cli.programs import install as programs
from tests.e2e.up_process import Up

ROOT = Path(__file__).parents[2]
PACKAGES = ["api", "cli", "domain", "infra", "migrations", "recognizer", "streams"]


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=900, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def wheel(source):
    run(sys.executable, "-m", "build", "--wheel", cwd=source)
    [built] = (source / "dist").glob("*.whl")
    return built


def git_url(source):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], [*identity, "commit", "--message=Test"]):
        run("git", *arguments, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    """Only those that the package declares. Both venvs see this one copy, which pip takes minutes to make."""
    folder = tmp_path_factory.mktemp("libraries")
    pinned = ["--constraint", ROOT / ".ci/constraints.txt", "--requirement", ROOT / "pyproject.toml"]
    run(sys.executable, "-m", "uv", "pip", "install", "--system-certs", "--target", folder, *pinned)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def install(libraries, tmp_path, monkeypatch):
    """Installs a copy of the tree into a venv of its own, checks that every file came, and gives the program."""
    for variable in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE"):
        monkeypatch.delenv(variable, raising=False)
    if not shutil.which("git"):
        monkeypatch.setenv("PATH", str(programs.ensure("git=2") / "bin"), prepend=os.pathsep)

    def installed_from(requirement):
        source, venv = tmp_path / "source", tmp_path / "venv"
        products = shutil.ignore_patterns(
            *(".venv", ".git", ".*_cache", ".hypothesis", "__pycache__", "*.egg-info", "build", "dist"),
            "node_modules",
        )
        shutil.copytree(ROOT, source, ignore=products)
        run(sys.executable, "-m", "venv", "--without-pip", venv)
        [installed] = venv.glob("lib/*/site-packages")
        (installed / "libraries.pth").write_text(str(libraries))
        run(sys.executable, "-m", "pip", "--python", venv, "install", "--no-compile", requirement(source))
        packaged = [
            path for package in PACKAGES for path in (source / package).rglob("*.*") if path.is_file()
        ]
        assert [path for path in packaged if not (installed / path.relative_to(source)).exists()] == []
        shutil.rmtree(source)
        return venv / "bin/oborotka"

    return installed_from


def test_a_package_installed_from_git_has_every_file_and_reads_a_report(install, tmp_path):
    (tmp_path / "ОСВ.xlsx").write_bytes(write(generate(account="62")))

    assert '"account_code_raw":"62"' in run(install(git_url), "parse", "ОСВ.xlsx", cwd=tmp_path).replace(
        " ", ""
    )


def test_an_installed_wheel_runs_up_and_ingests_a_file(install, tmp_path):
    oborotka, home, inn = install(wheel), tmp_path / "home", invent_inn(1)
    home.mkdir()
    report = generate(seed=1, rows=30, organization='ООО "Альфа"', inn=inn)
    (home / "ОСВ.xlsx").write_bytes(write(report, "xlsx"))
    with Up(home, program=oborotka) as up, up.client() as api:
        entity = api.post("/legal-entities", json={"name": 'ООО "Альфа"', "inn": inn}).json()

        printed = run(oborotka, "ingest", "ОСВ.xlsx", "--entity", inn, cwd=home, env=os.environ | up.ready())

        [card] = api.get(f"/legal-entities/{entity['id']}/files").json()["items"]
        assert (card["name"], card["status"]) == ("ОСВ.xlsx", "PROCESSED")
        assert "ОСВ.xlsx" in printed
        assert up.end() == 0


def test_every_library_that_windows_installs_has_a_wheel_for_it(tmp_path):
    pinned = ["--constraint", ROOT / ".ci/constraints.txt", "--requirement", ROOT / "pyproject.toml"]
    windows = ["--python-platform", "windows", "--only-binary", ":all:", "--dry-run", "--target", tmp_path]

    run(sys.executable, "-m", "uv", "pip", "install", "--system-certs", *windows, *pinned)
