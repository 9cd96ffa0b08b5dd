import json
import subprocess
from pathlib import Path

import pytest

from cli.stack import java, postgres, programs, seaweedfs
from cli.stack.services import Services

ROOT = Path(__file__).parents[3]
SECRETS = {"POSTGRES_PASSWORD": "p", "S3_ACCESS_KEY": "a", "S3_SECRET_KEY": "s", "ADMIN_TOKEN": "t"}


def compose_config(secrets):
    compose = programs.ensure("docker-compose=5") / "bin/docker-compose"
    command = [compose, "--env-file", "/dev/null", "config", "--format", "json"]
    return subprocess.run(command, cwd=ROOT, env=secrets, capture_output=True, text=True)


def test_compose_describes_the_same_system_as_the_local_stack(tmp_path):
    result = compose_config(SECRETS)
    assert result.returncode == 0, result.stderr
    services = json.loads(result.stdout)["services"]

    assert set(services) == {"kafka", "postgres", "seaweedfs", "migrate", "api", "worker"}
    for process in ("migrate", "api", "worker"):
        assert set(Services(tmp_path).env()) <= set(services[process]["environment"])
    assert [services[name]["image"].split(":")[1] for name in ("kafka", "postgres", "seaweedfs")] == [
        java.KAFKA_VERSION,
        postgres.PACKAGE.split("=")[1],
        seaweedfs.PACKAGE.split("=")[1],
    ]
    assert {port["host_ip"] for service in services.values() for port in service.get("ports", [])} == {
        "127.0.0.1"
    }


@pytest.mark.parametrize("missing", SECRETS)
def test_compose_has_no_default_for_a_secret(missing):
    result = compose_config({name: value for name, value in SECRETS.items() if name != missing})

    assert result.returncode != 0
    assert missing in result.stderr
