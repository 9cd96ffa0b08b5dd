import signal
import socket
import stat
import subprocess
import sys
from pathlib import Path

import httpx
import psutil
import pytest
from aiokafka import AIOKafkaConsumer
from aiokafka.conn import create_conn
from aiokafka.errors import KafkaError, SaslAuthenticationFailed

from cli.generator import invent_inn
from cli.stack.process import wait_for
from tests.e2e.up_process import Up

ELSEWHERE = {
    "OBOROTKA_DATABASE_URL": "postgresql://nobody@127.0.0.1:1/elsewhere",
    "OBOROTKA_KAFKA_SERVERS": "127.0.0.1:1",
    "OBOROTKA_KAFKA_SECURITY_PROTOCOL": "SASL_SSL",
    "OBOROTKA_KAFKA_USERNAME": "someone",
    "OBOROTKA_KAFKA_REPLICATION": "3",
    "OBOROTKA_WORKER_HOST": "127.0.0.2",
    "OBOROTKA_S3_ENDPOINT": "http://127.0.0.1:1",
    "OBOROTKA_ADMIN_TOKEN": "another-installations-token-0123456789",
}


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """Started from a shell that still holds another installation's settings."""
    with Up(tmp_path_factory.mktemp("up"), env={**ELSEWHERE, "OBOROTKA_LOG_LEVEL": "INFO"}) as up:
        up.ready()
        yield up


def child(up, command):
    [found] = [each for each in psutil.Process(up.process.pid).children() if command in each.cmdline()]
    return found


def test_the_env_file_is_private_and_complete(running):
    env = running.ready()

    assert set(env) == {
        "OBOROTKA_URL",
        "OBOROTKA_TOKEN",
        "OBOROTKA_DATABASE_URL",
        "OBOROTKA_KAFKA_SERVERS",
        "OBOROTKA_KAFKA_SECURITY_PROTOCOL",
        "OBOROTKA_KAFKA_SASL_MECHANISM",
        "OBOROTKA_KAFKA_USERNAME",
        "OBOROTKA_KAFKA_PASSWORD",
        "OBOROTKA_S3_ENDPOINT",
        "OBOROTKA_S3_BUCKET",
        "OBOROTKA_S3_ACCESS_KEY",
        "OBOROTKA_S3_SECRET_KEY",
    }
    assert stat.S_IMODE((running.data_dir / "env").stat().st_mode) == 0o600
    assert f"{env['OBOROTKA_URL']}/#token={env['OBOROTKA_TOKEN']}" in running.output


def test_other_settings_reach_the_product_but_other_connections_do_not(running):
    env = child(running, "api").environ()

    assert env["OBOROTKA_LOG_LEVEL"] == "INFO"
    assert not set(ELSEWHERE.items()) & set(env.items())


def test_the_api_and_the_worker_listen_on_loopback_only(running):
    for command in ("api", "worker"):
        sockets = child(running, command).net_connections()
        assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


async def test_every_port_of_kafka_wants_the_password_and_the_example_producer_has_it(running, tmp_path):
    env = running.ready()
    sockets = child(running, "kafka.Kafka").net_connections()
    ports = [each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN]
    assert len(ports) == 2
    for port in ports:
        login = {
            "security_protocol": "SASL_PLAINTEXT",
            "sasl_mechanism": "PLAIN",
            "sasl_plain_username": "oborotka",
        }
        with pytest.raises(SaslAuthenticationFailed):
            await create_conn("127.0.0.1", port, sasl_plain_password="wrong", **login)
    with pytest.raises(KafkaError):
        async with AIOKafkaConsumer("osv.uploads", bootstrap_servers=env["OBOROTKA_KAFKA_SERVERS"]):
            pass

    (tmp_path / "a.csv").write_text("a")
    example = [
        sys.executable,
        Path(__file__).parents[2] / "docs/examples/produce.py",
        tmp_path / "a.csv",
        "1",
    ]
    assert subprocess.run(example, env=env, timeout=60).returncode == 0


def test_a_second_up_in_the_same_folder_is_refused_and_disturbs_nothing(running):
    env = running.ready()

    with Up(running.home) as second:
        assert second.process.wait(30) == 1
        assert "STACK_FOLDER_IN_USE" in second.output
    assert running.ready() == env


def test_a_process_that_dies_is_reported_and_started_again(running):
    def serves():
        try:
            return api.get("/legal-entities").status_code == 200
        except httpx.TransportError:
            return False

    for process in [child(running, "api"), child(running, "--max_connections=200")]:
        process.kill()

    running.wait_for_output("api has stopped", 30)
    running.wait_for_output("postgres has stopped", 30)
    with running.client() as api:
        assert wait_for(serves, 60)


def test_a_busy_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        with Up(tmp_path, port=port) as up:
            assert up.process.wait(30) == 1
            assert f"127.0.0.1:{port}: Address already in use" in up.output


def test_the_data_outlives_an_interrupted_start_and_kill_9(tmp_path, running):
    """With `running`, it also shows that two data folders coexist."""
    with Up(tmp_path) as up:
        assert wait_for(lambda: (up.data_dir / "kafka-1/server.properties").exists(), 60)
        assert up.end(signal.SIGINT) == 0
        assert not (up.data_dir / "env").exists()

    with Up(tmp_path) as up, up.client() as api:
        token = up.ready()["OBOROTKA_TOKEN"]
        entity = api.post("/legal-entities", json={"name": 'ООО "Альфа"', "inn": invent_inn(1)}).json()
        up.end(signal.SIGKILL)

    with Up(tmp_path) as up:
        up.wait_for_output("Starting Kafka")
        assert not (up.data_dir / "env").exists()
        with up.client() as api, running.client() as neighbour:
            assert up.ready()["OBOROTKA_TOKEN"] == token
            assert [each["id"] for each in api.get("/legal-entities").json()["items"]] == [entity["id"]]
            assert neighbour.get("/legal-entities").json()["items"] == []
        assert up.end(signal.SIGTERM) == 0
